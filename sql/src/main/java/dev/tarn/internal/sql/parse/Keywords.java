package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.function.time.TimeParser;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which words are keywords. Calcite reserves hundreds; we hand it only those that the dialect uses, and most
 * of them only where a name could not stand. So {@code date}, {@code user} and {@code rows} remain good column names.
 */
final class Keywords {
    /** Keywords everywhere. The grammar itself accepts those of the last line as names too. */
    private static final Set<String> ALWAYS = words("""
            ALL AND AS BETWEEN BY CASE CREATE CROSS DISTINCT ELSE EXCEPT FALSE FETCH FROM FULL GROUP HAVING IN INNER
            INTERSECT INTO IS JOIN LATERAL LIKE LIMIT NATURAL NOT NULL ON OR ORDER OUTER QUALIFY SELECT TABLE THEN TRUE
            UNION USING WHEN WHERE WITH END
            ASC DESC FOLLOWING ILIKE NULLS PRECEDING RLIKE SETS UNBOUNDED
            """);

    private static final Set<String> BEFORE_PARENTHESIS = words("ANY CUBE EXISTS ROLLUP ROW SOME SUBSTRING UNNEST");
    private static final Set<String> TYPED_LITERALS = words("""
            BIGINT BIT BLOB BOOL BOOLEAN BYTEA CHAR DATE DATETIME DECIMAL DOUBLE FLOAT HUGEINT INT INTEGER JSON NUMERIC REAL
            SMALLINT STRING TEXT TIME TIMESTAMP TIMESTAMPTZ TIMESTAMP_LTZ TIMESTAMP_MS TIMESTAMP_NS TIMESTAMP_S TIMETZ TINYINT
            UUID VARCHAR VARIANT
            """);

    private static final Set<String> WITH_ANY_PRECISION = words("DATETIME TIMESTAMP TIMESTAMPTZ TIMESTAMP_LTZ");
    private static final Set<String> NILADIC =
            words("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP");
    private static final Set<String> NESTED_TYPES = words("ARRAY MAP MULTISET ROW STRUCT");

    static final Set<String> JOIN_STARTS = words("JOIN INNER LEFT RIGHT FULL CROSS NATURAL SEMI ANTI");
    private static final Set<String> BEFORE_JOIN = words("ANTI ANY ARRAY ASOF GLOBAL PASTE POSITIONAL SEMI");
    private static final Set<String> BEFORE_LIST =
            words("MATCH_RECOGNIZE MINUS OFFSET PARTITION PARTITIONS PREWHERE TABLESAMPLE TABLET");
    private static final Set<String> AFTER_TYPE = words("ARRAY UNSIGNED");

    /** What a misspelled word may have been meant as. */
    static final List<String> COMMON = List.copyOf(new LinkedHashSet<>(
            List.of(("SELECT FROM WHERE GROUP ORDER BY HAVING LIMIT OFFSET JOIN LEFT RIGHT INNER UNION "
                            + "DISTINCT BETWEEN LIKE AND CASE WHEN THEN ELSE DESC NULL WITH INSERT INTO VALUES CREATE TABLE TABLES DATABASE DATABASES "
                            + "PARTITIONED PRIMARY COMMENT EXISTS DESCRIBE EXPLAIN ANALYZE SHOW USE")
                    .split(" ", -1))));

    private final Tokens tokens;

    Keywords(Tokens tokens) {
        this.tokens = tokens;
    }

