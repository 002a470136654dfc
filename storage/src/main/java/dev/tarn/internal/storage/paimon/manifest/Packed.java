package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.vector.data.type.Bytes;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.data.InternalArray;
import org.jspecify.annotations.Nullable;

/** A column of metadata in few bytes. Any value may be null. Immutable. */
sealed interface Packed {
    int OBJECT_BYTES = 24;

    @Nullable
    Object get(int row);

    /** Estimates the heap that this takes. */
    long weight();

    /** Chooses the form by the values. */
    static Packed of(List<? extends @Nullable Object> values) {
        Object first = values.get(0);
        boolean constant = true;
        boolean longs = true;
        boolean bytes = true;
        for (Object value : values) {
            constant = constant && Objects.equals(value, first);
            longs &= value == null || value instanceof Long;
            bytes &= value == null || value instanceof Bytes;
        }
        if (constant) {
            return Constant.of(first);
        }
        return longs ? Longs.of(values) : bytes ? Strings.of(values) : new Boxed(new ArrayList<>(values));
    }

    private static long weight(@Nullable Object value) {
        if (value instanceof Bytes bytes) {
            return 2L * OBJECT_BYTES + bytes.array().length;
        } else if (value instanceof InternalArray names) {
            return (2 + 6L * names.size()) * OBJECT_BYTES;
        }
        return value == null ? 0 : value instanceof BigInteger ? 3 * OBJECT_BYTES : OBJECT_BYTES;
    }

    private static @Nullable BitSet nullsOf(List<? extends @Nullable Object> values) {
        BitSet nulls = new BitSet();
        for (int row = 0; row < values.size(); row++) {
            nulls.set(row, values.get(row) == null);
        }
        return nulls.isEmpty() ? null : nulls;
    }

    /** One value for all rows. */
    record Constant(@Nullable Object value) implements Packed {
        private static final Constant NULL = new Constant(null);
        private static final Constant ZERO = new Constant(0L);

        static Constant of(@Nullable Object value) {
            return value == null ? NULL : value.equals(0L) ? ZERO : new Constant(value);
        }

        @Override
        public @Nullable Object get(int row) {
            return value;
        }

        @Override
        public long weight() {
            return value == null || value.equals(0L) ? 0 : OBJECT_BYTES + Packed.weight(value);
        }
    }

    /** Each number's distance from the least, in as many bytes as the greatest needs. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Longs(
            long least,
            int width,
            byte[] distances,
            @Nullable BitSet nulls) implements Packed {
        static Longs of(List<? extends @Nullable Object> values) {
            long least = Long.MAX_VALUE;
            long greatest = Long.MIN_VALUE;
            for (Object value : values) {
                if (value instanceof Long number) {
                    least = Math.min(least, number);
                    greatest = Math.max(greatest, number);
                }
            }
            int width = Long.BYTES - Long.numberOfLeadingZeros(greatest - least) / Byte.SIZE;
            byte[] distances = new byte[width * values.size()];
            for (int row = 0; row < values.size(); row++) {
                long distance = values.get(row) instanceof Long number ? number - least : 0;
                for (int i = 0; i < width; i++) {
                    distances[row * width + i] = (byte) (distance >>> (i * Byte.SIZE));
                }
            }
            return new Longs(least, width, distances, nullsOf(values));
        }

        long getLong(int row) {
            long distance = 0;
            for (int i = 0; i < width; i++) {
                distance |= (distances[row * width + i] & 0xFFL) << (i * Byte.SIZE);
            }
            return least + distance;
        }

        @Override
        public @Nullable Object get(int row) {
            return nulls != null && nulls.get(row) ? null : getLong(row);
        }

        @Override
        public long weight() {
            return 2L * OBJECT_BYTES + distances.length + (nulls == null ? 0 : 2 * OBJECT_BYTES + nulls.size() / 8);
        }
    }

    /** Strings of bytes, end to end. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Strings(byte[] bytes, Longs starts, @Nullable BitSet nulls) implements Packed {
        static Strings of(List<? extends @Nullable Object> values) {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            List<Long> starts = new ArrayList<>(List.of(0L));
            for (Object value : values) {
                if (value instanceof Bytes string) {
                    all.writeBytes(string.array());
                }
                starts.add((long) all.size());
            }
            return new Strings(all.toByteArray(), Longs.of(starts), nullsOf(values));
        }

        @Override
        public @Nullable Object get(int row) {
            return nulls != null && nulls.get(row)
                    ? null
                    : new Bytes(Arrays.copyOfRange(bytes, (int) starts.getLong(row), (int) starts.getLong(row + 1)));
        }

        @Override
        public long weight() {
            return 2L * OBJECT_BYTES
                    + bytes.length
                    + starts.weight()
                    + (nulls == null ? 0 : 2 * OBJECT_BYTES + nulls.size() / 8);
        }
    }

    /** Values of the rarer types, as they are. */
    record Boxed(List<@Nullable Object> values) implements Packed {
        @Override
        public @Nullable Object get(int row) {
            return values.get(row);
        }

        @Override
        public long weight() {
            return 3L * OBJECT_BYTES
                    + values.stream()
                            .mapToLong(value -> Integer.BYTES + Packed.weight(value))
                            .sum();
        }
    }
}
