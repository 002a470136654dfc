package dev.tarn.internal.storage.paimon.fs;

import dev.tarn.internal.storage.io.FileStore.Sought;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.paimon.fs.Path;

/** What Paimon's layout tells of a path, without asking the store. */
public final class FileKinds {
    private static final String UUID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
    private static final Pattern IMMUTABLE = Pattern.compile("(?:manifest|index|statistics|bucket-\\w+)/[^=]*" + UUID
            + "[^=]*|bucket-\\d+/[^=]*\\.(?:orc|avro|parquet)");
    private static final Pattern SMALL = Pattern.compile(
            "snapshot/(?:snapshot-\\d+|LATEST|EARLIEST)|schema/schema-\\d+|(?:snapshot|schema)/\\.[^=]*\\.tmp|_tarn/[^=]*\\.(?:lock|json)");
    private static final Pattern METADATA = Pattern.compile("(snapshot|schema|tag|consumer|branch|changelog|_tarn)/.*");

    private FileKinds() {}

    /** Returns whether a path inside a table is of data, an index or a manifest, and not of what leads to those. */
    public static boolean isContent(String inside) {
        return !METADATA.matcher(inside).matches();
    }

    /** Returns whether this name is never used for other contents. */
    static boolean isImmutable(Path path) {
        return IMMUTABLE.matcher(lastTwoNames(path)).matches()
                && !path.toString().contains("/_tarn/");
    }

    static Sought sought(Path path) {
        return isImmutable(path) || SMALL.matcher(lastTwoNames(path)).matches() ? Sought.FILE : Sought.EITHER;
    }

    private static String lastTwoNames(Path path) {
        String text = path.toUri().getPath();
        return text.substring(text.lastIndexOf('/', text.lastIndexOf('/') - 1) + 1);
    }
}
