package dev.tarn.internal.vector.function.regex;

import dev.tarn.internal.vector.function.regex.Instruction.Assert;
import dev.tarn.internal.vector.function.regex.Instruction.Consume;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers the classes of code points that a program cannot tell apart. These are the symbols of its DFA. For
 * {@code [0-9]+ms} they are the digits, {@code m}, {@code s} and the rest.
 *
 * <p>The first byte of a character nearly always settles its symbol, so the DFA can step by bytes without decoding.
 */
final class Alphabet {
    /** Stands for a continuation byte, which changes nothing. */
    static final int CONTINUATION = 0;
    /** Stands for a first byte that characters of several symbols share. */
    static final int AMBIGUOUS = 1;

    static final int END_OF_TEXT = 2;

    static final Consume WORD = new Consume(new int[] {'0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}, 0);
    private static final int[] NEWLINE = {'\n', '\n' + 1};

    /** Cuts the code points into intervals that no set splits. */
    private final int[] starts;

    private final int[] intervalSymbols;
    private final List<Integer> examples = new ArrayList<>(List.of(-1, -1, -1));
    private final int[] byteSymbols = new int[256];

    Alphabet(Program program) {
        List<int[]> sets = sets(program);
        BitSet cuts = new BitSet();
        cuts.set(0);
        for (int[] set : sets) {
            for (int bound : set) {
                cuts.set(bound > Character.MAX_CODE_POINT ? 0 : bound);
            }
        }
        starts = cuts.stream().toArray();
        intervalSymbols = new int[starts.length];
        number(refine(sets));
        for (int b = 0; b < 0x80; b++) {
            byteSymbols[b] = symbolOf(b);
        }
        for (int b = 0xC2; b <= 0xF4; b++) {
            int first = interval(firstCodePoint(b));
            byteSymbols[b] = first == interval(firstCodePoint(b + 1) - 1) ? intervalSymbols[first] : AMBIGUOUS;
        }
    }

    int size() {
        return examples.size();
    }

    /** Returns the symbol of each byte, for reading only. */
    int[] byteSymbols() {
        return byteSymbols;
    }

    int symbolOf(int codePoint) {
        return intervalSymbols[interval(codePoint)];
    }

    /** Returns one code point of a symbol, or -1 for the end of the text. */
    int example(int symbol) {
        return examples.get(symbol);
    }

    private static List<int[]> sets(Program program) {
        List<int[]> sets = new ArrayList<>();
        for (Instruction instruction : program.instructions()) {
            if (instruction instanceof Consume consume) {
                sets.add(consume.bounds());
            }
        }
        if ((program.conditions() & (Assert.WORD_BOUNDARY | Assert.NO_WORD_BOUNDARY)) != 0) {
            sets.add(WORD.bounds());
        }
        if ((program.conditions() & (Assert.BEGIN_LINE | Assert.END_LINE)) != 0) {
            sets.add(NEWLINE);
        }
        return sets.stream().distinct().toList();
    }

    /** Labels the intervals, alike only if they are in the same sets. Each set gives its members new labels. */
    private int[] refine(List<int[]> sets) {
        int[] labels = new int[starts.length];
        int used = 0;
        for (int[] set : sets) {
            Map<Integer, Integer> renamed = new HashMap<>();
            int base = used;
            for (int i = 0; i < set.length; i += 2) {
                for (int at = interval(set[i]); at < starts.length && starts[at] < set[i + 1]; at++) {
                    labels[at] = renamed.computeIfAbsent(labels[at], old -> base + renamed.size() + 1);
                }
            }
            used += renamed.size();
        }
        return labels;
    }

    private void number(int[] labels) {
        Map<Integer, Integer> symbols = new HashMap<>();
        for (int i = 0; i < labels.length; i++) {
            if (symbols.putIfAbsent(labels[i], examples.size()) == null) {
                examples.add(starts[i]);
            }
            intervalSymbols[i] = symbols.getOrDefault(labels[i], 0);
        }
    }

    private int interval(int codePoint) {
        int found = Arrays.binarySearch(starts, codePoint);
        return found >= 0 ? found : -found - 2;
    }

    private static int firstCodePoint(int leadByte) {
        if (leadByte < 0xE0) {
            return (leadByte & 0x1F) << 6;
        }
        return leadByte < 0xF0 ? Math.max(0x800, (leadByte & 0x0F) << 12) : Math.max(0x10000, (leadByte & 0x07) << 18);
    }
}
