package dev.tarn.internal.vector.function.regex;

import dev.tarn.internal.vector.function.regex.Determinizer.Neighbour;
import dev.tarn.internal.vector.function.regex.Determinizer.State;
import dev.tarn.internal.vector.function.regex.Determinizer.Transition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The part of a DFA that has been needed so far, in at most about 2 MB.
 *
 * <p>A state is known by where its row begins in the table, which is an even number. The cell at {@code state + symbol}
 * holds the next state, plus one if the transition has to be traced, or else a negative code.
 */
final class StateCache {
    static final int UNKNOWN = -1;
    /** The search is over, with no match here. */
    static final int DEAD = -2;
    /** The search is over, with a match just before this character. It is odd, so it is traced. */
    static final int MATCHED = -3;
    /** There is no room for the transition. */
    static final int FULL = -4;

    private static final int MOST_CELLS = 100_000;
    /** In objects of some 24 bytes. */
    private static final int MOST_WEIGHT = 50_000;

    private static final int OVERHEAD = 6;

    private final Determinizer determinizer;
    private final Alphabet alphabet;
    private final boolean traces;
    private final int width;
    private final Map<State, Integer> rows = new HashMap<>();
    private final List<State> states = new ArrayList<>();
    /** The state that a search begins in at the start of the text, and then after each byte. */
    private final int[] starts = new int[1 + 256];

    private int[] table = {};
    private Transition[] transitions = {};
    private int weight;
    private int built;
    private int firstBusyState;

    StateCache(Program program, Alphabet alphabet, Goal goal) {
        this.determinizer = new Determinizer(program, goal);
        this.alphabet = alphabet;
        this.traces = goal == Goal.GROUPS;
        this.width = (alphabet.size() + 1) & ~1;
        clear();
    }

    /** Returns the table, which holds until the next transition is added. */
    int[] table() {
        return table;
    }

    /** Returns the state in which to begin after a byte from 0 to 255, or after -1 at the start of the text. */
    int start(int previousByte) {
        return starts[previousByte + 1];
    }

    /** Returns whether a state has no thread, so that nothing before it bears on a match that is yet to come. */
    boolean isIdle(int cell) {
        return cell < firstBusyState;
    }

    /** Returns the transition of a cell that is to be traced or has matched. */
    Transition transition(int cell) {
        return transitions[cell];
    }

    /** Returns how many transitions were worked out since the cache was cleared. */
    int built() {
        return built;
    }

    /** Returns what a cell holds, and fills it first if need be. */
    int next(int state, int symbol) {
        int known = table[state + symbol];
        return known == UNKNOWN ? fill(state, symbol) : known;
    }

    void clear() {
        rows.clear();
        states.clear();
        Arrays.fill(transitions, null);
        weight = 0;
        built = 0;
        Map<Neighbour, Integer> known = new EnumMap<>(Neighbour.class);
        Function<Neighbour, Integer> startRow = before -> rowOf(determinizer.start(before));
        Arrays.setAll(starts, i -> known.computeIfAbsent(Neighbour.of(i - 1), startRow));
        firstBusyState = states.size() * width;
    }

    private int fill(int state, int symbol) {
        if (weight > MOST_WEIGHT || (states.size() + 1) * width > MOST_CELLS) {
            return FULL;
        }
        built++;
        Transition transition = determinizer.step(states.get(state / width), alphabet.example(symbol));
        boolean matches = transition.match() != null;
        int next;
        if (transition.target().isDead() || (matches && !traces)) {
            next = matches ? MATCHED : DEAD;
        } else {
            next = rowOf(transition.target());
            // A state that matches whatever follows will do so again when it is left, so its loops need no trace.
            boolean superseded = next == state && !transition.asserted();
            next += traces && (!transition.keepsThreads() || (matches && !superseded)) ? 1 : 0;
        }
        if (traces && (next == MATCHED || (next > 0 && next % 2 == 1))) {
            transitions[state + symbol] = transition;
            weight += OVERHEAD + transition.weight();
        }
        table[state + symbol] = next;
        return next;
    }

    private int rowOf(State state) {
        Integer known = rows.get(state);
        if (known != null) {
            return known;
        }
        int row = states.size() * width;
        if (row + width > table.length) {
            table = Arrays.copyOf(table, Math.max(row + width, Math.min(MOST_CELLS, 4 * (row + width))));
            transitions = Arrays.copyOf(transitions, traces ? table.length : 0);
        }
        Arrays.fill(table, row, row + width, UNKNOWN);
        table[row + Alphabet.CONTINUATION] = row;
        rows.put(state, row);
        states.add(state);
        weight += OVERHEAD + state.threads().size();
        return row;
    }
}
