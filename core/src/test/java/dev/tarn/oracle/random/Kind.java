package dev.tarn.oracle.random;

import dev.tarn.oracle.Engines;
import java.util.List;
import java.util.Locale;

/**
 * The type of an expression, as far as the generator cares. SMALL and MONEY stay below 10,000, so that arithmetic on
 * them cannot overflow; INTEGER and DECIMAL reach the ends of their types.
 */
enum Kind {
    SMALL("INTEGER", "1", "0", "2", "3", "4", "5", "-1", "-2", "7", "10", "100", "-999"),
    INTEGER(
            "BIGINT",
            "1",
            "0",
            "2",
            "-1",
            "5",
            "127",
            "-128",
            "32767",
            "-32768",
            "2147483647",
            "-2147483648",
            "4294967296",
            "9007199254740993",
            "9223372036854775807",
            "-9223372036854775808"),
    MONEY("DECIMAL(9, 2)", "1.00", "0.00", "0.50", "1.50", "2.50", "-2.50", "0.01", "-0.05", "3.00", "19.99", "999.95"),
    DECIMAL(
            "DECIMAL(18, 4)",
            "1.0",
            "0.0",
            "0.5",
            "-1.5",
            "0.0001",
            "2.5555",
            "127.5",
            "99999999999999.9999",
            "-99999999999999.9999",
            "2147483647.5",
            "123456789012345678901234.5",
            "-0.00000001"),
    DOUBLE(
            "DOUBLE",
            "1",
            "0",
            "-0.0",
            "0.5",
            "2.5",
            "-1.5",
            "0.1",
            "3",
            "1e-300",
            "1.7e308",
            "-1e18",
            "NaN",
            "Infinity",
            "-Infinity"),
    TEXT(
            "VARCHAR",
            "a",
            "",
            "b",
            "abc",
            "ABC",
            "a ",
            " a",
            "a,b,c",
            "1",
            "12",
            "-3",
            "2.5",
            "首页",
            "页",
            "Ünï",
            "я",
            "😀",
            "a😀",
            "￥",
            "it's",
            "%",
            "a_c",
            "2024-02-29",
            "a text longer than sixteen bytes",
            "a text longer than sixteen bytes, too"),
    BOOLEAN("BOOLEAN", "true", "false"),
    DATE(
            "DATE",
            "2024-01-01",
            "2024-01-31",
            "2024-02-29",
            "2023-12-31",
            "2021-01-03",
            "1970-01-01",
            "1969-12-31",
            "1500-03-01",
            "9000-12-31"),
    TIMESTAMP(
            "TIMESTAMP",
            "2024-01-01 00:00:00",
            "2024-01-31 12:30:45",
            "2024-02-29 23:59:59.999999",
            "2024-01-01 00:00:00.001",
            "1970-01-01 00:00:00",
            "1969-12-31 23:59:59.5",
            "1900-03-01 06:00:00",
            "9000-12-31 23:59:59"),
    LIST("INTEGER[]", "[1]", "[1, 2, 3]", "[3, 1]", "[2, 2]", "[0, NULL]", "[]");

    /** The kinds that are compared, sorted and grouped, the usual ones twice. */
    static final List<Kind> SCALARS = List.of(
            SMALL, SMALL, SMALL, TEXT, TEXT, INTEGER, INTEGER, MONEY, DECIMAL, DOUBLE, BOOLEAN, DATE, TIMESTAMP);

    private final String type;
    private final List<String> values;

    @SuppressWarnings("ImmutableEnumChecker")
    Kind(String type, String... values) {
        this.type = type;
        this.values = List.of(values);
    }

    String type() {
        return type;
    }

    /** Returns telling values as text. They are few, so that comparisons and joins find matches. */
    List<String> samples() {
        return values;
    }

    /** Returns whether a value of the other kind may stand for one of this. */
    boolean admits(Kind other) {
        return this == other || this == INTEGER && other == SMALL || this == DECIMAL && other == MONEY;
    }

    String literal(Dice dice) {
        String value = dice.pick(values);
        if (dice.chance(5) || value.equals("[]")) {
            return "CAST(NULL AS " + type + ")";
        }
        return switch (this) {
            case SMALL, INTEGER, MONEY, DECIMAL, BOOLEAN -> value.startsWith("-") ? "(" + value + ")" : value;
            case DOUBLE -> "CAST('" + value + "' AS DOUBLE)";
            case TEXT -> Engines.quote(value);
            case DATE, TIMESTAMP -> type + " '" + value + "'";
            case LIST -> "ARRAY" + value;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
