package dev.tarn.internal.sql.parse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.grammar.GrammarConstants;
import dev.tarn.internal.sql.grammar.GrammarTokenManager;
import dev.tarn.internal.sql.grammar.SimpleCharStream;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * Gives the grammar our tokens in place of those of its own lexer, so that it and the plan cache see the same.
 *
 * <p>Where the dialect has a spelling that the grammar's template lacks and cannot be given, the template's own is fed
 * in its place: {@code ARRAY[1]} for {@code [1]}, and {@code f(x) WITHIN GROUP (ORDER BY y)} for {@code f(x ORDER BY y)}. What
 * takes more than a token's neighbours to tell is worked out beforehand, as {@link Edits}.
 */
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
            "::",
            "OWN_DOUBLE_COLON");
    private final Tokens tokens;
    private final Keywords keywords;
    private final Edits edits;
    private final Deque<dev.tarn.internal.sql.grammar.Token> ready = new ArrayDeque<>();
    private final Deque<Level> levels = new ArrayDeque<>(List.of(Level.OTHER));
    private final BitSet fedEarly = new BitSet();

    /** For each parenthesis that was fed before a call, how many {@link #levels} there are within its call's arguments. */
    private final Deque<Integer> openTables = new ArrayDeque<>();

    /** The token that starts the arguments of the latest series in FROM. */
    private int firstBound = -1;

    private int next;
    private int previous = EOF;

    /** How many of the likes of {@code ARRAY<} are open, in which {@code >>} is no shift. */
    private int openTypes;

    /** What has been read since an opening parenthesis. */
    private enum Level {
        ARGUMENTS,
        SELECT_LIST,
        OTHER
    }

    TokenFeed(Tokens tokens) {
        super(new SimpleCharStream(Reader.nullReader(), 1, 1, 1));
        this.tokens = tokens;
        this.keywords = new Keywords(tokens);
        this.edits = Edits.of(tokens, keywords);
        this.next = edits.successor(-1);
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
        while (ready.isEmpty()) {
            if (next == tokens.size()) {
                int end = next == 0 ? 0 : tokens.get(next - 1).end();
                return make(EOF, end, end);
            }
            insert(edits.before(next), next);
            List<String> instead = edits.instead(next);
            if (instead == null) {
                var token = read();
                reword(token);
                track(token.kind);
            } else {
                insert(instead, next++);
            }
            insert(edits.after(next - 1), next - 1);
            next = edits.successor(next - 1);
        }
        return ready.remove();
    }

    private void insert(List<String> spellings, int index) {
        for (String spelling : spellings) {
            int otherwise = Character.isDigit(spelling.charAt(0)) ? UNSIGNED_INTEGER_LITERAL : IDENTIFIER;
            int kind = Operators.Infix.isSpelling(spelling) ? OWN_INFIX : KINDS.getOrDefault(spelling, otherwise);
            var token = make(kind, tokens.get(index).start(), tokens.get(index).end());
            token.image = spelling;
            ready.add(token);
            // Only the parentheses that were written make levels.
            if (kind != LPAREN && kind != RPAREN) {
                track(kind);
            }
            previous = kind;
        }
    }

    private void reword(dev.tarn.internal.sql.grammar.Token token) {
        int kind = token.kind;
        Level level = levels.element();

        if (kind == ORDER && level == Level.ARGUMENTS) {
            feedOrder(token);
        } else if (level == Level.ARGUMENTS && keywords.startsSeparator(next - 1)) {
            if (fedEarly.get(next - 1)) {
                next++;
            } else {
                feed(token, COMMA);
            }
        } else if ((kind == IGNORE || kind == RESPECT) && level == Level.ARGUMENTS && is(next + 1, ')')) {
            feed(token, fedEarly.get(next - 1) ? new int[] {RPAREN} : new int[] {RPAREN, kind, NULLS});
            next += 2;
            levels.pop();
        } else if (level == Level.SELECT_LIST
                && (kind == WHERE || kind == HAVING || kind == QUALIFY || (kind == GROUP && previous != WITHIN))) {
            feed(token, FROM, IDENTIFIER).image = Operators.NO_TABLE;
            feed(token, kind);
        } else if (kind == ALL && previous == BY && !keywords.startsOperand(next)) {
            feed(token, IDENTIFIER).image = Operators.ALL;
        } else if (kind == LBRACKET && (!keywords.endsOperand(next - 2) || keywords.startsDefault(next - 2))) {
            feed(token, ARRAY, LBRACKET);
        } else if (kind == IDENTIFIER && keywords.startsAsOf(next - 1)) {
            feedAsOf(token);
        } else if (kind == OWN_TYPED_LITERAL) {
            feed(token, kind, IDENTIFIER);
            if (keywords.startsTimestampOfNanos(next - 1)) {
                feed(token, LPAREN, UNSIGNED_INTEGER_LITERAL).image = "9";
                feed(token, RPAREN);
            }
        } else if (kind == IDENTIFIER && keywords.isNullTest(next - 1)) {
            feed(token, IS);
            feed(token, token.image.equalsIgnoreCase("ISNULL") ? new int[] {NULL} : new int[] {NOT, NULL});
        } else if (kind == NOT && keywords.isNegatedInfix(next - 1)) {
            feed(token, OWN_INFIX).image = "NOT " + tokens.get(next++).text();
        } else if (kind == LE && is(next, '>') && !tokens.followsGap(next)) {
            feed(token, IS, NOT, DISTINCT, FROM);
            next++;
        } else if (kind == IDENTIFIER
                && is(next, '(')
                && (previous == LATERAL || (tokens.is(next - 1, "JSON_EACH") && startsTable()))) {
            // Only in TABLE(…) does the grammar take LATERAL before a call.
            feed(token, TABLE, LPAREN, IDENTIFIER).image = token.image;
            openTables.push(levels.size() + 1);
        } else if (kind == IDENTIFIER && is(next, '(') && next - 1 == firstBound) {
            // The grammar would take "FROM range(length(" for a table with a column.
            feed(token, LPAREN, IDENTIFIER).image = token.image;
            openTables.push(levels.size() + 1);
        } else if (kind == IDENTIFIER && startsTable() && keywords.startsSeries(next - 1)) {
            firstBound = next + 1;
            ready.add(token);
        } else if (kind == RPAREN && !openTables.isEmpty() && openTables.element() == levels.size()) {
            feed(token, RPAREN, RPAREN);
            openTables.pop();
        } else {
            ready.add(token);
        }
    }

    /**
     * In {@code group_concat(x ORDER BY y SEPARATOR ',')}, the separator is the argument after x. The grammar wants IGNORE NULLS
     * ahead of the order too.
     */
    private void feedOrder(dev.tarn.internal.sql.grammar.Token order) {
        int end = next;
        for (int depth = 0; end < tokens.size() && depth >= 0; end++) {
            if (depth == 0 && keywords.startsSeparator(end)) {
                Token separator = tokens.get(end + 1);
                feed(order, COMMA);
                ready.add(make(QUOTED_STRING, separator.start(), separator.end()));
                ready.getLast().image = inSingleQuotes(separator);
                fedEarly.set(end);
            }
            depth += is(end, '(') ? 1 : is(end, ')') ? -1 : 0;
        }
        feed(order, RPAREN);
        boolean ignores = tokens.is(end - 3, "IGNORE");
        if ((ignores || tokens.is(end - 3, "RESPECT")) && tokens.is(end - 2, "NULLS")) {
            feed(order, ignores ? IGNORE : RESPECT, NULLS);
            fedEarly.set(end - 3);
        }
        feed(order, WITHIN, GROUP, LPAREN, ORDER);
    }

    /** The grammar knows only FOR SYSTEM_TIME AS OF. A version is told from a time by being compared with a marker. */
    private void feedAsOf(dev.tarn.internal.sql.grammar.Token word) {
        if (previous != FOR) {
            feed(word, FOR);
        }
        feed(word, SYSTEM_TIME, AS, OF);
        if (word.image.equalsIgnoreCase("VERSION")) {
            feed(word, IDENTIFIER).image = Operators.VERSION;
            feed(word, EQ);
        }
        next += 2;
    }

    /** Feeds tokens that all stand at the place of one, and returns the last. */
    private dev.tarn.internal.sql.grammar.Token feed(dev.tarn.internal.sql.grammar.Token place, int... kinds) {
        for (int kind : kinds) {
            ready.add(make(kind, place.beginColumn - 1, place.endColumn));
        }
        return ready.getLast();
    }

    private void track(int kind) {
        if (kind == LPAREN) {
            levels.push(previous == IDENTIFIER ? Level.ARGUMENTS : Level.OTHER);
        } else if (kind == RPAREN && levels.size() > 1) {
            levels.pop();
        } else if (kind == SELECT
                || kind == VALUES
                || kind == WHERE
                || kind == HAVING
                || kind == QUALIFY
                || (kind == GROUP && previous != WITHIN)
                || (kind == FROM && previous != DISTINCT)) {
            levels.pop();
            levels.push(kind == SELECT ? Level.SELECT_LIST : Level.OTHER);
        }
        previous = kind;
    }

    private boolean is(int index, char symbol) {
        return tokens.is(index, symbol);
    }

    private dev.tarn.internal.sql.grammar.Token read() {
        int infix = openTypes > 0 && is(next, '>') ? 0 : infixLength();
        Token token = tokens.get(next++);
        if (infix > 0) {
            next += infix - 1;
            return infix(token, tokens.get(next - 1));
        }
        if (opensType(token)) {
            openTypes++;
        } else if (token.is('>') && openTypes > 0) {
            openTypes--;
        }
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
            // Otherwise 0x1F would be read as a number with an alias.
            throw new SqlError(
                    ErrorKind.SYNTAX, token.start(), "A number runs into a word. If it is a name, quote it.");
        }
        var fed = make(kind(token), token.start(), token.end());
        if (token.kind() == Token.Kind.STRING && !fed.image.startsWith("'")) {
            fed.image = inSingleQuotes(token);
        } else if (token.kind() == Token.Kind.NUMBER) {
            fed.image = token.text();
        }
        return fed;
    }

    private static String inSingleQuotes(Token string) {
        return "'" + string.unquoted().replace("'", "''") + "'";
    }

    private boolean opensType(Token word) {
        Token member = tokens.find(next + 1);
        return is(next, '<')
                && member != null
                && (member.kind() == Token.Kind.WORD || member.kind() == Token.Kind.QUOTED_NAME)
                && Keywords.isNestedType(word);
    }

    /** Returns how many of the next tokens spell an {@link Operators.Infix}, taking as many as will. */
    private int infixLength() {
        if (tokens.get(next).kind() != Token.Kind.SYMBOL && !tokens.get(next).is("AT")) {
            return 0;
        }
        String spelling = "";
        int length = 0;
        for (int i = next; i < Math.min(tokens.size(), next + Operators.Infix.MOST_TOKENS); i++) {
            Token token = tokens.get(i);
            if (token.kind() != Token.Kind.SYMBOL && token.kind() != Token.Kind.WORD) {
                break;
            }
            spelling += (i > next && tokens.followsGap(i) ? " " : "") + token.text();
            length = Operators.Infix.isSpelling(spelling) ? i - next + 1 : length;
        }
        return length;
    }

    private dev.tarn.internal.sql.grammar.Token infix(Token first, Token last) {
        var token = make(OWN_INFIX, first.start(), last.end());
        // Comments may stand between the words.
        token.image = first.kind() == Token.Kind.WORD ? Operators.Infix.AT_TIME_ZONE : token.image;
        return token;
    }

    private int kind(Token token) {
        return switch (token.kind()) {
            case WORD -> word();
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

    private int word() {
        if (keywords.startsForeignClause(next - 1)) {
            // No production takes this for a name.
            return BEL;
        }
        int kind = KINDS.getOrDefault(Objects.requireNonNullElse(keywords.at(next - 1), ""), IDENTIFIER);
        return kind == UNNEST && !startsTable() ? IDENTIFIER : kind;
    }

    private boolean startsTable() {
        return previous == FROM
                || previous == JOIN
                || previous == LATERAL
                || previous == OWN_TABLE
                || (previous == COMMA && levels.element() == Level.OTHER);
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
