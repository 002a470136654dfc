package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.type.Bytes;
import java.util.Arrays;
import java.util.List;

/** Numbers the distinct terms of a query from 0, and finds them by their bytes. */
final class TermNumbers {
    static final int ABSENT = -1;

    private static final int MIXER = 0x9E37_79B1;

    private final List<Bytes> terms;
    private final int[] slots;

    /** Has a bit for each term's length, modulo 64. That tells most words from them all. */
    private long lengths;

    TermNumbers(List<Bytes> all) {
        this.terms = all.stream().distinct().toList();
        this.slots = new int[Integer.highestOneBit(terms.size() + 1) * 8];
        Arrays.fill(slots, ABSENT);
        for (int number = 0; number < terms.size(); number++) {
            byte[] term = terms.get(number).array();
            slots[slotOf(term, term.length)] = number;
            lengths |= 1L << term.length;
        }
    }

    List<Bytes> terms() {
        return terms;
    }

    int find(byte[] term, int length) {
        return (lengths >>> length & 1) == 0 ? ABSENT : slots[slotOf(term, length)];
    }

    private int slotOf(byte[] term, int length) {
        int hash = length;
        for (int i = 0; i < length; i++) {
            hash = (hash + term[i]) * MIXER;
        }
        int mask = slots.length - 1;
        int slot = hash >>> Integer.numberOfLeadingZeros(mask);
        while (slots[slot] != ABSENT && !isAt(slot, term, length)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private boolean isAt(int slot, byte[] term, int length) {
        byte[] known = terms.get(slots[slot]).array();
        return Arrays.equals(known, 0, known.length, term, 0, length);
    }
}
