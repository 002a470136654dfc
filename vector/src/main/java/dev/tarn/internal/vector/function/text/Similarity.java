package dev.tarn.internal.vector.function.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.util.Arrays;

/** Measures how alike the first two arguments are, byte by byte. For one thread. */
public final class Similarity {
    /** These methods take quadratic time, in which a statement cannot be cancelled. */
    private static final int LONGEST_TEXT = 10_000;

    private static final int FAR = 4 * LONGEST_TEXT;
    private static final double WINKLER_THRESHOLD = 0.7;
    private static final int WINKLER_PREFIX = 4;

    private final int[] ofByte = new int[256];
    private byte[] a = {};
    private byte[] b = {};
    private int aLength;
    private int bLength;
    private int[] row = {};
    private int[] rowAbove = {};
    private int[] beforeMatch = {};

    public static long hamming(ArgumentRow in) {
        if (in.length(0) != in.length(1)) {
            throw new TarnException(ErrorKind.INVALID_DATA, "hamming takes two texts of as many bytes");
        }
        long different = 0;
        for (int i = 0; i < in.length(0); i++) {
            different += in.data(0).byteAt(in.start(0) + i) == in.data(1).byteAt(in.start(1) + i) ? 0 : 1;
        }
        return different;
    }

    public double jaccard(ArgumentRow in) {
        if (in.length(0) == 0 || in.length(1) == 0) {
            throw new TarnException(ErrorKind.INVALID_DATA, "jaccard takes no empty text");
        }
        Arrays.fill(ofByte, 0);
        int both = 0;
        int either = 0;
        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < in.length(side); i++) {
                int c = in.data(side).byteAt(in.start(side) + i) & 0xFF;
                either += ofByte[c] == 0 ? 1 : 0;
                both += side == 1 && ofByte[c] == 1 ? 1 : 0;
                ofByte[c] |= 1 << side;
            }
        }
        return (double) both / either;
    }

    public long levenshtein(ArgumentRow in) {
        load(in);
        for (int j = 0; j <= bLength; j++) {
            row[j] = j;
        }
        for (int i = 0; i < aLength; i++) {
            int diagonal = row[0];
            row[0] = i + 1;
            for (int j = 0; j < bLength; j++) {
                int replaced = diagonal + (a[i] == b[j] ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, Math.min(diagonal, row[j]) + 1);
            }
        }
        return row[bLength];
    }

    /**
     * Keeps three rows, after Zhao and Sahni: a swap pays only if its two bytes are neighbours in one of the texts. The
     * distance to the first j bytes of b lies at j + 1.
     */
    public long damerauLevenshtein(ArgumentRow in) {
        load(in);
        Arrays.fill(ofByte, -1);
        for (int at = 0; at < bLength + 2; at++) {
            row[at] = at == 0 ? FAR : at - 1;
            rowAbove[at] = FAR;
            beforeMatch[at] = FAR;
        }
        for (int i = 1; i <= aLength; i++) {
            int[] twoAbove = rowAbove;
            rowAbove = row;
            row = twoAbove;
            int lastColumn = -1;
            int atLastColumn = FAR;
            int overwritten = row[1];
            row[1] = i;
            for (int j = 1; j <= bLength; j++) {
                boolean same = a[i - 1] == b[j - 1];
                int best = Math.min(rowAbove[j] + (same ? 0 : 1), Math.min(row[j], rowAbove[j + 1]) + 1);
                int lastRow = ofByte[b[j - 1] & 0xFF];
                if (same) {
                    lastColumn = j;
                    atLastColumn = overwritten;
                    beforeMatch[j + 1] = rowAbove[j - 1];
                } else if (j - lastColumn == 1) {
                    best = Math.min(best, beforeMatch[j + 1] + i - lastRow);
                } else if (i - lastRow == 1) {
                    best = Math.min(best, atLastColumn + j - lastColumn);
                }
                overwritten = row[j + 1];
                row[j + 1] = best;
            }
            ofByte[a[i - 1] & 0xFF] = i;
        }
        return row[bLength + 1];
    }

    public double jaro(ArgumentRow in) {
        load(in);
        // Marks the bytes of b that have a partner, and lists those partners in their order.
        int[] taken = row;
        int[] partners = rowAbove;
        Arrays.fill(taken, 0, bLength, 0);
        int reach = Math.max(0, Math.max(aLength, bLength) / 2 - 1);
        int matches = 0;
        for (int i = 0; i < aLength; i++) {
            for (int j = Math.max(0, i - reach); j < Math.min(bLength, i + reach + 1); j++) {
                if (taken[j] == 0 && a[i] == b[j]) {
                    taken[j] = 1;
                    partners[matches++] = a[i];
                    break;
                }
            }
        }
        int misplaced = 0;
        for (int j = 0, next = 0; j < bLength; j++) {
            misplaced += taken[j] == 1 && partners[next++] != b[j] ? 1 : 0;
        }
        int swaps = misplaced / 2;
        double count = matches;
        return matches == 0 ? 0 : (count / aLength + count / bLength + (count - swaps) / count) / 3;
    }

    public double jaroWinkler(ArgumentRow in) {
        double jaro = jaro(in);
        int prefix = 0;
        while (prefix < Math.min(WINKLER_PREFIX, Math.min(aLength, bLength)) && a[prefix] == b[prefix]) {
            prefix++;
        }
        return jaro > WINKLER_THRESHOLD ? jaro + prefix * 0.1 * (1 - jaro) : jaro;
    }

    private void load(ArgumentRow in) {
        aLength = in.length(0);
        bLength = in.length(1);
        int longer = Math.max(aLength, bLength);
        if (longer > LONGEST_TEXT) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "Texts whose likeness is measured may have at most %d bytes, but one has %d"
                            .formatted(LONGEST_TEXT, longer));
        }
        if (row.length < longer + 2) {
            int size = 2 * longer + 2;
            a = new byte[size];
            b = new byte[size];
            row = new int[size];
            rowAbove = new int[size];
            beforeMatch = new int[size];
        }
        in.data(0).read(in.start(0), a, 0, aLength);
        in.data(1).read(in.start(1), b, 0, bLength);
    }
}