    static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+", -1));
    }

    static boolean isNestedType(Token token) {
        return NESTED_TYPES.stream().anyMatch(token::is);
    }

    static boolean isReserved(Token token) {
        return token.kind() == Token.Kind.WORD && ALWAYS.contains(token.text().toUpperCase(Locale.ROOT));
    }

    static boolean isPlainName(String name) {
        String word = name.toUpperCase(Locale.ROOT);
        return name.matches("[A-Za-z_]\\w*")
                && !ALWAYS.contains(word)
                && !NILADIC.contains(word)
                && !NESTED_TYPES.contains(word);
    }

    /** Returns the grammar's name for the word at an index, or null if it is just a name there. */
    @Nullable
    String at(int index) {
        if (is(index - 1, '.') || isAlias(index) || (is(index + 1, '.') && !tokens.followsGap(index + 1))) {
            return null;
        }
        String word = tokens.get(index).text().toUpperCase(Locale.ROOT);
        String own = own(word, index);
        if (own != null) {
            return own;
        }
        return ALWAYS.contains(word)
                        || (BEFORE_PARENTHESIS.contains(word) && is(index + 1, '('))
                        || fitsHere(word, index)
                ? word
                : null;
    }

    /** Returns whether a word stands between AS and the end of an entry, where even a reserved one is a name. */
    boolean isAlias(int index) {
        return is(index - 1, "AS")
                && (is(index + 1, ',')
                        || is(index + 1, ')')
                        || is(index + 1, ';')
                        || is(index + 1, "FROM")
                        || index + 1 == tokens.size());
    }

    private @Nullable String own(String word, int index) {
        boolean call = is(index + 1, '(');
        if (TYPED_LITERALS.contains(word)) {
            return isLiteralType(index) ? "OWN_TYPED_LITERAL" : null;
        }
        if (Operators.Infix.isSpelling(word)) {
            return isInfix(index, index) ? "OWN_WORD_INFIX" : null;
        }
        if (NILADIC.contains(word)) {
            return call || is(index - 1, "AS") ? null : "OWN_NILADIC";
        }
        return switch (word) {
            case "CAST", "TRY_CAST" -> call ? "OWN_CAST" : null;
            case "MAP" -> is(index + 1, '{') ? "OWN_MAP" : null;
            case "EXTRACT", "TRIM" -> call ? "OWN_" + word : null;
            case "INTERVAL" ->
                call || isValue(index + 1) || (is(index + 1, '-') && isUnit(index + 3)) ? "OWN_INTERVAL" : null;
            case "SEMI", "ANTI" -> is(index + 1, "JOIN") && !is(index - 1, "AS") ? "OWN_" + word + "_JOIN" : null;
            case "REGEXP" ->
                endsOperand(is(index - 1, "NOT") ? index - 2 : index - 1) && startsOperand(index + 1) ? "RLIKE" : null;
            default -> null;
        };
    }

    /** Returns whether a NOT belongs to the operator after it, as in {@code line NOT MATCH_ANY 'ok'}. */
    boolean isNegatedInfix(int index) {
        return is(index + 1, Token.Kind.WORD)
                && Operators.Infix.isSpelling("NOT " + tokens.get(index + 1).text())
                && isInfix(index, index + 1);
    }

    /** Returns whether some words stand between two operands. An alias after an expression has a clause or a list of columns behind it. */
    private boolean isInfix(int first, int last) {
        return endsOperand(first - 1)
                && (is(last + 1, '(') || startsOperand(last + 1))
                && !startsAsOf(first - 4)
                && !startsClause(last + 1);
    }

    private boolean startsClause(int index) {
        return Stream.of("LEFT", "RIGHT", "OFFSET", "WINDOW")
                .anyMatch(word -> is(index, word) && fitsHere(word, index));
    }

    private boolean fitsHere(String word, int index) {
        return switch (word) {
            case "POSITION" -> is(index + 1, '(') && is(index + 3, "IN");
            case "ORDINALITY" -> is(index - 1, "WITH") && is(index - 2, ')');
            case "IGNORE", "RESPECT" -> is(index + 1, "NULLS") && !is(index + 2, "FIRST") && !is(index + 2, "LAST");
            case "LEFT", "RIGHT" ->
                is(index + 1, "JOIN") || is(index + 1, "OUTER") || is(index + 1, "SEMI") || is(index + 1, "ANTI");
            case "VALUES" -> is(index + 1, '(') || is(index + 1, "ROW") || isValue(index + 1);
            case "OFFSET" -> isValue(index + 1);
            case "ESCAPE" -> isValue(index + 1) || (!is(index + 1, '(') && isInfix(index, index));
            case "ARRAY", "MAP" -> is(index + 1, '[') && !tokens.isPair(index - 2, ':', ':');
            case "FILTER" -> is(index + 1, '(') && is(index + 2, "WHERE");
            case "OVER" -> (is(index - 1, ')') || is(index - 1, "NULLS")) && (is(index + 1, '(') || isName(index + 1));
            case "WITHIN" -> is(index + 1, "GROUP") && is(index + 2, '(');
            case "WINDOW" -> is(index + 2, "AS") && is(index + 3, '(');
            case "PARTITION" -> is(index + 1, "BY");
            case "GROUPING" -> is(index + 1, "SETS");
            case "RECURSIVE" -> is(index - 1, "WITH") && !is(index + 1, "AS");
            case "SIMILAR" -> is(index + 1, "TO");
            case "TO" -> is(index - 1, "SIMILAR");
            case "FOR" -> startsOperand(index + 1) || is(index + 1, '(') || is(index + 1, '-');
            case "UNKNOWN" -> is(index - 1, "IS") || (is(index - 2, "IS") && is(index - 1, "NOT"));
            case "CURRENT" -> is(index + 1, "ROW");
            case "FIRST", "LAST", "NEXT" -> is(index - 1, "FETCH") || is(index - 1, "NULLS");
            case "ONLY" -> is(index - 4, "FETCH");
            case "ROW" -> is(index - 1, "CURRENT") || countsRows(index);
            case "ROWS" -> countsRows(index);
            default -> false;
        };
    }

    /** Returns whether a word begins a column's default, and so is no array before a subscript. */
    boolean startsDefault(int index) {
        return is(index, "DEFAULT") && (endsOperand(index - 1) || is(index - 1, '>')) && tokens.followsGap(index + 1);
    }

    private boolean isLiteralType(int index) {
        int next = afterType(index);
        return is(next, Token.Kind.STRING)
                && is(next - 1, "ZONE") == (next > afterSize(index))
                && !tokens.isPair(index - 2, ':', ':');
    }

    private int afterSize(int index) {
        int closer = is(index + 3, ',') ? index + 5 : index + 3;
        return is(index + 1, '(') && is(index + 2, Token.Kind.NUMBER) && is(closer, ')') ? closer + 1 : index + 1;
    }

    private int afterType(int index) {
        int next = afterSize(index);
        return is(next, "WITH") || is(next, "WITHOUT") ? next + (is(next + 1, "LOCAL") ? 4 : 3) : next;
    }

    /** Returns whether the typed literal at an index is a timestamp with more digits than the type has by default. */
    boolean startsTimestampOfNanos(int index) {
        return WITH_ANY_PRECISION.contains(tokens.word(index))
                && !is(index + 1, '(')
                && TimeParser.needsNanos(Bytes.utf8(tokens.get(afterType(index)).unquoted()));
    }

    /** Returns whether a word is the operator of {@code x ISNULL} or {@code x NOTNULL}. */
    boolean isNullTest(int index) {
        return (is(index, "ISNULL") || is(index, "NOTNULL"))
                && !is(index + 1, '(')
                && (endsOperand(index - 1) || is(index - 1, "TRUE") || is(index - 1, "FALSE"));
    }

    /**
     * Returns whether a word begins another engine's syntax at a place where it would pass for an alias. Then {@code clicks ASOF
     * LEFT JOIN visits} would be a plain join, and {@code log PARTITION (p1)} all of the table with its first column renamed.
     */
    boolean startsForeignClause(int index) {
        if (!endsOperand(index - 1)) {
            return false;
        }
        String word = tokens.get(index).text().toUpperCase(Locale.ROOT);
        if (BEFORE_JOIN.contains(word)) {
            boolean ours = (word.equals("SEMI") || word.equals("ANTI")) && is(index + 1, "JOIN");
            if (!ours && JOIN_STARTS.stream().anyMatch(start -> is(index + 1, start))) {
                return true;
            }
        }
        // PARTITION (key = value) is ours, and could pass for nothing else.
        return (BEFORE_LIST.contains(word) && is(index + 1, '(') && !is(index + 3, '='))
                || (word.equals("EXPORT_STATE") && is(index - 1, ')'))
                || (AFTER_TYPE.contains(word) && tokens.isPair(index - 3, ':', ':'));
    }

    private boolean countsRows(int index) {
        return isValue(index - 1) && (is(index - 2, "OFFSET") || is(index - 3, "FETCH"));
    }

    private boolean isUnit(int index) {
        return is(index, Token.Kind.WORD)
                && Operators.Interval.isUnit(tokens.get(index).text());
    }

    private boolean isValue(int index) {
        return is(index, Token.Kind.NUMBER) || is(index, Token.Kind.STRING) || is(index, '?');
    }

    boolean isName(int index) {
        return is(index, Token.Kind.QUOTED_NAME) || (is(index, Token.Kind.WORD) && !isReserved(tokens.get(index)));
    }

    boolean startsSeries(int index) {
        return (is(index, "RANGE") || is(index, "GENERATE_SERIES")) && is(index + 1, '(');
    }

    boolean startsAsOf(int index) {
        return is(index + 1, "AS")
                && is(index + 2, "OF")
                && (startsOperand(index + 3) || is(index + 3, '('))
                && Stream.of("VERSION", "TIMESTAMP", "SYSTEM_TIME").anyMatch(word -> is(index, word));
    }

    /** Returns whether a word stands where a name could begin, and not after one. */
    boolean mayBeName(int index) {
        return index > 0
                && (!endsOperand(index - 1)
                        || Stream.of("ADD", "COLUMN", "SET", "TO").anyMatch(word -> is(index - 1, word)));
    }

    /** Returns whether {@code SEPARATOR ','} ends the arguments of a call here, as in MySQL's group_concat. */
    boolean startsSeparator(int index) {
        return is(index, "SEPARATOR") && is(index + 1, Token.Kind.STRING) && is(index + 2, ')');
    }

    boolean startsOperand(int index) {
        return isValue(index)
                || isName(index)
                || is(index, "CASE")
                || is(index, "NULL")
                || is(index, '-')
                || is(index, '+');
    }

    boolean endsOperand(int index) {
        return isValue(index)
                || isName(index)
                || is(index, ')')
                || is(index, ']')
                || is(index, '}')
                || is(index, "END")
                || is(index, "NULL");
    }

    private boolean is(int index, char symbol) {
        return tokens.is(index, symbol);
    }

    private boolean is(int index, String word) {
        return tokens.is(index, word);
    }

    private boolean is(int index, Token.Kind kind) {
        return tokens.is(index, kind);
    }
}
