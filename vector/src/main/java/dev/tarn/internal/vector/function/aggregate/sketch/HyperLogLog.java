package dev.tarn.internal.vector.function.aggregate.sketch;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.Portable;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** {@code approx_count_distinct}. Its result depends on the set of values alone, and not on their order or on how they were merged. */
public final class HyperLogLog extends FlatAccumulator implements Portable {
    /*
     * A hash is first cut to a coupon: 26 bits of it, above the rank of the first 1 among the rest. A small group keeps its coupons
     * in a hash set of ints, whose size is nearly the exact answer. Once that set would be as large as the registers, it turns into
     * those: 2^14 bytes, each the highest rank among the coupons that begin with its number. The estimate is the improved raw one
     * from Ertl, "New cardinality estimation algorithms for HyperLogLog sketches", which needs no tables of corrections.
     *
     * All sets and registers lie in one buffer. A set that was outgrown joins a list of its size, for another group to take.
     */
    private static final int INDEX_BITS = 14;
    private static final int REGISTERS = 1 << INDEX_BITS;
    private static final int RANK_BITS = 6;
    private static final int RANK_MASK = (1 << RANK_BITS) - 1;
    private static final int COUPON_HASH_BITS = Integer.SIZE - RANK_BITS;
    private static final int HIGHEST_RANK = Long.SIZE - COUPON_HASH_BITS + 1;
    private static final int SMALLEST_SET = 16;

    /** Clearing the coupons of a dictionary up to this much larger than a batch costs less than hashing the batch. */
    private static final int ENTRIES_PER_ROW = 16;

    private static final int ADDRESS = 0;

    /** The size of the set or the registers, or 0. */
    private static final int BYTES = 1;

    private static final int COUPONS = 2;
    private static final int WORDS = 3;

    private final Buffer memory;

    /** By the logarithm of a size, the first free set, or 0. */
    private final long[] free = new long[INDEX_BITS + 1];

    private long used = Long.BYTES;

    /** For each entry of the dictionary with this stamp, its coupon or 0. */
    private final Buffer entryCoupons;

    private long stamp;

    public HyperLogLog(Arena arena) {
        super(WORDS, arena);
        this.memory = arena.newBuffer();
        this.entryCoupons = arena.newBuffer();
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Vector values = arguments.column(0).values();
        int[] ids = arguments.column(0).ids();
        if (values instanceof LongVector longs) {
            for (int row = 0; row < arguments.rows(); row++) {
                add(groups[row], coupon(Hashes.of(longs.get(ids[row]))));
            }
        } else if (values.stamp() != 0 && values.size() <= ENTRIES_PER_ROW * arguments.rows()) {
            addEntries(values, ids, groups, arguments.rows());
        } else {
            for (int row = 0; row < arguments.rows(); row++) {
                add(groups[row], coupon(values.hash(ids[row])));
            }
        }
    }

    /** Hashes each entry of a dictionary once. */
    private void addEntries(Vector dictionary, int[] ids, int[] groups, int rows) {
        if (dictionary.stamp() != stamp) {
            long bytes = (long) dictionary.size() * Integer.BYTES;
            entryCoupons.ensure(bytes);
            entryCoupons.fill(0, bytes, (byte) 0);
            stamp = dictionary.stamp();
        }
        for (int row = 0; row < rows; row++) {
            int coupon = entryCoupons.getInt(ids[row]);
            if (coupon == 0) {
                coupon = coupon(dictionary.hash(ids[row]));
                entryCoupons.setInt(ids[row], coupon);
            }
            add(groups[row], coupon);
        }
    }

    /** No coupon is 0. */
    private static int coupon(long hash) {
        int rank = Math.min(HIGHEST_RANK, Long.numberOfLeadingZeros(hash << COUPON_HASH_BITS) + 1);
        return ((int) (hash >>> Integer.SIZE) & ~RANK_MASK) | rank;
    }

    private void add(int group, int coupon) {
        if (word(group, BYTES) == REGISTERS) {
            raise(word(group, ADDRESS) + (coupon >>> (Integer.SIZE - INDEX_BITS)), coupon & RANK_MASK);
        } else {
            addToSet(group, coupon);
        }
    }

    private void raise(long register, int rank) {
        if (rank > memory.byteAt(register)) {
            memory.putByteAt(register, (byte) rank);
        }
    }

