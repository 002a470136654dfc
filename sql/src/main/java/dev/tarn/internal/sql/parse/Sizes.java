package dev.tarn.internal.sql.parse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.vector.data.failure.Limits;

/** Refuses, before parsing, the statements that would take the grammar too deep or too long. */
final class Sizes {
    /** The grammar takes quadratic time over operators that no comma or parenthesis parts. */
    private static final int MOST_TOKENS_IN_A_CHAIN = 50_000;

    private static final int MOST_SET_OPERATIONS = 10_000;

    private Sizes() {}

    static void check(Tokens tokens) {
        int[] chains = new int[Limits.NESTING_LEVELS + 2];
        int depth = 0;
        int angles = 0;
        int setOperations = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.is('(') || token.is('[') || token.is('{') || token.is("CASE")) {
                chains[++depth] = 0;
            } else if (token.is(')') || token.is(']') || token.is('}') || token.is("END")) {
                depth = Math.max(0, depth - 1);
            } else if (token.is('<') && i > 0 && Keywords.isNestedType(tokens.get(i - 1))) {
                angles++;
            } else if (token.is('>') && angles > 0) {
                angles--;
            } else if (token.is(',') || token.is("WHEN") || token.is("SELECT")) {
                chains[depth] = 0;
            } else if ((token.is("UNION") || token.is("INTERSECT") || token.is("EXCEPT"))
                    && ++setOperations > MOST_SET_OPERATIONS) {
                throw new SqlError(
                        ErrorKind.LIMIT_EXCEEDED, token.start(), "The statement has more than 10,000 set operations.");
            }
            if (depth + angles > Limits.NESTING_LEVELS) {
                throw SqlError.tooDeep(token.start());
            }
            if (++chains[depth] > MOST_TOKENS_IN_A_CHAIN) {
                throw new SqlError(
                        ErrorKind.LIMIT_EXCEEDED,
                        token.start(),
                        "An expression runs on for more than 50,000 words and symbols. Use IN, or put parts of it in parentheses.");
            }
        }
    }
}
