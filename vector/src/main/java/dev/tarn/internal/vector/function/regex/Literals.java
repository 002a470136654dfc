package dev.tarn.internal.vector.function.regex;

import dev.tarn.internal.vector.function.regex.Instruction.Consume;
import dev.tarn.internal.vector.function.regex.Instruction.Stop;
import dev.tarn.internal.vector.function.text.Needle;
import dev.tarn.internal.vector.function.text.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * A few literals, one of which every match holds. For {@code (refused|Timeout).*host-1[0-9]+}, each match begins with
 * {@code refused} or {@code Timeout}, and holds {@code host-1}.
 */
record Literals(List<Literal> choices) {
    static final Literals NONE = new Literals(List.of());

    private static final int MOST_CHOICES = 4;
    private static final int LONGEST = 12;
    private static final int MOST_STARTS = 64;
    /** A literal of this many bytes is taken to be as rare as any longer one. */
    private static final int RARE_LENGTH = 6;

    private static final int ENDED = -1;

    /** The case that it may ignore is that of ASCII letters only. */
    record Literal(String text, boolean ignoresCase) {
        Needle needle() {
            return ignoresCase ? Needle.ignoringAsciiCase(text) : Needle.of(text);
        }
    }

    /** A literal so far, and the instruction that follows it. */
    private record Path(Literal literal, int next) {}

    /** Returns the literals with which a match begins. */
    static Literals leading(Program program) {
        return from(program, program.start());
    }

    /** Returns the literals that promise to rule out the most. */
    static Literals required(Program program) {
        Literals best = NONE;
        for (int start : dominators(program)) {
            Literals found = from(program, start);
            // Of equals the later is better, since the leading ones are searched for anyway.
            best = found.worth() > 0 && found.worth() >= best.worth() ? found : best;
        }
        return best;
    }

    /** Long literals are rare, and each costs a pass over the text. */
    private int worth() {
        int shortest = choices.stream()
                .mapToInt(choice -> choice.text().getBytes(StandardCharsets.UTF_8).length)
                .min()
                .orElse(0);
        return LONGEST * (2 * Math.min(shortest, RARE_LENGTH) - choices.size() - (choices.size() > 1 ? 2 : 0))
                + Math.min(shortest, LONGEST - 1);
    }

    /** Spells out the paths from an instruction, a character at a time, for as long as they are few. */
    private static Literals from(Program program, int start) {
        Literals best = NONE;
        List<Path> paths = List.of(new Path(new Literal("", false), start));
        for (int length = 0; length < LONGEST; length++) {
            paths = paths.stream()
                    .flatMap(path -> extend(program, path).stream())
                    .distinct()
                    .toList();
            if (paths.size() > MOST_CHOICES) {
                break;
            }
            Literals found =
                    new Literals(paths.stream().map(Path::literal).distinct().toList());
            best = found.worth() > best.worth() ? found : best;
        }
        return best;
    }

    private static List<Path> extend(Program program, Path path) {
        List<Path> ended = List.of(new Path(path.literal(), ENDED));
        if (path.next() == ENDED) {
            return ended;
        }
        List<Path> longer = new ArrayList<>();
        for (Instruction instruction : program.frontier(path.next(), 0)) {
            if (!(instruction instanceof Consume consume)) {
                return ended;
            }
            int[] bounds = consume.bounds();
            boolean bothCases = isLetterInBothCases(bounds);
            if (!bothCases && !isOneCharacter(bounds)) {
                return ended;
            }
            Literal literal = new Literal(
                    path.literal().text() + Character.toString(bounds[bounds.length - 2]),
                    path.literal().ignoresCase() || bothCases);
            longer.add(new Path(literal, consume.next()));
        }
        return longer;
    }

    /** U+FFFD also matches malformed bytes, and a surrogate has no bytes. */
    private static boolean isOneCharacter(int[] bounds) {
        return bounds.length == 2
                && bounds[1] == bounds[0] + 1
                && bounds[0] != Utf8.REPLACEMENT
                && Character.getType(bounds[0]) != Character.SURROGATE;
    }

    private static boolean isLetterInBothCases(int[] bounds) {
        int upper = bounds.length == 0 ? 0 : bounds[0];
        int lower = Character.toLowerCase(upper);
        return upper >= 'A' && upper <= 'Z' && Arrays.equals(bounds, new int[] {upper, upper + 1, lower, lower + 1});
    }

    /** Returns the first instructions that every match passes: those on one path to it that no detour leads around. */
    private static List<Integer> dominators(Program program) {
        List<Integer> path = pathToMatch(program);
        int[] places = new int[program.size()];
        for (int i = 0; i < path.size(); i++) {
            places[path.get(i)] = i + 1;
        }
        List<Integer> dominators = new ArrayList<>();
        BitSet seen = new BitSet();
        int furthest = 0;
        for (int i = 0; i < path.size() && dominators.size() < MOST_STARTS; i++) {
            if (furthest <= i + 1) {
                dominators.add(path.get(i));
            }
            Deque<Integer> pending = new ArrayDeque<>(program.successors(path.get(i)));
            while (!pending.isEmpty()) {
                int index = pending.pop();
                furthest = Math.max(furthest, places[index]);
                if (places[index] == 0 && !seen.get(index)) {
                    seen.set(index);
                    pending.addAll(program.successors(index));
                }
            }
        }
        return dominators;
    }

    private static List<Integer> pathToMatch(Program program) {
        int[] previous = new int[program.size()];
        Arrays.fill(previous, -1);
        previous[program.start()] = program.start();
        Deque<Integer> pending = new ArrayDeque<>(List.of(program.start()));
        while (!pending.isEmpty() && program.at(pending.element()) != Stop.MATCH) {
            int index = pending.remove();
            for (int next : program.successors(index)) {
                if (previous[next] < 0) {
                    previous[next] = index;
                    pending.add(next);
                }
            }
        }
        Deque<Integer> path = new ArrayDeque<>(pending.stream().limit(1).toList());
        while (!path.isEmpty() && path.element() != program.start()) {
            path.push(previous[path.element()]);
        }
        return List.copyOf(path);
    }
}
