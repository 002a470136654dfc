package dev.tarn.internal.vector.function.regex;

import dev.tarn.internal.vector.function.regex.Instruction.Assert;
import dev.tarn.internal.vector.function.regex.Instruction.Consume;
import dev.tarn.internal.vector.function.regex.Instruction.Save;
import dev.tarn.internal.vector.function.regex.Instruction.Split;
import dev.tarn.internal.vector.function.regex.Instruction.Stop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out one transition of a DFA, by taking one step of the NFA's threads in their order of preference. */
final class Determinizer {
    /** Stands for the thread that begins a match at the current position. */
    static final int NEW_THREAD = -1;

    /** What assertions can know of a neighbouring character. */
    enum Neighbour {
        NONE,
        NEWLINE,
        WORD,
        OTHER;

        static Neighbour of(int codePoint) {
            if (codePoint < 0) {
                return NONE;
            }
            return codePoint == '\n' ? NEWLINE : Alphabet.WORD.accepts(codePoint) ? WORD : OTHER;
        }
    }

    /**
     * A state of the DFA.
     *
     * @param threads the instruction that each thread has come to, the most preferred first
     * @param searching whether a match may still begin
     */
    record State(List<Integer> threads, Neighbour before, boolean searching) {
        boolean isDead() {
            return threads.isEmpty() && !searching;
        }
    }

    /** The slots that a thread sets in one step. */
    record Saves(int slot, @Nullable Saves others) {}

    /** Which thread of the state before a thread comes from. */
    record Origin(int thread, @Nullable Saves saves) {}

    /**
     * What happens on a character.
     *
     * @param origins one for each thread of the target
     * @param match the thread that matches just before the character
     * @param asserted whether an assertion had a say
     * @param weight about how many small objects this holds
     */
    record Transition(
            State target, List<Origin> origins, @Nullable Origin match, boolean asserted, int weight) {
        /** Returns whether each thread keeps its place and sets no slot. */
        boolean keepsThreads() {
            for (int i = 0; i < origins.size(); i++) {
                if (origins.get(i).thread() != i || origins.get(i).saves() != null) {
                    return false;
                }
            }
            return true;
        }
    }

    private record Visit(int instruction, Origin origin) {}

    private final Program program;
    private final Goal goal;
    private final int conditions;
    private final boolean anchored;

    Determinizer(Program program, Goal goal) {
        this.program = program;
        this.goal = goal;
        this.conditions = program.conditions();
        this.anchored = goal == Goal.WHOLE || program.isAnchored();
    }

    /** Returns the state in which a search begins. */
    State start(Neighbour before) {
        return new State(List.of(), relevant(before), !anchored || before == Neighbour.NONE);
    }

    /** The code point is -1 at the end of the text. */
    Transition step(State state, int codePoint) {
        Neighbour after = Neighbour.of(codePoint);
        int holding = holding(state.before(), after);
        Deque<Visit> pending = visits(state);
        BitSet seen = new BitSet();
        BitSet taken = new BitSet();
        List<Integer> threads = new ArrayList<>();
        List<Origin> origins = new ArrayList<>();
        Origin match = null;
        boolean asserted = false;
        int saves = 0;
        // A match ends the threads that are less preferred.
        while (!pending.isEmpty() && match == null) {
            Visit visit = pending.pop();
            if (seen.get(visit.instruction())) {
                continue;
            }
            seen.set(visit.instruction());
            Origin origin = visit.origin();
            Instruction instruction = program.at(visit.instruction());
            if (instruction instanceof Consume consume) {
                if (consume.accepts(codePoint) && !taken.get(consume.next())) {
                    taken.set(consume.next());
                    threads.add(consume.next());
                    origins.add(origin);
                }
            } else if (instruction instanceof Split split) {
                pending.push(new Visit(split.second(), origin));
                pending.push(new Visit(split.first(), origin));
            } else if (instruction instanceof Save save) {
                saves++;
                pending.push(
                        new Visit(save.next(), new Origin(origin.thread(), new Saves(save.slot(), origin.saves()))));
            } else if (instruction instanceof Assert check) {
                asserted |= check.conditions() != 0;
                if ((check.conditions() & ~holding) == 0) {
                    pending.push(new Visit(check.next(), origin));
                }
            } else if (instruction == Stop.MATCH && (goal != Goal.WHOLE || after == Neighbour.NONE)) {
                match = origin;
            }
        }
        if (goal != Goal.GROUPS) {
            // Preference is of no account, and without it there are fewer states.
            threads.sort(null);
        }
        boolean searching = state.searching() && match == null && !anchored && after != Neighbour.NONE;
        State target = new State(threads, relevant(after), searching);
        return new Transition(target, origins, match, asserted, 2 * threads.size() + saves);
    }

    private Deque<Visit> visits(State state) {
        Deque<Visit> visits = new ArrayDeque<>();
        for (int i = 0; i < state.threads().size(); i++) {
            visits.add(new Visit(state.threads().get(i), new Origin(i, null)));
        }
        if (state.searching()) {
            visits.add(new Visit(program.start(), new Origin(NEW_THREAD, null)));
        }
        return visits;
    }

    /** Forgets what no assertion asks about, which would only multiply the states. */
    private Neighbour relevant(Neighbour before) {
        int askedBy = switch (before) {
            case NONE -> Assert.BEGIN_TEXT | Assert.BEGIN_LINE;
            case NEWLINE -> Assert.BEGIN_LINE;
            case WORD -> Assert.WORD_BOUNDARY | Assert.NO_WORD_BOUNDARY;
            case OTHER -> 0;
        };
        return (conditions & askedBy) == 0 ? Neighbour.OTHER : before;
    }

    private static int holding(Neighbour before, Neighbour after) {
        return (before == Neighbour.NONE ? Assert.BEGIN_TEXT | Assert.BEGIN_LINE : 0)
                | (before == Neighbour.NEWLINE ? Assert.BEGIN_LINE : 0)
                | (after == Neighbour.NONE ? Assert.END_TEXT | Assert.END_LINE : 0)
                | (after == Neighbour.NEWLINE ? Assert.END_LINE : 0)
                | ((before == Neighbour.WORD) == (after == Neighbour.WORD)
                        ? Assert.NO_WORD_BOUNDARY
                        : Assert.WORD_BOUNDARY);
    }
}
