package dev.tarn.internal.sql.text;

import org.jspecify.annotations.Nullable;

/** Cuts text into tokens, passing over white space and comments. It knows no keywords and refuses nothing. */
public final class Lexer {
    private final String sql;
    private int position;

    public Lexer(String sql) {
        this.sql = sql;
    }

    /** Returns the next token, or null at the end. */
    public @Nullable Token next() {
        while (position < sql.length()) {
            int start = position;
            if (isSpace(sql.charAt(position))) {
                position++;
            } else if (sql.startsWith("--", position)) {
                while (position < sql.length() && peek(0) != '\n' && peek(0) != '\r') {
                    position++;
                }
            } else if (sql.startsWith("/*", position)) {
                position += 2;
                if (!skipPast("*/")) {
                    return new Token(Token.Kind.UNFINISHED, sql, start, position);
                }
                if (sql.startsWith("/*+", start)
                        && Hints.refusal(sql.substring(start, position)).isPresent()) {
                    return new Token(Token.Kind.SYMBOL, sql, start, position);
                }
            } else {
                Token.Kind kind = scan();
                return new Token(kind, sql, start, position);
            }
        }
        return null;
    }

    private Token.Kind scan() {
        char first = peek(0);
        if (first == '\'' || first == '"' || first == '`') {
            return scanQuoted(first);
        }
        if ((first == 'e' || first == 'E') && peek(1) == '\'') {
            return scanEscaped();
        }
        if (first == '$' && tagLength() > 0) {
            String tag = sql.substring(position, position + tagLength());
            position += tag.length();
            return skipPast(tag) ? Token.Kind.STRING : Token.Kind.UNFINISHED;
        }
        if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            scanNumber();
            return Token.Kind.NUMBER;
        }
        if (!isWordPart(first)) {
            position++;
            return Token.Kind.SYMBOL;
        }
        while (isWordPart(peek(0))) {
            position++;
        }
        return Token.Kind.WORD;
    }

    private Token.Kind scanQuoted(char quote) {
        // A doubled quote reads as one quoted run that follows another.
        while (peek(0) == quote) {
            position++;
            if (!skipPast(String.valueOf(quote))) {
                return Token.Kind.UNFINISHED;
            }
        }
        return quote == '\'' ? Token.Kind.STRING : Token.Kind.QUOTED_NAME;
    }

    private Token.Kind scanEscaped() {
        position += 2;
        while (position < sql.length()) {
            if (peek(0) == '\'' && peek(1) != '\'') {
                position++;
                return Token.Kind.STRING;
            }
            position += peek(0) == '\\' || peek(0) == '\'' ? 2 : 1;
        }
        position = sql.length();
        return Token.Kind.UNFINISHED;
    }

    /** Returns the length of the {@code $$} or {@code $tag$} that begins here, or zero. */
    private int tagLength() {
        int length = 1;
        while (peek(length) != '$' && isWordPart(peek(length))) {
            length++;
        }
        return peek(length) == '$' && !isDigit(peek(1)) ? length + 1 : 0;
    }

    private void scanNumber() {
        skipDigits();
        if (peek(0) == '.') {
            position++;
            skipDigits();
        }
        int marker = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
        if ((peek(0) == 'e' || peek(0) == 'E') && isDigit(peek(marker))) {
            position += marker;
            skipDigits();
        }
    }

    /** An underscore may stand between two digits. */
    private void skipDigits() {
        int start = position;
        while (isDigit(peek(0)) || (peek(0) == '_' && position > start && isDigit(peek(1)))) {
            position++;
        }
    }

    private boolean skipPast(String closing) {
        int found = sql.indexOf(closing, position);
        position = found < 0 ? sql.length() : found + closing.length();
        return found >= 0;
    }

    private char peek(int ahead) {
        return position + ahead < sql.length() ? sql.charAt(position + ahead) : '\0';
    }

    /** Text from a web page has no-break spaces, and files that were joined have byte order marks inside. */
    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWordPart(char c) {
        return c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }
}
