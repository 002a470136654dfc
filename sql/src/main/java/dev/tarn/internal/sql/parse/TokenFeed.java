package dev.tarn.internal.sql.parse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.grammar.GrammarConstants;
import dev.tarn.internal.sql.grammar.GrammarTokenManager;
import dev.tarn.internal.sql.grammar.SimpleCharStream;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import java.io.Reader;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Gives the grammar our tokens in place of those of its own lexer, so that it and the plan cache see the same. */
final class TokenFeed extends GrammarTokenManager {
    private static final int LONGEST_NUMBER = 1000;
    private static final Map<String, Integer> KINDS = kindsBySpelling();
    private static final Map<String, String> PAIRS = Map.of(
            "<=",
            "<=",
            ">=",
            ">=",
            "<>",
            "<>",
            "!=",
            "<>",
            "==",
            "=",
            "=>",
            "=>",
            ":=",
            "=>",
            "||",
            "OWN_CONCAT",
            "::",
            "OWN_DOUBLE_COLON",
            "//",
            "OWN_INTEGER_DIVIDE");

    private final Tokens tokens;
    private final Keywords keywords;
    private int next;

    TokenFeed(Tokens tokens) {
        super(new SimpleCharStream(Reader.nullReader(), 1, 1, 1));
        this.tokens = tokens;
        this.keywords = new Keywords(tokens);
    }

    private static Map<String, Integer> kindsBySpelling() {
        Map<String, Integer> kinds = new HashMap<>();
        for (int kind = 0; kind < GrammarConstants.tokenImage.length; kind++) {
            String image = GrammarConstants.tokenImage[kind];
            if (image.startsWith("\"")) {
                kinds.putIfAbsent(image.substring(1, image.length() - 1), kind);
            }
        }
        return Map.copyOf(kinds);
    }

    @Override
    public dev.tarn.internal.sql.grammar.Token getNextToken() {
        if (next == tokens.size()) {
            int end = next == 0 ? 0 : tokens.get(next - 1).end();
            return make(EOF, end, end);
        }
        Token token = tokens.get(next++);
        Token adjacent = next < tokens.size() && !tokens.followsGap(next) ? tokens.get(next) : null;
        if (adjacent != null && token.kind() == Token.Kind.SYMBOL && adjacent.kind() == Token.Kind.SYMBOL) {
            String pair = PAIRS.get(token.text() + adjacent.text());
            if (pair != null) {
                next++;
                return make(KINDS.getOrDefault(pair, BEL), token.start(), adjacent.end());
            }
        }
        if (adjacent != null && token.is("X") && adjacent.kind() == Token.Kind.STRING) {
            next++;
            return make(BINARY_STRING_LITERAL, token.start(), adjacent.end());
        }
        if (adjacent != null
                && token.kind() == Token.Kind.NUMBER
                && adjacent.kind() == Token.Kind.WORD
                && !Keywords.isReserved(adjacent)) {
            // Otherwise 0x1F and 1_000 would be read as a number with an alias.
            throw new SqlError(
                    ErrorKind.SYNTAX, token.start(), "A number runs into a word. If it is a name, quote it.");
        }
        return make(kind(token), token.start(), token.end());
    }

    private int kind(Token token) {
        return switch (token.kind()) {
            case WORD -> KINDS.getOrDefault(Objects.requireNonNullElse(keywords.at(next - 1), ""), IDENTIFIER);
            case QUOTED_NAME -> quotedName(token);
            case STRING -> QUOTED_STRING;
            case NUMBER -> number(token);
            case SYMBOL -> KINDS.getOrDefault(token.text(), BEL);
            case UNFINISHED ->
                throw new SqlError(
                        ErrorKind.SYNTAX,
                        token.start(),
                        tokens.sql().charAt(token.start()) == '/'
                                ? "This comment is never closed."
                                : "This quote is never closed.");
        };
    }

    private int quotedName(Token token) {
        if (token.end() - token.start() == 2) {
            throw new SqlError(ErrorKind.SYNTAX, token.start(), "A name cannot be empty. Text goes in single quotes.");
        }
        return tokens.sql().charAt(token.start()) == '"' ? QUOTED_IDENTIFIER : BACK_QUOTED_IDENTIFIER;
    }

    private static int number(Token token) {
        String text = token.text().toLowerCase(Locale.ROOT);
        if (text.length() > LONGEST_NUMBER
                || !Double.isFinite(Double.parseDouble(text))
                || text.matches(".*e[-+]?\\d{5,}")) {
            throw new SqlError(ErrorKind.OUT_OF_RANGE, token.start(), "This number is out of range.");
        }
        return text.contains("e")
                ? APPROX_NUMERIC_LITERAL
                : text.contains(".") ? DECIMAL_NUMERIC_LITERAL : UNSIGNED_INTEGER_LITERAL;
    }

    private dev.tarn.internal.sql.grammar.Token make(int kind, int start, int end) {
        var token = dev.tarn.internal.sql.grammar.Token.newToken(kind);
        token.kind = kind;
        token.image = tokens.sql().substring(start, end);
        token.beginLine = 1;
        token.endLine = 1;
        token.beginColumn = start + 1;
        token.endColumn = Math.max(end, start + 1);
        return token;
    }
}
