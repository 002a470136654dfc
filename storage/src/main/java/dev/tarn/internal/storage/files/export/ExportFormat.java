package dev.tarn.internal.storage.files.export;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.text.CsvLine;
import dev.tarn.internal.storage.format.text.NamedOptions;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.Shortcut;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How rows are to be written. Unless the options say otherwise, the name gives the format and the compression. */
final class ExportFormat {
    private static final String FORMAT = "format";
    private static final String COMPRESSION = "compression";
    private static final String VARIANT_ANNOTATION = "variant_annotation";
    private static final String GZIP_SUFFIX = ".gz";

    private final Kind kind;
    private final boolean zippedByName;
    private final boolean tabsByName;
    private final NamedOptions options;

    private enum Kind {
        PARQUET("Parquet"),
        JSON("JSON"),
        CSV("CSV");

        final String title;

        Kind(String title) {
            this.title = title;
        }

        List<String> options() {
            List<String> own = switch (this) {
                case PARQUET -> List.of(VARIANT_ANNOTATION);
                case JSON -> List.of();
                case CSV -> List.of("header", "delimiter");
            };
            return Stream.of(List.of(FORMAT, COMPRESSION), own, DirectoryOptions.NAMES)
                    .flatMap(List::stream)
                    .toList();
        }

        static @Nullable Kind named(String name) {
            return switch (name) {
                case "parquet" -> PARQUET;
                case "json", "jsonl", "ndjson" -> JSON;
                case "csv", "tsv", "txt" -> CSV;
                default -> null;
            };
        }
    }

    /** A directory whose name tells nothing gets CSV, as in DuckDB. */
    ExportFormat(String path, Map<String, String> given, boolean isDirectory) {
        String name = path.toLowerCase(Locale.ROOT);
        this.zippedByName = name.endsWith(GZIP_SUFFIX);
        String bare = zippedByName ? name.substring(0, name.length() - GZIP_SUFFIX.length()) : name;
        String suffix = bare.substring(bare.lastIndexOf('.') + 1);
        String format = given.getOrDefault(FORMAT, isDirectory && Kind.named(suffix) == null ? "csv" : suffix)
                .toLowerCase(Locale.ROOT);
        Kind named = Kind.named(format);
        if (named == null) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    (given.containsKey(FORMAT)
                                    ? "COPY cannot write the format '" + format + "'."
                                    : "The file's name does not tell its format.")
                            + " Give (FORMAT parquet), (FORMAT csv) or (FORMAT json).");
        }
        this.kind = named;
        this.tabsByName = suffix.equals("tsv") || format.equals("tsv");
        this.options = new NamedOptions("COPY to " + kind.title, kind.options(), given);
    }

    NamedOptions options() {
        return options;
    }

    /** Returns what the name of such a file ends in, after a dot. */
    String extension() {
        boolean zipped = kind != Kind.PARQUET && textCompression() == TextCompression.GZIP;
        return kind.name().toLowerCase(Locale.ROOT) + (zipped ? GZIP_SUFFIX : "");
    }

    /** @param writers how many threads may write at once */
    Encoder.Factory encoder(List<Field> columns, ZoneId zone, Set<Shortcut> shortcuts, int writers) {
        return switch (kind) {
            case PARQUET ->
                ParquetEncoder.factory(
                        columns,
                        compression("zstd", List.of("zstd", "snappy", "gzip", "uncompressed")),
                        options.flag(VARIANT_ANNOTATION).orElse(true),
                        shortcuts,
                        writers);
            case JSON -> {
                TextCompression compression = textCompression();
                yield (out, arena) -> new JsonEncoder(compression.writer(out), columns, zone);
            }
            case CSV -> {
                TextCompression compression = textCompression();
                boolean header = options.flag("header").orElse(true);
                CsvLine line = new CsvLine(options.delimiter("delimiter").orElse(tabsByName ? '\t' : ','));
                yield (out, arena) -> new CsvEncoder(out, compression, line, header, columns, zone);
            }
        };
    }

    private TextCompression textCompression() {
        return compression(zippedByName ? "gzip" : "none", List.of("gzip", "none"))
                        .equals("gzip")
                ? TextCompression.GZIP
                : TextCompression.NONE;
    }

    private String compression(String usual, List<String> codecs) {
        return options.get(
                        COMPRESSION,
                        text -> codecs.stream()
                                .filter(text::equalsIgnoreCase)
                                .findFirst()
                                .orElse(null),
                        String.join(", ", codecs))
                .orElse(usual);
    }
}
