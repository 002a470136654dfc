package dev.tarn.internal.storage.files.export;

import dev.tarn.internal.storage.format.text.ColumnNames;
import dev.tarn.internal.storage.io.resolve.StatementFiles;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Begins the writes of {@code COPY}.
 *
 * @param zone in which zoned timestamps are written as text
 */
public record Exports(StatementFiles files, ZoneId zone, WriteContext context) {
    /**
     * Begins a file, or a directory of them.
     *
     * @param partitionBy the columns whose values name directories, by which the rows should come sorted; none for one file
     */
    public TableWrite begin(String path, Map<String, String> options, List<Field> fields, List<Integer> partitionBy) {
        List<String> names = ColumnNames.of(Field.names(fields));
        List<Field> columns = IntStream.range(0, fields.size())
                .mapToObj(i -> new Field(names.get(i), fields.get(i).type()))
                .toList();
        ExportFormat format = new ExportFormat(path, options, !partitionBy.isEmpty());
        if (partitionBy.isEmpty()) {
            DirectoryOptions.checkForOneFile(format.options());
            return new FileExport(
                    files.file(path),
                    format.encoder(columns, zone, context.shortcuts(), context.threads()),
                    context.budget());
        }
        return new PartitionedExport(this, path, format, columns, partitionBy);
    }
}
