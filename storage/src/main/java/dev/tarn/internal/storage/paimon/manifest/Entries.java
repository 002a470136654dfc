package dev.tarn.internal.storage.paimon.manifest;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** The files that one manifest adds to one partition or removes from it, a column at a time and in their order. Immutable. */
final class Entries {
    private static final int FIXED_BYTES = 500;
    private static final int NULLS = 1;
    private static final int VALUES = 2;

    private final Coverage coverage;
    private final int count;
    private final BitSet removals;
    private final Packed buckets;
    private final Packed totalBuckets;
    private final Packed[] fields;
    private final Map<Long, TableSchema> schemas;
    private final Map<Integer, Bounds> bounds;

    /** A column's statistics in each file. */
    private record Bounds(Packed min, Packed max, Packed flags) {
        static Bounds of(List<ColumnStats> files) {
            List<@Nullable Object> min = new ArrayList<>();
            List<@Nullable Object> max = new ArrayList<>();
            List<Long> flags = new ArrayList<>();
            for (ColumnStats file : files) {
                min.add(file.min());
                max.add(file.max());
                flags.add((long) ((file.mayHaveNulls() ? NULLS : 0) | (file.mayHaveValues() ? VALUES : 0)));
            }
            return new Bounds(Packed.of(min), Packed.of(max), Packed.of(flags));
        }

        ColumnStats get(int row) {
            long has = number(flags, row);
            return new ColumnStats(min.get(row), max.get(row), (has & NULLS) != 0, (has & VALUES) != 0);
        }

        long weight() {
            return 2L * Packed.OBJECT_BYTES + min.weight() + max.weight() + flags.weight();
        }
    }

    private Entries(Builder from) {
        this.coverage = from.coverage;
        this.count = from.buckets.size();
        this.removals = from.removals;
        this.buckets = pack(from.buckets);
        this.totalBuckets = pack(from.totalBuckets);
        this.fields = new Packed[FileFields.COUNT];
        for (int field = 0; field < fields.length; field++) {
            List<@Nullable Object> column = new ArrayList<>(count);
            for (int row = 0; row < count; row++) {
                column.add(from.fields.get(row * fields.length + field));
            }
            fields[field] = pack(column);
        }
        this.schemas = Map.copyOf(from.schemas);
        Map<Integer, Bounds> byField = new HashMap<>();
        from.stats.forEach((field, files) -> byField.put(field, Bounds.of(files)));
        this.bounds = Map.copyOf(byField);
    }

    private static Packed pack(List<? extends @Nullable Object> values) {
        return values.isEmpty() ? Packed.Constant.of(null) : Packed.of(values);
    }

    private static long number(Packed column, int row) {
        return column instanceof Packed.Longs longs ? longs.getLong(row) : (long) requireNonNull(column.get(row));
    }

    Coverage coverage() {
        return coverage;
    }

    int count() {
        return count;
    }

    boolean hasRemovals() {
        return !removals.isEmpty();
    }

    boolean isRemoval(int row) {
        return removals.get(row);
    }

    int bucket(int row) {
        return (int) number(buckets, row);
    }

    int totalBuckets(int row) {
        return (int) number(totalBuckets, row);
    }

    /** Takes one of {@link FileFields}. */
    @Nullable
    Object get(int row, int field) {
        return fields[field].get(row);
    }

    long getLong(int row, int field) {
        return number(fields[field], row);
    }

    /** Only a file that is added has one. */
    TableSchema schema(int row) {
        return requireNonNull(schemas.get(getLong(row, FileFields.SCHEMA_ID)));
    }

    ColumnStats stats(int row, int field) {
        Bounds column = bounds.get(field);
        return column == null ? ColumnStats.UNKNOWN : column.get(row);
    }

    /** Estimates the heap that this takes in a cache. */
    long weight() {
        return FIXED_BYTES
                + removals.size() / Byte.SIZE
                + buckets.weight()
                + totalBuckets.weight()
                + Arrays.stream(fields).mapToLong(Packed::weight).sum()
                + bounds.values().stream().mapToLong(Bounds::weight).sum();
    }

    /** Takes entries one by one, and passes over those of other buckets. For one thread. */
    static final class Builder {
        private final Coverage coverage;
        private final FileStatistics statistics;

        private final BitSet removals = new BitSet(0);
        private final List<Long> buckets = new ArrayList<>();
        private final List<Long> totalBuckets = new ArrayList<>();
        private final List<@Nullable Object> fields = new ArrayList<>();
        private final Map<Long, TableSchema> schemas = new HashMap<>();
        private final Map<Integer, List<ColumnStats>> stats = new HashMap<>();

        Builder(Coverage coverage, FileStatistics statistics) {
            this.coverage = coverage;
            this.statistics = statistics;
        }

        void add(ManifestEntry entry) {
            if (!coverage.has(entry.bucket())) {
                return;
            }
            boolean added = entry.kind() == FileKind.ADD;
            DataFileMeta file = entry.file();
            removals.set(buckets.size(), !added);
            buckets.add((long) entry.bucket());
            totalBuckets.add((long) entry.totalBuckets());
            FileFields.split(file, fields::add);
            if (added) {
                schemas.put(file.schemaId(), statistics.schemaOf(file));
            }
            for (int field : coverage.fields()) {
                stats.computeIfAbsent(field, first -> new ArrayList<>())
                        .add(added ? statistics.of(file, field) : ColumnStats.UNKNOWN);
            }
        }

        Entries build() {
            return new Entries(this);
        }
    }
}
