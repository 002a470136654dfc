package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Numbers distinct terms as they arrive.
 *
 * <p>Most terms have at most eight bytes, none of which is zero. Such a term is its own key, so finding it reads one slot and nothing
 * else. The key of a longer one is a hash whose first byte is zero, and its bytes are compared too. That is twice as quick as the
 * executor's table, which takes any type.
 */
final class TermTable {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;
    private static final long SLOT_BYTES = 2 * Long.BYTES;
    private static final int FIRST_BITS = 8;

    private final Arena arena;
    private final BytesVector terms;

    /** Each has a key, or 0, and then a number. */
    private Buffer slots;

    private int bits = FIRST_BITS;

    TermTable(Arena arena) {
        this.arena = arena;
        this.terms = new BytesVector(arena);
        this.slots = newSlots();
    }

    /** Returns the terms by their numbers. */
    BytesVector terms() {
        return terms;
    }

    /** Takes a term that is followed by at least eight bytes of any kind. */
    @PerValue
    int add(byte[] term, int length) {
        long key = length <= Long.BYTES ? wordAt(term, 0, length) : hash(term, length);
        for (int slot = home(key); ; slot = (slot + 1) & ((1 << bits) - 1)) {
            long found = slots.getLong(2 * slot);
            if (found == key) {
                int number = (int) slots.getLong(2 * slot + 1);
                if (length <= Long.BYTES || isEqual(number, term, length)) {
                    return number;
                }
            } else if (found == 0) {
                return insert(slot, key, term, length);
            }
        }
    }

    /** Forgets the terms, and keeps the memory. */
    void clear() {
        terms.clear();
        slots.fill(0, SLOT_BYTES << bits, (byte) 0);
    }

    private int insert(int slot, long key, byte[] term, int length) {
        int number = terms.size();
        terms.append(term, 0, length);
        slots.setLong(2 * slot, key);
        slots.setLong(2 * slot + 1, number);
        if (number > 3L << bits >>> 2) {
            grow();
        }
        return number;
    }

    private void grow() {
        Buffer old = slots;
        int count = 1 << bits++;
        slots = newSlots();
        for (int from = 0; from < count; from++) {
            long key = old.getLong(2 * from);
            if (key != 0) {
                int slot = home(key);
                while (slots.getLong(2 * slot) != 0) {
                    slot = (slot + 1) & ((1 << bits) - 1);
                }
                slots.setLong(2 * slot, key);
                slots.setLong(2 * slot + 1, old.getLong(2 * from + 1));
            }
        }
        old.close();
    }

    private Buffer newSlots() {
        Buffer empty = arena.newBuffer();
        empty.ensure(SLOT_BYTES << bits);
        empty.fill(0, SLOT_BYTES << bits, (byte) 0);
        return empty;
    }

    private int home(long key) {
        return (int) (((key ^ key >>> 29) * MIXER) >>> -bits);
    }

    private boolean isEqual(int number, byte[] term, int length) {
        long start = terms.start(number);
        boolean equal = terms.length(number) == length;
        for (int i = 0; equal && i < length; i += Long.BYTES) {
            int at = Math.min(i, length - Long.BYTES);
            equal = terms.data().longAt(start + at) == (long) LONGS.get(term, at);
        }
        return equal;
    }

    private static long hash(byte[] term, int length) {
        long hash = 0;
        for (int i = 0; i < length; i += Long.BYTES) {
            hash = (Long.rotateLeft(hash, 31) ^ wordAt(term, i, Math.min(Long.BYTES, length - i))) * MIXER;
        }
        return (hash & ~0xFFL) | 0x100;
    }

    private static long wordAt(byte[] term, int at, int length) {
        return (long) LONGS.get(term, at) & -1L >>> -(length * Byte.SIZE);
    }
}
