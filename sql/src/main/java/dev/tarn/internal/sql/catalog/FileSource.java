package dev.tarn.internal.sql.catalog;

import dev.tarn.internal.vector.table.DeclaredColumns;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A call of a table function that reads files.
 *
 * @param paths at least one path or glob
 * @param options the named arguments as text, under lower-case names, except for those that give {@code declared}
 */
public record FileSource(Format format, List<String> paths, Map<String, String> options, DeclaredColumns declared)
        implements TableSource {
    /** The file formats, each of which has a table function. */
    public enum Format {
        PARQUET,
        CSV,
        JSON;

        public String functionName() {
            return "read_" + name().toLowerCase(Locale.ROOT);
        }
    }
}
