package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Words DuckDB's {@code ASOF LEFT JOIN t ON c} as {@code LEFT JOIN t ON marker OR c}, and puts the marker first in the list of a USING. */
final class AsOfJoins {
    private static final Set<String> KINDS = Set.of(
            "",
            "INNER",
            "LEFT",
            "LEFT OUTER",
            "RIGHT",
            "RIGHT OUTER",
            "FULL",
            "FULL OUTER",
            "SEMI",
            "LEFT SEMI",
            "ANTI",
            "LEFT ANTI");

    private AsOfJoins() {}

    static void reword(Draft draft, int opener) {
        Tokens tokens = draft.tokens();
        int join = -1;
        for (int i = opener + 1;
                i < draft.nesting().closer(opener);
                i = draft.nesting().next(i)) {
            if (tokens.is(i, "ASOF") && followsTable(draft, i)) {
                join = rewordKind(draft, i);
            } else if (join >= 0 && i > join && (tokens.is(i, "ON") || tokens.is(i, "USING") || tokens.is(i, "JOIN"))) {
                if (tokens.is(i, "ON")) {
                    draft.edits().append(i, Operators.ASOF, "OR");
                } else if (tokens.is(i, "USING") && tokens.is(i + 1, '(')) {
                    draft.edits().append(i + 1, Operators.ASOF, ",");
                }
                join = -1;
            }
        }
    }

    private static boolean followsTable(Draft draft, int index) {
        Tokens tokens = draft.tokens();
        return (draft.keywords().endsOperand(index - 1)
                        || tokens.is(index - 1, "TRUE")
                        || tokens.is(index - 1, "FALSE"))
                && !Refusals.isJoinWord(tokens.word(index - 1));
    }

    /** Returns the index of the word JOIN, or -1 if this is no join that we have. */
    private static int rewordKind(Draft draft, int asOf) {
        List<String> words = IntStream.rangeClosed(asOf + 1, asOf + 3)
                .mapToObj(draft.tokens()::word)
                .toList();
        int join = words.indexOf("JOIN");
        if (join < 0 || !KINDS.contains(String.join(" ", words.subList(0, join)))) {
            return -1;
        }
        draft.edits().drop(asOf);
        return asOf + 1 + join;
    }
}
