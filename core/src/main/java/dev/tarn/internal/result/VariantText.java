package dev.tarn.internal.result;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.cast.Conversions;
import dev.tarn.internal.vector.expression.cast.VariantPrinter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts JSON text in place of a result's VARIANTs, at any depth, for a reader that takes vectors as they are. */
final class VariantText {
    private final VariantReader reader = new VariantReader();
    private final VariantPrinter printer;

    private VariantText(ZoneId zone) {
        this.printer = new VariantPrinter(zone);
    }

    /** Lends the batch to {@code taker}. The text, like the copy that is made of it, lies outside the engine's budget. */
    static void lend(Batch batch, Columns columns, Consumer<Batch> taker) {
        List<Type> types = Field.types(columns.fields());
        if (types.stream().noneMatch(type -> type.holds(Type.Scalar.VARIANT))) {
            taker.accept(batch);
            return;
        }
        try (MemoryBudget budget = new MemoryBudget(Long.MAX_VALUE);
                Arena arena = budget.newArena()) {
            VariantText text = new VariantText(columns.zone());
            List<Column> shown = new ArrayList<>(batch.columns());
            for (int i = 0; i < types.size(); i++) {
                if (types.get(i).holds(Type.Scalar.VARIANT)) {
                    Vector printed = Vector.create(types.get(i), arena);
                    text.print(batch.column(i), batch.rows(), types.get(i), printed);
                    shown.set(i, Column.flat(printed));
                }
            }
            taker.accept(new Batch(shown, batch.rows()));
        }
    }

    private void print(Column column, int rows, Type type, Vector out) {
        for (int row = 0; row < rows; row++) {
            if (type.isNested() || column.isNull(row)) {
                out.appendValue(print(column.getValue(row), type));
            } else {
                printer.append(reader, reader.read(column.bytes(), column.id(row)), (BytesVector) out);
            }
        }
    }

    private @Nullable Object print(@Nullable Object value, Type type) {
        if (type == Type.Scalar.VARIANT && value instanceof Bytes variant) {
            return Bytes.utf8(printer.format(reader, reader.read(variant)));
        }
        if (!(value instanceof List<?> items)) {
            return value;
        }
        List<@Nullable Object> printed = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            printed.add(print(items.get(i), Conversions.itemType(type, i)));
        }
        return printed;
    }
}
