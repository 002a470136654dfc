package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.util.Arrays;

/** Replaces each code point of one text by the one at its place in another, or drops it if there is none. */
public final class Translation {
    private static final int DROPPED = -1;
    private static final int ASCII = 0x80;

    private final int[] sources;
    private final int[] targets;
    private final int[] asciiTargets = new int[ASCII];

    public Translation(String from, String to) {
        int[] given = from.codePoints().toArray();
        int[] replacements = to.codePoints().toArray();
        sources = Arrays.stream(given).sorted().distinct().toArray();
        targets = new int[sources.length];
        // Backwards, since the first place of a code point counts.
        for (int i = given.length - 1; i >= 0; i--) {
            targets[Arrays.binarySearch(sources, given[i])] = i < replacements.length ? replacements[i] : DROPPED;
        }
        Arrays.setAll(asciiTargets, this::lookUp);
    }

    public void apply(ArgumentRow in, TextBuilder out) {
        Buffer data = in.data(0);
        long at = in.start(0);
        long end = at + in.length(0);
        while (at < end) {
            int character = Utf8.read(data, at, end);
            int c = Utf8.codePoint(character);
            int target = c < ASCII ? asciiTargets[c] : lookUp(c);
            if (target != DROPPED) {
                out.appendCodePoint(target);
            }
            at += Utf8.width(character);
        }
    }

    private int lookUp(int codePoint) {
        int index = Arrays.binarySearch(sources, codePoint);
        return index < 0 ? codePoint : targets[index];
    }
}
