package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.paimon.manifest.Statistics;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.table.Bucketing;
import dev.tarn.internal.vector.table.ForwardingTable;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.Divisible;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Divides a table by its buckets, or by the names of its files. */
public record TableShares(PaimonTable table) implements Divisible {
    public static Optional<Divisible> of(PaimonTable table) {
        return PostponedScan.isNeededBy(table.definition()) ? Optional.empty() : Optional.of(new TableShares(table));
    }

    /** Each of Paimon's functions takes a remainder, so a key's bucket of 12 tells its bucket of 4. */
    @Override
    public int commonBuckets() {
        BigInteger common = BigInteger.ZERO;
        for (Partition partition : table.listing().partitions()) {
            for (Statistics files : partition.envelopes()) {
                if (files.totalBuckets() <= 0
                        || !table.definition().mapping(files).hasSameBuckets()) {
                    return 0;
                }
                common = common.gcd(BigInteger.valueOf(files.totalBuckets()));
            }
        }
        return common.intValue();
    }

    @Override
    public Table share(Share share) {
        return new Part(table, share);
    }

    /** Returns which of so many buckets a share has files of, or null if it may have some of any. */
    static @Nullable BitSet bucketsOf(Share share, int total) {
        if (share.buckets() == 0) {
            return null;
        }
        BitSet buckets = new BitSet();
        IntStream.range(0, total).filter(bucket -> hasBucket(share, bucket)).forEach(buckets::set);
        return buckets;
    }

    static boolean has(Share share, Section section) {
        if (share.count() == 1) {
            return true;
        } else if (share.buckets() > 0) {
            return hasBucket(share, section.bucket());
        }
        String least = section.files().stream()
                .map(DataFile::name)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return Math.floorMod(Hashes.of(least.hashCode()), share.count()) == share.number();
    }

    private static boolean hasBucket(Share share, int bucket) {
        return bucket % share.buckets() % share.count() == share.number();
    }

    /** It has no version, so nothing that is computed from it is cached as the table's. */
    private record Part(PaimonTable source, Share share) implements ForwardingTable {
        @Override
        public TableSchema schema() {
            return source.schema();
        }

        @Override
        public long estimatedRows() {
            return source.estimatedRows() / share.count();
        }

        @Override
        public boolean supportsFetch() {
            return source.supportsFetch();
        }

        @Override
        public Optional<Bucketing> bucketing() {
            return source.bucketing();
        }

        @Override
        public boolean supportsPaths() {
            return source.supportsPaths();
        }

        @Override
        public boolean supportsWeight() {
            return source.supportsWeight();
        }

        @Override
        public CompletableFuture<Scan> scan(ScanRequest request) {
            return source.scan(request, share);
        }
    }
}
