package dev.tarn.internal.storage.format.json;

import dev.tarn.internal.storage.format.text.BadRow;
import dev.tarn.internal.storage.format.text.NamedOptions;
import dev.tarn.internal.storage.format.text.PathColumns;
import dev.tarn.internal.storage.format.text.TextContents;
import dev.tarn.internal.storage.format.text.TextFile;
import dev.tarn.internal.storage.format.text.TextOptions;
import dev.tarn.internal.storage.format.text.TextRequest;
import dev.tarn.internal.storage.format.text.TextTable;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.table.Table;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Opens files of JSON objects as one table, with a column for each key that any of them has. */
public final class JsonTable {
    private static final String FUNCTION = "read_json";

    private JsonTable() {}

    /** Reads the files through on this thread, to check their rows and settle the types. An interrupt cancels it. */
    public static Table open(TextRequest request) {
        TextOptions options = TextOptions.of(new NamedOptions(FUNCTION, TextOptions.NAMES, request.options()));
        List<InputFile> paths = request.find(options);
        Survey survey = new Survey(
                request.declared(),
                options,
                request.zone(),
                column -> !request.declared().isExplicit(column));
        InputFile.forEach(paths, path -> survey.read(path, request.checkCancelled()));
        Decoder.OfRow found = survey.decoder(request.describe());
        PathColumns keys = new PathColumns(request, options, paths, found.names());
        request.declared().check(keys.allNames(), request.describe());
        Decoder.OfRow decoder = guarded(found, request);
        List<TextFile> files = paths.stream()
                .map(path -> new TextFile(
                        path, columns -> new Rows(JsonRecords.open(path, options.encoding()), decoder, columns)))
                .toList();
        return new TextTable(
                FUNCTION,
                request,
                options,
                keys,
                new TextContents(decoder.type().fields(), files, survey.rows(), survey.bytes()));
    }

    private static Decoder.OfRow guarded(Decoder.OfRow row, TextRequest request) {
        List<Decoder> members = IntStream.range(0, row.members().size())
                .mapToObj(i -> row.members().get(i) instanceof Decoder.OfScalar scalar
                        ? new Decoder.OfScalar(
                                scalar.path(), request.guard(i, row.names().get(i), scalar.reader()))
                        : row.members().get(i))
                .toList();
        return new Decoder.OfRow(row.path(), row.names(), members, row.positions(), row.strict());
    }

    private record Rows(JsonRecords records, Decoder.OfRow decoder, List<Integer> columns) implements TextFile.Rows {
        @Override
        public boolean next(Consumer<@Nullable Object[]> good, Consumer<BadRow> bad) {
            return records.next(
                    row -> {
                        try {
                            good.accept(decoder.decodeMembers(row.object(), columns));
                        } catch (Decoder.Misfit misfit) {
                            bad.accept(misfit.in(row));
                        }
                    },
                    bad);
        }

        @Override
        public long bytesRead() {
            return records.bytesRead();
        }

        @Override
        public void close() {
            records.close();
        }
    }
}
