package dev.tarn.internal.vector.function.regex;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.function.regex.Determinizer.Origin;
import dev.tarn.internal.vector.function.regex.Determinizer.Saves;
import dev.tarn.internal.vector.function.text.Utf8;
import java.util.Arrays;

/**
 * Searches UTF-8 with a DFA that is built as the text asks for it. A byte costs one look-up, or at worst one
 * step of the NFA.
 *
 * <p>The groups come from the same pass. A state is a list of the NFA's threads, and a transition knows which thread each of
 * its target's comes from, and which groups it opens or closes on the way. The search keeps a trace of the transitions that
 * do any of that. Following the thread that matched back through the trace then gives its groups and its start. For
 * <code>in (\d+)\.</code> on {@code done in 1234.5}, the trace has four entries: at {@code i}, {@code 1}, the dot and the match.
 */
final class LazyDfa {
    enum Outcome {
        MATCH,
        NO_MATCH,
        /** The states or the trace outgrew their limits, so another matcher has to search this text. */
        GAVE_UP
    }

    private static final int LONGEST_TRACE = 1 << 15;
    /** Working out a transition costs about as much as RE2/J takes for this many bytes. */
    private static final int BYTES_PER_TRANSITION = 10;

    private final Alphabet alphabet;
    private final StateCache cache;
    private final boolean findsGroups;
    /** A position in the high half of each entry, and a cell of the table in the low. */
    private long[] trace = new long[16];

    private int traced;
    private int state;
    /** All the bytes that the search has read, ORed together. */
    private int bitsRead;

    private long bytesSinceClearing;
    private boolean thrashing;

    LazyDfa(Program program, Goal goal) {
        this.alphabet = new Alphabet(program);
        this.cache = new StateCache(program, alphabet, goal);
        this.findsGroups = goal == Goal.GROUPS;
    }

    /** Returns whether the cache has filled so quickly that the DFA costs more than it saves. */
    boolean isThrashing() {
        return thrashing;
    }

    /** Returns whether the last search read only ASCII. If not, its outcome holds only for well-formed text. */
    boolean readOnlyAscii() {
        return bitsRead >= 0;
    }

    /** Searches the text at {@code base} from a position on. If it finds groups, their bounds go into the slots. */
    Outcome search(Buffer data, long base, int length, int from, int[] slots) {
        state = cache.start(from == 0 ? -1 : data.byteAt(base + from - 1) & 0xFF);
        traced = 0;
        bitsRead = 0;
        int at = from;
        int next;
        do {
            at = run(data, base, at, length);
            int symbol = at == length ? Alphabet.END_OF_TEXT : symbolAt(data, base + at, base + length);
            next = traced < trace.length || makeRoom() ? cache.next(state, symbol) : StateCache.FULL;
            if (next == StateCache.FULL) {
                return giveUp(at - from);
            }
            trace[traced] = (long) at++ << Integer.SIZE | (state + symbol);
            traced += next & 1;
            state = next & ~1;
        } while (next >= 0);
        bytesSinceClearing += at - from;
        return (findsGroups ? retrace(slots) : next == StateCache.MATCHED) ? Outcome.MATCH : Outcome.NO_MATCH;
    }

    /** Follows the table for as long as it leads to states and the trace has room, and returns where it stopped. */
    private int run(Buffer data, long base, int from, int length) {
        int[] symbols = alphabet.byteSymbols();
        int[] table = cache.table();
        long[] entries = trace;
        int count = traced;
        int current = state;
        int bits = 0;
        int at = from;
        for (; at < length; at++) {
            byte b = data.byteAt(base + at);
            bits |= b;
            int cell = current + symbols[b & 0xFF];
            int next = table[cell];
            // Most bytes leave the state as it is. The CPU predicts that, and need not wait for one look-up to begin
            // the next.
            if (next != current) {
                if (next < 0 || count == entries.length) {
                    break;
                }
                entries[count] = (long) at << Integer.SIZE | cell;
                count += next & 1;
                current = next & ~1;
            }
        }
        traced = count;
        bitsRead |= bits;
        state = current;
        return at;
    }

    private int symbolAt(Buffer data, long at, long end) {
        int symbol = alphabet.byteSymbols()[data.byteAt(at) & 0xFF];
        return symbol == Alphabet.AMBIGUOUS ? alphabet.symbolOf(Utf8.codePointAt(data, at, end)) : symbol;
    }

    /** Drops the trace of attempts that have failed, and grows it if that is not enough. */
    private boolean makeRoom() {
        int first = traced - 1;
        while (first > 0 && !cache.isIdle((int) trace[first])) {
            first--;
        }
        traced -= first;
        System.arraycopy(trace, first, trace, 0, traced);
        if (traced <= trace.length / 2) {
            return true;
        }
        if (trace.length == LONGEST_TRACE) {
            return false;
        }
        trace = Arrays.copyOf(trace, 2 * trace.length);
        return true;
    }

    private Outcome giveUp(int bytes) {
        thrashing = bytesSinceClearing + bytes < (long) BYTES_PER_TRANSITION * cache.built();
        bytesSinceClearing = 0;
        cache.clear();
        return Outcome.GAVE_UP;
    }

    /** Finds the last match in the trace, which is the preferred one, and follows its thread back to where it began. */
    private boolean retrace(int[] slots) {
        int entry = traced - 1;
        while (entry >= 0 && cache.transition((int) trace[entry]).match() == null) {
            entry--;
        }
        if (entry < 0) {
            return false;
        }
        Arrays.fill(slots, -1);
        slots[1] = positionOf(entry);
        Origin origin = requireNonNull(cache.transition((int) trace[entry]).match());
        while (true) {
            for (Saves saves = origin.saves(); saves != null; saves = saves.others()) {
                // A group that repeats keeps its last bounds.
                slots[saves.slot()] = Math.max(slots[saves.slot()], positionOf(entry));
            }
            if (origin.thread() == Determinizer.NEW_THREAD) {
                slots[0] = positionOf(entry);
                return true;
            }
            origin = cache.transition((int) trace[--entry]).origins().get(origin.thread());
        }
    }

    private int positionOf(int entry) {
        return (int) (trace[entry] >>> Integer.SIZE);
    }
}
