package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.text.Tokens;
import java.util.Set;

/** Words the short forms that may stand in any clause: {@code x IN [1, 2]}, a comma that ends a list, and a star with changes. */
final class Shorthands {
    private static final Set<String> BEFORE_LIST = Keywords.words("IN EXCLUDE EXCEPT RENAME");
    private static final Set<String> STAR_CHANGES = Keywords.words("EXCLUDE REPLACE RENAME");
    private static final Set<String> OVERLAY_WORDS = Keywords.words("PLACING FROM FOR");
    private static final Set<String> PATTERN_WORDS = Keywords.words("LIKE ILIKE SIMILAR");
    private static final Set<String> BEFORE_ITEM = Keywords.words("SELECT DISTINCT ALL ON");

    private Shorthands() {}

    static void reword(Draft draft, int opener) {
        Tokens tokens = draft.tokens();
        int closer = draft.nesting().closer(opener);
        boolean list = tokens.is(opener, '[')
                || tokens.is(opener, '{')
                || BEFORE_LIST.contains(tokens.word(opener - 1))
                || (tokens.is(opener - 1, "REPLACE") && tokens.is(closer - 3, "AS"))
                || (tokens.is(0, "CREATE") && tokens.is(opener - 2, "TABLE"));
        if (list && tokens.is(closer - 1, ',') && closer - 1 > opener + 1) {
            draft.edits().drop(closer - 1);
        }
        if (tokens.is(opener - 1, "FILTER") && tokens.is(opener - 2, ')') && isCondition(draft, opener)) {
            draft.edits().replace(opener - 1, "FILTER");
            draft.edits().append(opener, "WHERE");
        }
        // In these, IN is no operator.
        boolean operators = !tokens.is(0, "SHOW") && !tokens.is(opener - 1, "POSITION");
        boolean afterFor = false;
        for (int i = opener + 1; i < closer; i = draft.nesting().next(i)) {
            if (tokens.is(opener - 1, "OVERLAY") && partsOverlay(draft, i)) {
                draft.edits().replace(i, ",");
            } else if (tokens.is(opener - 1, "SUBSTRING") && tokens.is(i, "FOR") && lacksFrom(draft, opener)) {
                draft.edits().replace(i, "FROM", "1", "FOR");
            } else if (tokens.is(i, '*')) {
                rewordStar(draft, i);
            } else if (tokens.is(i, "FOR")) {
                afterFor = tokens.is(i + 2, "IN") || tokens.is(i + 2, ',');
            } else if (tokens.is(i, "IN")) {
                if (operators && !afterFor && !tokens.is(i - 1, '.')) {
                    rewordIn(draft, i);
                }
                afterFor = false;
            }
        }
    }

    /** Returns whether a word stands between two arguments of {@code overlay(a PLACING b FROM 2 FOR 3)}. */
    private static boolean partsOverlay(Draft draft, int index) {
        return OVERLAY_WORDS.contains(draft.tokens().word(index))
                && draft.keywords().endsOperand(index - 1);
    }

    private static boolean lacksFrom(Draft draft, int opener) {
        return draft.nesting()
                .inside(opener)
                .noneMatch(i -> draft.tokens().is(i, "FROM") || draft.tokens().is(i, ','));
    }

    /** FILTER may do without WHERE, but in {@code (SELECT 1) filter (a)} it is an alias. */
    private static boolean isCondition(Draft draft, int opener) {
        Tokens tokens = draft.tokens();
        return tokens.is(opener, '(')
                && !tokens.is(opener + 1, "WHERE")
                && draft.nesting().closer(opener) > opener + 2
                && draft.nesting().inside(opener).noneMatch(i -> tokens.is(i, ','));
    }

    private static void rewordIn(Draft draft, int in) {
        Tokens tokens = draft.tokens();
        if (!tokens.is(in + 1, '[') && !draft.keywords().isName(in + 1)) {
            return;
        }
        boolean negated = tokens.is(in - 1, "NOT");
        if (negated) {
            draft.edits().drop(in - 1);
        }
        draft.edits().replace(in, (negated ? "NOT " : "") + Operators.Infix.IN_LIST);
    }

    /** In {@code n * replace(…)} the star multiplies. */
    private static void rewordStar(Draft draft, int star) {
        Tokens tokens = draft.tokens();
        if (tokens.is(star - 1, '.')
                && (tokens.is(star - 2, ')') || tokens.is(star - 2, ']') || tokens.is(star - 2, '}'))) {
            draft.edits().replace(star, Operators.MEMBERS);
            return;
        }
        int start = star;
        while (tokens.is(start - 1, '.') && draft.keywords().isName(start - 2)) {
            start -= 2;
        }
        boolean startsItem = start < star
                || BEFORE_ITEM.contains(tokens.word(start - 1))
                || tokens.is(start - 1, ',')
                || tokens.is(start - 1, '(');
        if (startsItem && changesStar(draft, star + 1)) {
            draft.edits().prepend(start, "OWN_STAR");
        }
    }

    /** Returns whether EXCLUDE or one of its like, or a pattern for names, begins at an index. */
    static boolean changesStar(Draft draft, int index) {
        Tokens tokens = draft.tokens();
        if (PATTERN_WORDS.contains(tokens.word(tokens.is(index, "NOT") ? index + 1 : index))) {
            return true;
        }
        return tokens.is(index + 1, '(')
                ? STAR_CHANGES.contains(tokens.word(index)) || tokens.is(index, "EXCEPT")
                : STAR_CHANGES.contains(tokens.word(index)) && draft.keywords().startsOperand(index + 1);
    }
}
