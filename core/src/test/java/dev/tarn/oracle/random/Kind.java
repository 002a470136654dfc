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
    FLOAT("FLOAT", "1", "0", "-0.0", "0.5", "2.5", "-1.5", "0.1", "3", "16777216", "3e38", "1e-40", "NaN", "-Infinity"),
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
    /** In New York some lie on either side of a change of the clocks, and two show the same time. */
    ZONED(
            "TIMESTAMPTZ",
            "2024-01-01 00:00:00+00",
            "2024-01-01 00:00:00-05",
            "2024-01-31 12:30:45+05:30",
            "2024-02-29 23:59:59.999999+00",
            "2024-03-09 07:30:00+00",
            "2024-03-10 07:00:00+00",
            "2024-11-03 05:30:00+00",
            "2024-11-03 06:30:00+00",
            "1969-12-31 23:59:59.5+00",
            "2500-07-01 03:00:00+00"),
    MAP(
            "MAP(VARCHAR, VARCHAR)",
            "map(ARRAY['a'], ARRAY['a'])",
            "map(ARRAY['a'], ARRAY['b'])",
            "map(ARRAY['b'], ARRAY['a'])",
            "map(ARRAY['a', 'b'], ARRAY['1', 'abc'])",
            "map(ARRAY['b', 'a'], ARRAY['abc', '1'])",
            "map(ARRAY['a', ''], ARRAY[NULL, ''])",
            "map(ARRAY['A', '页', 'a'], ARRAY['12', '首页', ''])",
            "map(ARRAY['abc', 'b'], ARRAY['a text longer than sixteen bytes', NULL])",
            "map(ARRAY[], ARRAY[])"),
    ROW(
            "ROW(x INTEGER, y VARCHAR, z ROW(g FLOAT, t TIMESTAMPTZ, m MAP(INTEGER, INTEGER)))",
            "ROW(1, 'a', ROW(1, '2024-01-01 00:00:00+00', map(ARRAY[1], ARRAY[1])))",
            "ROW(1, 'a', ROW(0.1, '2024-11-03 05:30:00+00', map(ARRAY[2, 1], ARRAY[0, 5])))",
            "ROW(1, 'b', NULL)",
            "ROW(0, NULL, ROW('NaN', '2024-11-03 06:30:00+00', map(ARRAY[1, 3], ARRAY[NULL, 2])))",
            "ROW(NULL, '', ROW('-0.0', NULL, map(ARRAY[], ARRAY[])))",
            "ROW(-2, '首页', ROW(2.5, '1969-12-31 23:59:59.5+00', NULL))",
            "ROW(100, 'a text longer than sixteen bytes, too', ROW(0, NULL, map(ARRAY[2], ARRAY[100])))",
            "ROW(3, 'abc', ROW(NULL, NULL, NULL))",
            "ROW(NULL, NULL, NULL)"),
    LIST("INTEGER[]", "[1]", "[1, 2, 3]", "[3, 1]", "[2, 2]", "[0, NULL]", "[]");

    /** The kinds that are compared, sorted and grouped, the usual ones twice. */
    static final List<Kind> COMPARED = List.of(
            SMALL, SMALL, SMALL, SMALL, TEXT, TEXT, TEXT, INTEGER, INTEGER, MONEY, DECIMAL, DOUBLE, FLOAT, BOOLEAN,
            DATE, TIMESTAMP, ZONED, MAP, ROW);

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

    /** Returns telling values, as text or if {@link #isNested} as expressions. They are few, so that comparisons and joins find matches. */
    List<String> samples() {
        return values;
    }

    boolean isNested() {
        return this == MAP || this == ROW;
    }

    /** Returns whether a value of the other kind may stand for one of this. */
    boolean admits(Kind other) {
        return this == other || this == INTEGER && other == SMALL || this == DECIMAL && other == MONEY;
    }

    String literal(Dice dice) {
        String value = dice.pick(values);
        return dice.chance(5) || value.equals("[]") ? "CAST(NULL AS " + type + ")" : literal(value);
    }

    String literal(String value) {
        return switch (this) {
            case SMALL, INTEGER, MONEY, DECIMAL, BOOLEAN -> value.startsWith("-") ? "(" + value + ")" : value;
            case DOUBLE, FLOAT -> "CAST('" + value + "' AS " + type + ")";
            case MAP, ROW -> "CAST(" + value + " AS " + type + ")";
            case TEXT -> Engines.quote(value);
            case DATE, TIMESTAMP, ZONED -> type + " '" + value + "'";
            case LIST -> "ARRAY" + value;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
