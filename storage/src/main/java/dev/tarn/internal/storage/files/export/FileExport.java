package dev.tarn.internal.storage.files.export;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.text.ColumnNames;
import dev.tarn.internal.storage.format.text.CsvLine;
import dev.tarn.internal.storage.format.text.NamedOptions;
import dev.tarn.internal.storage.io.DraftFile;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BlockingSink;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.TableWrite;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A file that is being written. An older file of its name stays as it was until {@link #commit}. */
public final class FileExport implements TableWrite {
    private static final String FORMAT = "format";
    private static final String COMPRESSION = "compression";
    private static final String GZIP_SUFFIX = ".gz";

    private final Path target;
    private final DraftFile file;
    private final Encoder encoder;

    private FileExport(Path target, DraftFile file, Encoder encoder) {
        this.target = target;
        this.file = file;
        this.encoder = encoder;
    }

    /**
     * Starts a file. Unless {@code options} say otherwise, its name gives its format and compression.
     *
     * @param zone in which zoned timestamps are written as text
     */
    public static TableWrite open(String path, Map<String, String> options, List<Field> fields, ZoneId zone) {
        List<String> names = ColumnNames.of(Field.names(fields));
        List<Field> columns = IntStream.range(0, fields.size())
                .mapToObj(i -> new Field(names.get(i), fields.get(i).type()))
                .toList();
        Encoder.Factory factory = choose(path.toLowerCase(Locale.ROOT), options, columns, zone);
        Path target = DraftFile.target(path);
        DraftFile file = new DraftFile(target);
        try {
            return new FileExport(target, file, factory.open(file.out()));
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e instanceof IOException failure ? file.failure(failure) : Failures.translate(e);
        }
    }

    private static Encoder.Factory choose(String name, Map<String, String> given, List<Field> columns, ZoneId zone) {
        boolean zipped = name.endsWith(GZIP_SUFFIX);
        String bare = zipped ? name.substring(0, name.length() - GZIP_SUFFIX.length()) : name;
        String suffix = bare.substring(bare.lastIndexOf('.') + 1);
        String format = given.getOrDefault(FORMAT, suffix).toLowerCase(Locale.ROOT);
        switch (format) {
            case "parquet" -> {
                NamedOptions options = new NamedOptions("COPY to Parquet", List.of(FORMAT, COMPRESSION), given);
                return ParquetEncoder.factory(
                        columns,
                        oneOf(options, List.of("zstd", "snappy", "gzip", "uncompressed"))
                                .orElse("zstd"));
            }
            case "json", "jsonl", "ndjson" -> {
                TextCompression compression =
                        compression(new NamedOptions("COPY to JSON", List.of(FORMAT, COMPRESSION), given), zipped);
                return out -> new JsonEncoder(compression.writer(out), columns, zone);
            }
            case "csv", "tsv", "txt" -> {
                NamedOptions options =
                        new NamedOptions("COPY to CSV", List.of(FORMAT, COMPRESSION, "header", "delimiter"), given);
                TextCompression compression = compression(options, zipped);
                boolean header = options.flag("header").orElse(true);
                CsvLine line = new CsvLine(options.delimiter("delimiter")
                        .orElse(suffix.equals("tsv") || format.equals("tsv") ? '\t' : ','));
                return out -> new CsvEncoder(out, compression, line, header, columns, zone);
            }
            default ->
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        (given.containsKey(FORMAT)
                                        ? "COPY cannot write the format '" + format + "'."
                                        : "The file's name does not tell its format.")
                                + " Give (FORMAT parquet), (FORMAT csv) or (FORMAT json).");
        }
    }

    private static TextCompression compression(NamedOptions options, boolean byName) {
        return oneOf(options, List.of("gzip", "none")).map("gzip"::equals).orElse(byName)
                ? TextCompression.GZIP
                : TextCompression.NONE;
    }

    private static Optional<String> oneOf(NamedOptions options, List<String> codecs) {
        return options.get(
                COMPRESSION,
                text -> codecs.stream()
                        .filter(text::equalsIgnoreCase)
                        .findFirst()
                        .orElse(null),
                String.join(", ", codecs));
    }

    @Override
    public Sink sink() {
        return new BlockingSink(this::write);
    }

    private void write(Batch batch) {
        try {
            encoder.write(batch);
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    @Override
    public Committed commit(Map<String, String> properties) {
        publish();
        return Committed.NO_TABLE;
    }

    private void publish() {
        try {
            encoder.finish();
            Optional<Encoder.Revision> revision = encoder.revision();
            if (revision.isEmpty()) {
                file.publish();
                return;
            }
            try (InputStream draft = file.reread();
                    DraftFile revised = new DraftFile(target)) {
                revision.get().write(draft, revised.out());
                revised.publish();
            }
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
