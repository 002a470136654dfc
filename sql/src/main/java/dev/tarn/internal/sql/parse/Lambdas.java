package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.text.Tokens;
import java.util.Set;

/** Finds the lambdas among the arguments of a call, and words each as {@code OWN_LAMBDA x, y : body}. */
final class Lambdas {
    /** As the second argument of these, {@code x -> …} is a lambda. Anywhere else the arrow reads JSON. */
    private static final Set<String> TAKERS = Keywords.words("""
            ALL_MATCH ANY_MATCH APPLY ARRAY_APPLY ARRAY_FILTER ARRAY_REDUCE ARRAY_TRANSFORM FILTER LIST_APPLY
            LIST_FILTER LIST_REDUCE LIST_TRANSFORM MAP_FILTER REDUCE TRANSFORM TRANSFORM_KEYS TRANSFORM_VALUES
            """);

    private Lambdas() {}

    static void reword(Draft draft, int opener) {
        Tokens tokens = draft.tokens();
        if (!tokens.is(opener, '(') || !draft.keywords().isName(opener - 1)) {
            return;
        }
        // In list.f(…), the list is the first argument.
        int argument = tokens.is(opener - 2, '.') ? 1 : 0;
        for (int i = opener + 1;
                i < draft.nesting().closer(opener);
                i = draft.nesting().next(i)) {
            if (tokens.is(i, ',')) {
                argument++;
            } else if (i == opener + 1 || tokens.is(i - 1, ',')) {
                rewordArgument(draft, i, argument == 1 && TAKERS.contains(tokens.word(opener - 1)));
            }
        }
    }

    private static void rewordArgument(Draft draft, int start, boolean expected) {
        Tokens tokens = draft.tokens();
        Edits edits = draft.edits();
        if (tokens.is(start, "LAMBDA") && draft.keywords().isName(start + 1)) {
            int end = endOfNames(draft, start + 1);
            if (tokens.is(end, ':') && !tokens.isPair(end, ':', ':')) {
                edits.replace(start, "OWN_LAMBDA");
            }
        } else if (tokens.is(start, '(') && draft.keywords().isName(start + 1)) {
            int end = endOfNames(draft, start + 1);
            if (tokens.is(end, ')') && (expected || end > start + 2) && replaceArrow(draft, end + 1)) {
                edits.replace(start, "OWN_LAMBDA");
                edits.drop(end);
            }
        } else if (expected && draft.keywords().isName(start) && replaceArrow(draft, start + 1)) {
            edits.prepend(start, "OWN_LAMBDA");
        }
    }

    private static int endOfNames(Draft draft, int first) {
        int end = first + 1;
        while (draft.tokens().is(end, ',') && draft.keywords().isName(end + 1)) {
            end += 2;
        }
        return end;
    }

    private static boolean replaceArrow(Draft draft, int index) {
        if (!draft.tokens().isPair(index, '-', '>') || draft.tokens().isPair(index + 1, '>', '>')) {
            return false;
        }
        draft.edits().replace(index, ":");
        draft.edits().drop(index + 1);
        return true;
    }
}
