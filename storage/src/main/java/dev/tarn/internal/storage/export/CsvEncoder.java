package dev.tarn.internal.storage.export;

import dev.tarn.internal.storage.text.CsvLine;
import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.cast.ValueText;
import dev.tarn.internal.vector.type.Field;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes each value as CAST to text would. */
final class CsvEncoder implements Encoder {
    private final Writer out;
    private final CsvLine line;
    private final List<Field> columns;
    private final ZoneId zone;

    CsvEncoder(Writer out, CsvLine line, boolean header, List<Field> columns, ZoneId zone) throws IOException {
        this.out = out;
        this.line = line;
        this.columns = columns;
        this.zone = zone;
        if (header) {
            out.append(line.format(Field.names(columns))).append('\n');
        }
    }

    @Override
    public void write(Batch batch) throws IOException {
        List<@Nullable String> cells = new ArrayList<>();
        for (int row = 0; row < batch.rows(); row++) {
            cells.clear();
            for (int column = 0; column < columns.size(); column++) {
                Object value = batch.column(column).getValue(row);
                cells.add(
                        value == null
                                ? null
                                : ValueText.format(value, columns.get(column).type(), zone));
            }
            out.append(line.format(cells)).append('\n');
        }
    }

    @Override
    public void finish() throws IOException {
        out.close();
    }
}
