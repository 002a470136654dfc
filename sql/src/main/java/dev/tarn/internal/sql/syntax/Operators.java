package dev.tarn.internal.sql.syntax;

import dev.tarn.internal.vector.type.Type;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The operators that our productions add to the template's. */
public final class Operators {
    /** Binds less tightly than addition, as in DuckDB. */
    public static final SqlOperator CONCAT = binary("||", 36);

    public static final SqlOperator INTEGER_DIVIDE = binary("//", SqlStdOperatorTable.DIVIDE.getLeftPrec());

    /** <code>{key: value, …}</code>, whose operands are keys and values in turn. */
    public static final SqlOperator BRACES = new SqlSpecialOperator("A value in braces", SqlKind.OTHER);

    /** Stands after the FROM that the grammar demands before WHERE, where none was written. */
    public static final String NO_TABLE = "\0no table";

    /** Follows AS OF where a version is meant, and not a time. */
    public static final String VERSION = "\0version";

    /** The ALL of GROUP BY ALL and ORDER BY ALL. */
    public static final String ALL = "\0all";

    private static final int CAST_PRECEDENCE = 94;

    private Operators() {}

    private static SqlOperator binary(String name, int precedence) {
        return new SqlBinaryOperator(name, SqlKind.OTHER, precedence, true, null, null, null);
    }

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

    /** Returns a string literal that is nowhere in the text. */
    public static SqlNode text(String value) {
        return SqlLiteral.createCharString(value, SqlParserPos.ZERO);
    }

    /** CAST, TRY_CAST, {@code ::} and literals such as {@code DATE '2026-03-01'}. */
    public static final class Cast extends SqlPostfixOperator {
        private final Type type;
        private final boolean orNull;

        public Cast(DeclaredType type, boolean orNull) {
            super(
                    (orNull ? "TRY_CAST AS " : "CAST AS ") + type.type(),
                    SqlKind.OTHER,
                    CAST_PRECEDENCE,
                    null,
                    null,
                    null);
            this.type = type.type();
            this.orNull = orNull;
        }

        public Type type() {
            return type;
        }

        public boolean orNull() {
            return orNull;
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
