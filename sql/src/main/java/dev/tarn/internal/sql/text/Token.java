package dev.tarn.internal.sql.text;

/**
 * A word, literal or symbol.
 *
 * @param start the offset of its first character in the text
 * @param end the offset just past its last
 */
public record Token(Kind kind, String sql, int start, int end) {
    /** The kinds of token. */
    public enum Kind {
        /** A keyword or a bare name. */
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        /** Any other single character, or a whole hint that must not pass for a comment. */
        SYMBOL,
        /** A quote or comment that is still open at the end of the text. */
        UNFINISHED
    }

    /** Returns it as it was written, but a number without underscores. */
    public String text() {
        String text = sql.substring(start, end);
        return kind == Kind.NUMBER ? text.replace("_", "") : text;
    }

    public boolean is(char symbol) {
        return kind == Kind.SYMBOL && sql.charAt(start) == symbol;
    }

    public boolean is(String word) {
        return kind == Kind.WORD
                && end - start == word.length()
                && sql.regionMatches(true, start, word, 0, word.length());
    }

    /** Returns what stands between the quotes of a string or a quoted name. */
    public String unquoted() {
        String quote = sql.substring(start, start + 1);
        if (quote.equals("$")) {
            int tag = sql.indexOf('$', start + 1) + 1 - start;
            return sql.substring(start + tag, end - tag);
        } else if (quote.equalsIgnoreCase("E")) {
            return Escapes.decode(sql.substring(start + 2, end - 1));
        }
        return sql.substring(start + 1, end - 1).replace(quote + quote, quote);
    }

    @Override
    public String toString() {
        return text();
    }
}
