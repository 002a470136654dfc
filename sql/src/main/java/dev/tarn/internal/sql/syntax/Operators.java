package dev.tarn.internal.sql.syntax;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The operators that our productions add to the template's. */
public final class Operators {

    /** <code>{key: value, …}</code>, whose operands are keys and values in turn. */
    public static final SqlOperator BRACES = new SqlSpecialOperator("A value in braces", SqlKind.OTHER);

    /** Stands after the FROM that the grammar demands before WHERE, where none was written. */
    public static final String NO_TABLE = "\0no table";

    /** Follows AS OF where a version is meant, and not a time. */
    public static final String VERSION = "\0version";

    /** The ALL of GROUP BY ALL and ORDER BY ALL. */
    public static final String ALL = "\0all";

    /** The name of a function that stands first in a select list, and whose arguments are the keys of DISTINCT ON. */
    public static final String DISTINCT_ON = "\0distinct on";

    /** The names of functions that stand last in ORDER BY, and whose arguments are a computed LIMIT and OFFSET. */
    public static final String LIMIT = "\0limit";

    public static final String OFFSET = "\0offset";

    /** The name of a function whose argument is a LIMIT in percent. */
    public static final String PERCENT = "\0percent";

    /** Stands before the condition of an ASOF JOIN. */
    public static final String ASOF = "\0asof";

    /** The name of a table that is united with the left side of a UNION BY NAME. */
    public static final String BY_NAME = "\0by name";

    /** The name of a table function whose argument is a table with a {@link TableForm}. */
    public static final String OWN_TABLE = "\0table";

    /** The name of the field that stands for the star of {@code (value).*}. */
    public static final String MEMBERS = "\0members";

    private static final int CAST_PRECEDENCE = 94;

    private Operators() {}

    /** Returns the node that {@code function(arguments)} would have given. */
    public static SqlNode call(String function, SqlParserPos position, SqlNode... arguments) {
        return new SqlUnresolvedFunction(
                        new SqlIdentifier(function, position),
                        null,
                        null,
                        null,
                        null,
                        SqlFunctionCategory.USER_DEFINED_FUNCTION)
                .createCall(position, arguments);
    }

    /** Returns whether a node is one of the names above, which no one can type. */
    public static boolean isMarker(SqlNode node, String marker) {
        return node instanceof SqlIdentifier name
                && name.isSimple()
                && !name.isComponentQuoted(0)
                && name.getSimple().equals(marker);
    }

    /** Returns whether a node is a call of one of the functions above. */
    public static boolean isCallOf(SqlNode node, String marker) {
        return node instanceof SqlCall call
                && call.getOperator() instanceof SqlUnresolvedFunction function
                && isMarker(function.getNameAsId(), marker);
    }

    /** Returns whether a frame is GROUPS. The template lacks the word, and is fed ROWS … DISALLOW PARTIAL for it. */
    public static boolean countsGroups(SqlWindow window) {
        return !window.isAllowPartial();
    }

    /** Returns a string literal that is nowhere in the text. */
    public static SqlNode text(String value) {
        return SqlLiteral.createCharString(value, SqlParserPos.ZERO);
    }

    /** An operator between two values that stands for a function. Each binds as tightly as in DuckDB. */
    public static final class Infix extends SqlBinaryOperator {
        public static final String AT_TIME_ZONE = "AT TIME ZONE";

        /** Is fed for an IN before an array. */
        public static final String IN_LIST = "IN LIST";

        public static final int MOST_TOKENS = 4;

        private static final String NOT = "NOT ";
        private static final int PATTERN = 32;
        private static final int BELOW_ADDITION = 36;
        private static final int DIVISION = SqlStdOperatorTable.DIVIDE.getLeftPrec();
        private static final int BELOW_NEGATION = 70;
        private static final Map<String, Infix> BY_SPELLING = Stream.of(
                        new Infix("||", "||", BELOW_ADDITION),
                        new Infix("->", "json_extract", BELOW_ADDITION),
                        new Infix("->>", "json_extract_string", BELOW_ADDITION),
                        new Infix("&", "bitand", BELOW_ADDITION),
                        new Infix("|", "bitor", BELOW_ADDITION),
                        new Infix("~", "regexp_matches", BELOW_ADDITION),
                        new Infix("!~", "regexp_matches", BELOW_ADDITION),
                        new Infix("~*", "regexp_matches", BELOW_ADDITION),
                        new Infix("!~*", "regexp_matches", BELOW_ADDITION),
                        new Infix("~~", "like", BELOW_ADDITION),
                        new Infix("!~~", "like", BELOW_ADDITION),
                        new Infix("~~*", "ilike", BELOW_ADDITION),
                        new Infix("!~~*", "ilike", BELOW_ADDITION),
                        new Infix("~~~", "glob", BELOW_ADDITION),
                        new Infix("GLOB", "glob", PATTERN),
                        new Infix("^@", "starts_with", BELOW_ADDITION),
                        new Infix("&&", "list_has_any", BELOW_ADDITION),
                        new Infix("@>", "list_has_all", BELOW_ADDITION),
                        new Infix("<@", "list_has_all", BELOW_ADDITION),
                        new Infix("<<", "<<", BELOW_ADDITION),
                        new Infix(">>", ">>", BELOW_ADDITION),
                        new Infix("MATCH", "match_any", PATTERN),
                        new Infix("MATCH_ANY", "match_any", PATTERN),
                        new Infix("MATCH_ALL", "match_all", PATTERN),
                        new Infix("MATCH_PHRASE", "match_phrase", PATTERN),
                        new Infix("MATCH_PHRASE_PREFIX", "match_phrase_prefix", PATTERN),
                        new Infix(IN_LIST, "array_contains", PATTERN),
                        new Infix("//", "//", DIVISION),
                        new Infix("DIV", "div", DIVISION),
                        new Infix("^", "power", BELOW_NEGATION),
                        new Infix("**", "power", BELOW_NEGATION),
                        new Infix(AT_TIME_ZONE, "timezone", BELOW_NEGATION + 2))
                .flatMap(operator -> operator.getLeftPrec() == PATTERN
                        ? Stream.of(operator, new Infix(NOT + operator.getName(), operator.function, PATTERN))
                        : Stream.of(operator))
                .collect(Collectors.toUnmodifiableMap(SqlOperator::getName, operator -> operator));

