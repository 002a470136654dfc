package dev.tarn;

import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.result.PlanText;
import dev.tarn.internal.result.StatementProfile;
import dev.tarn.internal.vector.runtime.profile.OperatorProfile;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a statement had done at one moment: the figures of {@code EXPLAIN ANALYZE}, whose text is its {@code toString}. Immutable. */
public final class Profile {
    private final StatementProfile profile;

    Profile(Cursor cursor) {
        this.profile = cursor.profile();
    }

    /** Returns the time from the statement's start to its last row, or to this moment if it was still running. */
    public Duration elapsed() {
        return profile.elapsed();
    }

    /** Returns the part of {@link #elapsed} spent in planning the statement and pinning its tables. */
    public Duration planning() {
        return profile.planning();
    }

    /** Returns the operator that gives the statement's rows, or nothing if none has started. */
    public Optional<Operator> root() {
        return Optional.ofNullable(profile.root()).map(Operator::new);
    }

    /** Returns all scans, in the order in which EXPLAIN lists them. */
    public List<Scan> scans() {
        return root().stream().flatMap(Operator::scans).toList();
    }

    @Override
    public String toString() {
        return String.join("\n", PlanText.analyzed(profile));
    }

    /** One step of a plan. Names and details are for people, and may change between releases. */
    public static final class Operator {
        private final OperatorProfile operator;

        private Operator(OperatorProfile operator) {
            this.operator = operator;
        }

        public String name() {
            return operator.name();
        }

        /** Returns its table, keys, conditions or columns. */
        public String detail() {
            return operator.detail();
        }

        /** Returns how many rows it has returned. */
        public long rows() {
            return operator.rows();
        }

        /** Returns the time spent in it, summed over threads and without that of its inputs. */
        public Duration time() {
            return Duration.ofNanos(operator.nanos());
        }

        public List<Operator> inputs() {
            return operator.inputs().stream().map(Operator::new).toList();
        }

        /** Returns what it pruned and read, if it is a scan. */
        public Optional<Scan> scan() {
            return Optional.ofNullable(operator.scan()).map(metrics -> new Scan(operator, metrics));
        }

        private Stream<Scan> scans() {
            return Stream.concat(scan().stream(), inputs().stream().flatMap(Operator::scans));
        }
    }

    /** What one scan of a table ruled out, and what it read. */
    public static final class Scan {
        private final OperatorProfile operator;
        private final ScanMetrics metrics;

        private Scan(OperatorProfile operator, ScanMetrics metrics) {
            this.operator = operator;
            this.metrics = metrics;
        }

        /** Returns the table's name, such as {@code logs.app_log}. */
        public String table() {
            return metrics.table();
        }

        /** Returns how many rows passed the scan's conditions. */
        public long rows() {
            return operator.rows();
        }

        /** Until all manifests of a table with thousands of files have been read, this total is an estimate, as are those of buckets and bytes. */
        public Share partitions() {
            return share(Counter.PARTITIONS_KEPT, Counter.PARTITIONS_TOTAL);
        }

        /** Counts a bucket once for each partition that has it. */
        public Share buckets() {
            return share(Counter.BUCKETS_KEPT, Counter.BUCKETS_TOTAL);
        }

        public Share files() {
            return share(Counter.FILES_KEPT, Counter.FILES_TOTAL);
        }

        /** Returns how many of the files kept were opened. A limit may spare some. */
        public long filesOpened() {
            return metrics.get(Counter.FILES_OPENED);
        }

        /** Counts within the files opened. */
        public Share rowGroups() {
            return share(Counter.ROW_GROUPS_KEPT, Counter.ROW_GROUPS_TOTAL);
        }

        /** Counts within the row groups kept, for the columns wanted. */
        public Share pages() {
            return share(Counter.PAGES_KEPT, Counter.PAGES_TOTAL);
        }

        /** Returns the size of all the table's data files. */
        public long tableBytes() {
            return metrics.get(Counter.TABLE_BYTES);
        }

        /** Returns the bytes that the memory cache served. */
        public long bytesFromMemory() {
            return metrics.get(Counter.BYTES_FROM_MEMORY);
        }

        /** Returns the bytes that the disk cache served. */
        public long bytesFromDisk() {
            return metrics.get(Counter.BYTES_FROM_DISK);
        }

        /** Returns the bytes read from the table's own files. */
        public long bytesFromSource() {
            return metrics.get(Counter.BYTES_FROM_SOURCE);
        }

        /** Returns how many requests for data it made to a remote store. Each manifest that was read may have cost one more. */
        public long requests() {
            return metrics.get(Counter.REQUESTS);
        }

        /** Returns how many manifests and manifest lists were read because they were not cached. */
        public long manifestsRead() {
            return metrics.get(Counter.MANIFESTS_READ);
        }

        private Share share(Counter kept, Counter total) {
            return new Share(metrics.get(kept), metrics.get(total));
        }
    }

    /** How many things pruning kept, out of all. */
    public record Share(long kept, long total) {
        @Override
        public String toString() {
            return kept + " of " + total;
        }
    }
}
