package dev.tarn.internal.storage.format.text;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.io.glob.PathPartitions;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.storage.scan.PartitionPruner;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that {@code key=value} directories add after the files' own. Unless {@code hive_partitioning} asks for all, a
 * directory that the path spells out adds none, and nor does any when all columns are declared or the files' own fill an INSERT's table.
 */
public final class PathColumns {
    private final List<String> own;
    private final List<Field> fields = new ArrayList<>();
    private final Map<InputFile, List<@Nullable Object>> values = new HashMap<>();

    /** @param own the names of the files' columns, which go before a directory's of the same name */
    public PathColumns(TextRequest request, TextOptions options, List<InputFile> files, List<String> own) {
        this.own = own;
        Boolean asked = options.hivePartitioning();
        Function<InputFile, List<String>> keyed = asked != null ? InputFile::directories : InputFile::foundDirectories;
        boolean wanted = asked != null ? asked : !request.declared().leavesNoRoomAfter(own.size());
        PathPartitions keys =
                new PathPartitions(wanted ? files.stream().map(keyed).toList() : List.of());
        files.forEach(file -> values.put(file, new ArrayList<>()));
        for (Field key : keys.fields()) {
            if (own.stream().noneMatch(key.name()::equalsIgnoreCase)) {
                Type type = request.declared()
                        .typeOf(own.size() + fields.size(), key.name())
                        .orElse(key.type());
                Field column = new Field(key.name(), type);
                fields.add(column);
                values.forEach((file, row) ->
                        row.add(PathPartitions.value(keyed.apply(file), column, file.toString(), request.zone())));
            }
        }
    }

    /** Returns the names of the files' own columns, and then of these. */
    public List<String> allNames() {
        return Stream.concat(own.stream(), Field.names(fields).stream()).toList();
    }

    List<Field> fields() {
        return fields;
    }

    /** Returns the files that a scan's conditions do not rule out. */
    List<TextFile> prune(List<TextFile> files, ScanRequest request) {
        List<Integer> columns =
                IntStream.range(own.size(), own.size() + fields.size()).boxed().toList();
        return new PartitionPruner(columns, Field.types(fields)).prune(files, this::valuesOf, request);
    }

    private List<@Nullable Object> valuesOf(TextFile file) {
        return requireNonNull(values.get(file.input()));
    }

    /** Returns a file that has these columns after its own. */
    TextFile extend(TextFile file) {
        return fields.isEmpty()
                ? file
                : new TextFile(
                        file.input(),
                        columns -> new Extended(
                                file.opener()
                                        .apply(columns.stream()
                                                .filter(column -> column < own.size())
                                                .toList()),
                                columns,
                                own.size(),
                                valuesOf(file)));
    }

    private record Extended(TextFile.Rows stored, List<Integer> columns, int firstKey, List<@Nullable Object> keys)
            implements TextFile.Rows {
        @Override
        public boolean next(Consumer<@Nullable Object[]> good, Consumer<BadRow> bad) {
            return stored.next(values -> good.accept(withKeys(values)), bad);
        }

        private @Nullable Object[] withKeys(@Nullable Object[] values) {
            @Nullable Object[] row = new Object[columns.size()];
            int next = 0;
            for (int i = 0; i < row.length; i++) {
                int column = columns.get(i);
                row[i] = column < firstKey ? values[next++] : keys.get(column - firstKey);
            }
            return row;
        }

        @Override
        public long bytesRead() {
            return stored.bytesRead();
        }

        @Override
        public void close() {
            stored.close();
        }
    }
}