        private final String function;

        private Infix(String spelling, String function, int precedence) {
            super(spelling, SqlKind.OTHER, precedence, true, null, null, null);
            this.function = function;
        }

        public static boolean isSpelling(String text) {
            return BY_SPELLING.containsKey(text.toUpperCase(Locale.ROOT));
        }

        public static Infix spelled(String text) {
            return requireNonNull(BY_SPELLING.get(text.toUpperCase(Locale.ROOT)));
        }

        public String function() {
            return function;
        }

        public boolean isNegated() {
            return getName().startsWith(NOT) || getName().startsWith("!");
        }

        /** Returns the operands as the function takes them. */
        public List<Expr> arguments(List<Expr> operands) {
            if (getName().equals("~*") || getName().equals("!~*")) {
                return List.of(
                        operands.get(0), operands.get(1), new Expr.Literal(Bytes.utf8("i"), Type.Scalar.VARCHAR));
            }
            return getName().equals(AT_TIME_ZONE)
                            || getName().equals("<@")
                            || getName().endsWith(IN_LIST)
                    ? List.of(operands.get(1), operands.get(0))
                    : operands;
        }
    }

    /** CAST, TRY_CAST, {@code ::} and literals such as {@code DATE '2026-03-01'}. */
    public static final class Cast extends SqlPostfixOperator {
        private final DeclaredType type;
        private final boolean orNull;

        public Cast(DeclaredType type, boolean orNull) {
            super(
                    (orNull ? "TRY_CAST AS " : "CAST AS ")
                            + type.name()
                            + type.timePrecision().stream()
                                    .mapToObj(digits -> "(" + digits + ")")
                                    .collect(Collectors.joining()),
                    SqlKind.OTHER,
                    CAST_PRECEDENCE,
                    null,
                    null,
                    null);
            this.type = type;
            this.orNull = orNull;
        }

        public DeclaredType type() {
            return type;
        }

        /** Returns whether the type is {@code INTERVAL}, which leaves open whether it counts months. */
        public boolean isToInterval() {
            return type.type() == Type.Scalar.INTERVAL;
        }

        public boolean orNull() {
            return orNull;
        }
    }

    /** Fits a value to the column that it is written to. */
    public static final class Assignment extends SqlPostfixOperator {
        private final Field column;

        public Assignment(Field column) {
            super("AS " + column.type(), SqlKind.OTHER, CAST_PRECEDENCE, null, null, null);
            this.column = column;
        }

        public Field column() {
            return column;
        }
    }

    /** A value that is typed already, and is nowhere in the text. It has no operands. */
    public static final class Constant extends SqlSpecialOperator {
        private final Expr value;

        public Constant(Expr value) {
            super("CONSTANT", SqlKind.OTHER);
            this.value = value;
        }

        public Expr value() {
            return value;
        }
    }

    /** {@code INTERVAL amount unit}, or {@code INTERVAL 'amount unit'}. */
    public static final class Interval extends SqlPostfixOperator {
        private static final Pattern UNIT =
                Pattern.compile("(?i)(year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)s?");

        private final @Nullable String unit;

        public Interval(@Nullable String unit) {
            super("INTERVAL " + unit, SqlKind.OTHER, CAST_PRECEDENCE, null, null, null);
            this.unit =
                    unit == null ? null : UNIT.matcher(unit).replaceFirst("$1").toLowerCase(Locale.ROOT);
        }

        public static boolean isUnit(String word) {
            return UNIT.matcher(word).matches();
        }

        /** Returns the unit in the singular and in lower case. */
        public @Nullable String unit() {
            return unit;
        }
    }
}
