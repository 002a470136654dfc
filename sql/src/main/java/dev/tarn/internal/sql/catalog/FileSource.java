package dev.tarn.internal.sql.catalog;

import java.util.Locale;
import java.util.Map;

/**
 * A call of a table function that reads files.
 *
 * @param path a path or a glob
 * @param options the named arguments as text, under lower-case names
 */
public record FileSource(Format format, String path, Map<String, String> options) implements TableSource {
    /** The file formats, each of which has a table function. */
    public enum Format {
        PARQUET,
        CSV;

        public String functionName() {
            return "read_" + name().toLowerCase(Locale.ROOT);
        }
    }
}
