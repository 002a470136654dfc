package dev.tarn.internal.storage.paimon.manifest;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;

/** How many files and bytes a partition gains or holds. Removals count negative, so tallies simply add up. */
final class Tally {
    static final Tally ZERO = new Tally(0, 0, new int[0], new int[0]);

    private final long bytes;
    private final long digest;
    private final int[] buckets;
    private final int[] files;
    private final int total;

    private Tally(long bytes, long digest, int[] buckets, int[] files) {
        this.digest = digest;
        this.bytes = bytes;
        this.buckets = buckets;
        this.files = files;
        this.total = Arrays.stream(files).sum();
    }

    /** Adds up entries. */
    static final class Builder {
        private final Map<Integer, Integer> files = new HashMap<>();
        private long bytes;
        private long digest;

        void add(ManifestEntry entry) {
            int sign = entry.kind() == FileKind.ADD ? 1 : -1;
            files.merge(entry.bucket(), sign, Integer::sum);
            bytes += sign * entry.file().fileSize();
            digest += sign * hash(entry.fileName() + " " + entry.bucket() + " " + entry.level());
        }

        Tally build() {
            return of(bytes, digest, files);
        }
    }

    static long hash(String text) {
        return MurmurHash3.hash128x64(text.getBytes(StandardCharsets.UTF_8))[0];
    }

    private static Tally of(long bytes, long digest, Map<Integer, Integer> files) {
        int[] buckets = files.keySet().stream()
                .filter(bucket -> files.getOrDefault(bucket, 0) != 0)
                .mapToInt(Integer::intValue)
                .toArray();
        return new Tally(
                bytes,
                digest,
                buckets,
                Arrays.stream(buckets)
                        .map(bucket -> files.getOrDefault(bucket, 0))
                        .toArray());
    }

    Tally plus(Tally other) {
        if (buckets.length == 0 && bytes == 0 && digest == 0) {
            return other;
        }
        Map<Integer, Integer> sum = new HashMap<>();
        for (Tally tally : List.of(this, other)) {
            for (int i = 0; i < tally.buckets.length; i++) {
                sum.merge(tally.buckets[i], tally.files[i], Integer::sum);
            }
        }
        return of(bytes + other.bytes, digest + other.digest, sum);
    }

    /** Returns the sum of the files' hashes, which tells this set of files from others in whatever manifests it is listed. */
    long digest() {
        return digest;
    }

    long bytes() {
        return bytes;
    }

    int buckets() {
        return buckets.length;
    }

    int files() {
        return total;
    }

    int filesIn(Coverage wanted) {
        int sum = 0;
        for (int i = 0; i < buckets.length; i++) {
            sum += wanted.has(buckets[i]) ? files[i] : 0;
        }
        return sum;
    }
}
