package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;

/** Tells slices and list comprehensions from the subscripts and arrays that begin as they do. */
final class Brackets {
    private Brackets() {}

    static void reword(Draft draft, int opener) {
        Tokens tokens = draft.tokens();
        if (!tokens.is(opener, '[')) {
            return;
        }
        if (draft.keywords().endsOperand(opener - 1)) {
            draft.nesting().inside(opener).filter(i -> partsBounds(tokens, i)).forEach(colon -> {
                draft.edits().replace(opener, "OWN_SLICE");
                draft.edits().replace(colon, ":");
                // DuckDB writes a missing end before a step as a dash: [1:-:2].
                if (tokens.is(colon + 1, '-') && tokens.is(colon + 2, ':')) {
                    draft.edits().drop(colon + 1);
                }
            });
        } else if (draft.nesting()
                .inside(opener)
                .anyMatch(i -> tokens.is(i, "FOR")
                        && draft.keywords().isName(i + 1)
                        && (tokens.is(i + 2, "IN") || tokens.is(i + 2, ',')))) {
            draft.edits().replace(opener, "OWN_COMPREHENSION");
        }
    }

    /** Two colons before a word are a cast. */
    private static boolean partsBounds(Tokens tokens, int index) {
        int first = tokens.isPair(index - 1, ':', ':') ? index - 1 : index;
        return tokens.is(index, ':') && !(tokens.isPair(first, ':', ':') && tokens.is(first + 2, Token.Kind.WORD));
    }
}
