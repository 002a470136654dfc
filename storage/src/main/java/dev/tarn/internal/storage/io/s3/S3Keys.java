package dev.tarn.internal.storage.io.s3;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.Location;
import org.jspecify.annotations.Nullable;

/** Locations in S3's terms. */
final class S3Keys {
    private S3Keys() {}

    /** A manifest, or a table's options, may name a file in a store of another kind that has a bucket of that name. */
    private static Location.Remote own(Location place) {
        if (place instanceof Location.Remote remote && remote.scheme().matches("s3[anp]?")) {
            return remote;
        }
        throw new TarnException(ErrorKind.UNSUPPORTED, "A table on S3 names a file that is elsewhere: " + place);
    }

    static String bucketOf(Location place) {
        return requireNonNull(own(place).authority());
    }

    static String keyOf(Location place) {
        return own(place).key();
    }

    /** Returns what the keys below a directory start with. */
    static String prefixOf(Location directory) {
        return keyOf(directory).isEmpty() ? "" : keyOf(directory) + "/";
    }

    /** Returns the place of a key, or of a prefix, in the same bucket as another. */
    static Location locate(Location beside, String key) {
        return own(beside).withKey(key.endsWith("/") ? key.substring(0, key.length() - 1) : key);
    }

    /** Some stores quote an ETag in one reply and not in another, and a proxy may mark it as weak. */
    static @Nullable String versionOf(@Nullable String tag) {
        return tag == null || tag.isEmpty() ? null : tag.replaceAll("^W/|\"", "");
    }
}
