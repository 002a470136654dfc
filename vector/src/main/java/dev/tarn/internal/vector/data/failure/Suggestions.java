package dev.tarn.internal.vector.data.failure;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the name that a misspelling was meant to be. */
public final class Suggestions {
    private static final int LONGEST_NAME = 256;
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[-_./ ]");

    private Suggestions() {}

    /** Returns {@code " Did you mean 'x'?"}, to append to a sentence, or nothing when no candidate is close. */
    public static String didYouMean(String name, Collection<String> candidates) {
        if (name.length() > LONGEST_NAME) {
            return "";
        }
        String typed = name.toLowerCase(Locale.ROOT);
        String best = null;
        int bestDistance = mostSlips(typed) + 1;
        for (String candidate : candidates) {
            String known = candidate.toLowerCase(Locale.ROOT);
            int distance = distance(typed, known);
            if (distance < bestDistance && !hasAnotherWord(typed, known)) {
                best = candidate;
                bestDistance = distance;
            }
        }
        return best == null ? "" : " Did you mean '" + best + "'?";
    }

    private static int mostSlips(String typed) {
        return typed.length() < 7 ? 1 : 2;
    }

    /** Returns whether two names of as many words differ in one by more than a slip, as {@code list_max} and {@code list_min} do. */
    private static boolean hasAnotherWord(String typed, String known) {
        String[] these = BETWEEN_WORDS.split(typed, -1);
        String[] those = BETWEEN_WORDS.split(known, -1);
        return these.length == those.length
                && distance(String.join("", these), String.join("", those)) > 1
                && IntStream.range(0, these.length).anyMatch(i -> distance(these[i], those[i]) > mostSlips(these[i]));
    }

    /** Edit distance in which swapping two neighbours, the commonest slip, counts once. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
