package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.datafile.RowKinds;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.List;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.RowKind;

/** Follows {@code rowkind.field}, {@code ignore-delete} and {@code ignore-update-before}. For one thread. */
final class RecordKinds {
    private static final List<RowKind> KINDS = List.of(RowKind.values());

    private final int width;
    private final int field;
    private final String fieldName;
    private final boolean ignoresDeletes;
    private final boolean ignoresOldRows;
    private final LongVector spelled;
    private final int[] kept = new int[Batch.MAX_ROWS];

    RecordKinds(TableSchema schema, Arena arena) {
        CoreOptions options = new CoreOptions(schema.options());
        this.width = schema.fields().size();
        this.fieldName = options.rowkindField().orElse("");
        this.field = options.rowkindField().map(schema.fieldNames()::indexOf).orElse(-1);
        this.ignoresDeletes = options.ignoreDelete();
        this.ignoresOldRows = ignoresDeletes || options.ignoreUpdateBefore();
        this.spelled = new LongVector(arena);
    }

    /** Takes the table's columns and a kind, and returns the rows that count, with the kinds that they really have. */
    Batch apply(Batch changes) {
        Batch rows = field < 0
                ? changes
                : new Batch(changes.columns().subList(0, width), changes.rows()).beside(List.of(parse(changes)));
        if (!ignoresOldRows) {
            return rows;
        }
        Column kinds = rows.column(width);
        int count = 0;
        for (int row = 0; row < rows.rows(); row++) {
            long kind = kinds.longs().get(kinds.id(row));
            kept[count] = row;
            count += kind == RowKinds.UPDATE_BEFORE || (ignoresDeletes && kind == RowKinds.DELETE) ? 0 : 1;
        }
        return rows.select(kept, count);
    }

    private Column parse(Batch rows) {
        Column texts = rows.column(field);
        spelled.reset(rows.rows());
        for (int row = 0; row < rows.rows(); row++) {
            spelled.set(row, kindOf(texts.bytes(), texts.id(row)));
        }
        return Column.flat(spelled);
    }

    private long kindOf(BytesVector texts, int id) {
        if (!texts.isNull(id) && texts.length(id) == 2) {
            int sign = texts.data().byteAt(texts.start(id));
            int letter = Character.toUpperCase(texts.data().byteAt(texts.start(id) + 1) & 0xFF);
            for (int i = 0; i < KINDS.size(); i++) {
                String spelling = KINDS.get(i).shortString();
                if (spelling.charAt(0) == sign && spelling.charAt(1) == letter) {
                    return KINDS.get(i).toByteValue();
                }
            }
        }
        throw new TarnException(
                ErrorKind.INVALID_DATA,
                "Column '%s' is the table's 'rowkind.field', and must be +I, -U, +U or -D, not %s"
                        .formatted(fieldName, texts.isNull(id) ? "NULL" : "'" + texts.getString(id) + "'"));
    }
}
