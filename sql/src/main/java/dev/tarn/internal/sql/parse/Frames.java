package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.text.Tokens;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the frame of a window. Its words are keywords there, and names anywhere else. */
final class Frames {
    private static final Set<String> UNITS = Keywords.words("ROWS RANGE GROUPS");
    private static final Set<String> LAST_WORDS = Keywords.words("PRECEDING FOLLOWING ROW GROUP TIES OTHERS");
    private static final Set<String> BEFORE_VALUE = Keywords.words("BY BETWEEN AND");

    private Frames() {}

    static void reword(Draft draft, int opener) {
        Tokens tokens = draft.tokens();
        int closer = draft.nesting().closer(opener);
        if (!(tokens.is(opener - 1, "OVER") || tokens.is(opener - 1, "AS"))
                || !LAST_WORDS.contains(tokens.word(closer - 1))) {
            return;
        }
        draft.nesting().inside(opener).filter(i -> isUnit(draft, i)).max().ifPresent(unit -> {
            boolean groups = tokens.is(unit, "GROUPS");
            draft.edits().replace(unit, groups ? "ROWS" : tokens.word(unit));
            if (groups) {
                // What Operators.countsGroups looks for.
                draft.edits().append(closer - 1, "DISALLOW", "PARTIAL");
            }
            int exclude = tokens.is(closer - 2, "EXCLUDE") ? closer - 2 : closer - 3;
            if (tokens.is(exclude, "EXCLUDE")
                    && !tokens.is(closer - 1, "PRECEDING")
                    && !tokens.is(closer - 1, "FOLLOWING")) {
                IntStream.range(exclude, closer).forEach(i -> draft.edits().replace(i, tokens.word(i)));
            }
        });
    }

    private static boolean isUnit(Draft draft, int index) {
        Tokens tokens = draft.tokens();
        return UNITS.contains(tokens.word(index))
                && !BEFORE_VALUE.contains(tokens.word(index - 1))
                && (tokens.is(index + 1, "BETWEEN")
                        || tokens.is(index + 1, "UNBOUNDED")
                        || tokens.is(index + 1, '(')
                        || draft.keywords().startsOperand(index + 1));
    }
}
