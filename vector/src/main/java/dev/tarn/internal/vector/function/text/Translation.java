package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Replaces each code point of the second argument by the one at its place in the third, or drops it if there is none. */
public final class Translation implements Kernel {
    private static final int DROPPED = -1;
    private static final int UNCHANGED = -2;
    private static final int[] NO_CHANGES =
            IntStream.range(0, 0x80).map(c -> UNCHANGED).toArray();

    private final int[] asciiTargets = NO_CHANGES.clone();

    /** The other code points in rising order, each in the high half of a long, with its place in the low. */
    private long[] sources = new long[8];

    private int sourceCount;
    private int[] targets = new int[8];

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column from = arguments.get(1);
        Column to = arguments.get(2);
        ArgumentRow in = new ArgumentRow(arguments);
        TextBuilder text = new TextBuilder(out);
        for (int row = 0; row < rows; row++) {
            in.moveTo(row);
            if (row == 0 || from.id(row) != from.id(row - 1) || to.id(row) != to.id(row - 1)) {
                prepare(in);
            }
            translate(in, text);
            text.finish();
        }
    }

    private void prepare(ArgumentRow in) {
        System.arraycopy(NO_CHANGES, 0, asciiTargets, 0, asciiTargets.length);
        sourceCount = 0;
        long next = in.start(2);
        long targetsEnd = next + in.length(2);
        long at = in.start(1);
        long end = at + in.length(1);
        while (at < end) {
            int source = Utf8.read(in.data(1), at, end);
            at += Utf8.width(source);
            int target = DROPPED;
            if (next < targetsEnd) {
                int character = Utf8.read(in.data(2), next, targetsEnd);
                next += Utf8.width(character);
                target = Utf8.codePoint(character);
            }
            add(Utf8.codePoint(source), target);
        }
        Arrays.sort(sources, 0, sourceCount);
    }

    /** The first place of a code point counts. */
    private void add(int source, int target) {
        if (source < asciiTargets.length) {
            asciiTargets[source] = asciiTargets[source] == UNCHANGED ? target : asciiTargets[source];
            return;
        }
        if (sourceCount == sources.length) {
            sources = Arrays.copyOf(sources, 2 * sourceCount);
            targets = Arrays.copyOf(targets, 2 * sourceCount);
        }
        sources[sourceCount] = (long) source << Integer.SIZE | sourceCount;
        targets[sourceCount++] = target;
    }

    private void translate(ArgumentRow in, TextBuilder out) {
        Buffer data = in.data(0);
        long at = in.start(0);
        long end = at + in.length(0);
        while (at < end) {
            int character = Utf8.read(data, at, end);
            int c = Utf8.codePoint(character);
            int target = c < asciiTargets.length ? asciiTargets[c] : lookUp(c);
            if (target != DROPPED) {
                out.appendCodePoint(target == UNCHANGED ? c : target);
            }
            at += Utf8.width(character);
        }
    }

    private int lookUp(int codePoint) {
        int found = Arrays.binarySearch(sources, 0, sourceCount, (long) codePoint << Integer.SIZE);
        int first = found < 0 ? ~found : found;
        return first < sourceCount && sources[first] >>> Integer.SIZE == codePoint
                ? targets[(int) sources[first]]
                : UNCHANGED;
    }
}
