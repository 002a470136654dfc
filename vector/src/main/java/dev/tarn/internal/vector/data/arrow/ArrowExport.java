package dev.tarn.internal.vector.data.arrow;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.type.Field;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Copies batches into Arrow vectors of the types' natural widths, without dictionaries. */
public final class ArrowExport {
    private ArrowExport() {}

    public static Schema schema(List<Field> fields) {
        return new Schema(fields.stream()
                .map(field -> ArrowTypes.field(field.name(), field.type(), true))
                .toList());
    }

    /** Replaces the contents of {@code root}, which has the {@link #schema} of the batch's columns. */
    public static void write(Batch batch, VectorSchemaRoot root) {
        for (int i = 0; i < batch.columns().size(); i++) {
            try (ArrowColumn column = ArrowColumn.of(root.getVector(i))) {
                column.append(batch.column(i), batch.rows(), null);
                column.load();
            }
        }
        root.setRowCount(batch.rows());
    }
}
