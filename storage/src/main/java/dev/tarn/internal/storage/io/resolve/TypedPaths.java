package dev.tarn.internal.storage.io.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.Location;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a path as a statement has it. A URL that is refused is never repeated, since it may hold a secret. */
public final class TypedPaths {
    private static final Pattern URL = Pattern.compile("([A-Za-z][A-Za-z0-9+]+)://([^/]*)/?(.*?)/*", Pattern.DOTALL);
    private static final Pattern BUCKET = Pattern.compile("\\w[\\w.-]*");

    /** A question mark is also a wildcard, so only the parameters of signed URLs and of other engines count as a query. */
    private static final Pattern QUERY =
            Pattern.compile("(?i)[?&](?:s3_|x-amz-|aws|access|secret|signature|token|versionid)[\\w-]*=");

    /** S3 takes these as any other name, but a compatible store or a proxy may resolve them, and backslashes too. */
    private static final Pattern DOT_SEGMENT = Pattern.compile("(?:^|[/\\\\])\\.\\.?(?:$|[/\\\\])");

    private TypedPaths() {}

    /** A local path may start with {@code ~/}, for the user's home directory. */
    public static Location parse(String typed) {
        if (typed.isBlank()) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "The file path is empty.");
        }
        Matcher url = URL.matcher(typed);
        if (url.matches()) {
            return remote(url.group(1).toLowerCase(Locale.ROOT), url.group(2), url.group(3));
        }
        try {
            return new Location.Local(
                    typed.startsWith("~/")
                            ? Path.of(System.getProperty("user.home"), typed.substring(2))
                            : Path.of(typed));
        } catch (InvalidPathException e) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "'%s' is not a valid path: %s.".formatted(typed, e.getReason()), e);
        }
    }

    private static Location remote(String scheme, String bucket, String key) {
        if (!scheme.matches("s3[an]?")) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot use '%s://…': give a local path, or one such as s3://bucket/key.".formatted(scheme));
        }
        if (!BUCKET.matcher(bucket).matches() || QUERY.matcher(key).find()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Cannot use '%s://…': write it as in s3://bucket/key, with no credentials, query or wildcard in the bucket."
                            .formatted(scheme));
        }
        if (DOT_SEGMENT.matcher(key).find()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Cannot use '%s://…': no name in a key may be '.' or '..'.".formatted(scheme));
        }
        return new Location.Remote("s3", bucket, key);
    }
}
