package dev.tarn.internal.sql.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The tokens of one statement, within the limits on its size. */
public record Tokens(String sql, List<Token> list) {
    public static Tokens of(String sql) {
        if (sql.length() > Limits.SQL_BYTES
                || (sql.length() > Limits.SQL_BYTES / 3 && sql.getBytes(UTF_8).length > Limits.SQL_BYTES)) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "The statement is longer than 16 MiB. Split it, or load the data from a file.");
        }
        List<Token> list = new ArrayList<>();
        Lexer lexer = new Lexer(sql);
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            list.add(token);
        }
        return new Tokens(sql, list);
    }

    public int size() {
        return list.size();
    }

    public Token get(int index) {
        return list.get(index);
    }

    /** Returns a token, or null before the first and after the last. */
    public @Nullable Token find(int index) {
        return index >= 0 && index < list.size() ? list.get(index) : null;
    }

    /** Returns whether there is a token at an index, and it is this symbol. */
    public boolean is(int index, char symbol) {
        Token token = find(index);
        return token != null && token.is(symbol);
    }

    public boolean is(int index, String word) {
        Token token = find(index);
        return token != null && token.is(word);
    }

    public boolean is(int index, Token.Kind kind) {
        Token token = find(index);
        return token != null && token.kind() == kind;
    }

    /** Returns whether a symbol of two characters, such as {@code ::}, begins at an index. */
    public boolean isPair(int index, char first, char second) {
        return is(index, first) && is(index + 1, second) && !followsGap(index + 1);
    }

    /** Returns the word at an index in upper case, or "" if there is none. */
    public String word(int index) {
        return is(index, Token.Kind.WORD) ? get(index).text().toUpperCase(Locale.ROOT) : "";
    }

    /** Returns the index of the first token that starts at or after an offset. */
    public int indexAt(int offset) {
        int found = Collections.binarySearch(
                list, new Token(Token.Kind.SYMBOL, sql, offset, offset), Comparator.comparingInt(Token::start));
        return found >= 0 ? found : -found - 1;
    }

    /** Returns whether space or a comment comes between a token and the one before it. */
    public boolean followsGap(int index) {
        return index > 0 && list.get(index - 1).end() < list.get(index).start();
    }

    /** Returns the text between two offsets, with one space for each gap. */
    public String text(int start, int end) {
        StringBuilder text = new StringBuilder();
        for (int i = indexAt(start); i < size() && get(i).end() <= end; i++) {
            text.append(followsGap(i) && !text.isEmpty() ? " " : "").append(sql, get(i).start(), get(i).end());
        }
        return text.toString();
    }
}