    private void addToSet(int group, int coupon) {
        if (word(group, BYTES) == 0) {
            grow(group, SMALLEST_SET);
        }
        int slots = (int) word(group, BYTES) / Integer.BYTES;
        int first = Math.toIntExact(word(group, ADDRESS) / Integer.BYTES);
        int slot = (coupon >>> RANK_BITS) & (slots - 1);
        for (int held = memory.getInt(first + slot); held != 0; held = memory.getInt(first + slot)) {
            if (held == coupon) {
                return;
            }
            slot = (slot + 1) & (slots - 1);
        }
        memory.setInt(first + slot, coupon);
        state.setLong(group * WORDS + COUPONS, word(group, COUPONS) + 1);
        if (4 * word(group, COUPONS) > 3L * slots) {
            grow(group, 2 * slots * Integer.BYTES);
        }
    }

    private void grow(int group, int bytes) {
        long old = word(group, ADDRESS);
        long oldBytes = word(group, BYTES);
        state.setLong(group * WORDS + ADDRESS, allocate(bytes));
        state.setLong(group * WORDS + BYTES, bytes);
        state.setLong(group * WORDS + COUPONS, 0);
        if (oldBytes > 0) {
            addSet(group, memory, old, oldBytes);
            memory.putLongAt(old, free[Long.numberOfTrailingZeros(oldBytes)]);
            free[Long.numberOfTrailingZeros(oldBytes)] = old;
        }
    }

    private long allocate(int bytes) {
        int size = Integer.numberOfTrailingZeros(bytes);
        long address = free[size];
        if (address == 0) {
            address = used;
            used += bytes;
            memory.ensure(used);
        } else {
            free[size] = memory.longAt(address);
        }
        memory.fill(address, bytes, (byte) 0);
        return address;
    }

    private void addSet(int group, Buffer from, long address, long bytes) {
        for (long at = address; at < address + bytes; at += Integer.BYTES) {
            if (from.intAt(at) != 0) {
                add(group, from.intAt(at));
            }
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        HyperLogLog source = (HyperLogLog) other;
        long theirs = source.word(from, ADDRESS);
        if (source.word(from, BYTES) < REGISTERS) {
            addSet(into, source.memory, theirs, source.word(from, BYTES));
            return;
        }
        if (word(into, BYTES) < REGISTERS) {
            grow(into, REGISTERS);
        }
        long ours = word(into, ADDRESS);
        for (int register = 0; register < REGISTERS; register++) {
            raise(ours + register, source.memory.byteAt(theirs + register));
        }
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        ((LongVector) into)
                .append(word(group, BYTES) < REGISTERS ? word(group, COUPONS) : estimate(word(group, ADDRESS)));
    }

    /** The number of coupons, and then the set or the registers. */
    @Override
    public @Nullable Object save(int group) {
        int bytes = (int) word(group, BYTES);
        ByteBuffer saved = ByteBuffer.allocate(Long.BYTES + bytes).putLong(word(group, COUPONS));
        for (int at = 0; at < bytes; at += Long.BYTES) {
            saved.putLong(memory.longAt(word(group, ADDRESS) + at));
        }
        return bytes == 0 ? null : new Bytes(saved.array());
    }

    @Override
    public void load(int group, Object saved) {
        ByteBuffer bytes = ByteBuffer.wrap(((Bytes) saved).array());
        long coupons = bytes.getLong();
        grow(group, bytes.remaining());
        state.setLong(group * WORDS + COUPONS, coupons);
        for (long at = word(group, ADDRESS); bytes.hasRemaining(); at += Long.BYTES) {
            memory.putLongAt(at, bytes.getLong());
        }
    }

    private long estimate(long registers) {
        int[] ofRank = new int[HIGHEST_RANK + 1];
        for (int register = 0; register < REGISTERS; register++) {
            ofRank[memory.byteAt(registers + register)]++;
        }
        // The correction for full registers is left out: it matters only beyond 10^15 values.
        double sum = 0;
        for (int rank = HIGHEST_RANK; rank > 0; rank--) {
            sum = (sum + ofRank[rank]) / 2;
        }
        sum += REGISTERS * sigma((double) ofRank[0] / REGISTERS);
        return Math.round((double) REGISTERS * REGISTERS / (2 * Math.log(2) * sum));
    }

    /** The correction for the share of registers that are empty, which is below 1. */
    private static double sigma(double share) {
        double sum = share;
        double weight = 1;
        for (double power = share * share; power > 0; power *= power) {
            sum += power * weight;
            weight *= 2;
        }
        return sum;
    }

    private long word(int group, int word) {
        return state.getLong(group * WORDS + word);
    }
}
