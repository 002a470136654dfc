package dev.tarn.internal.vector.testing;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Makes JSON with non-Latin text, escapes, big numbers and deep nesting. Its numbers are spelled as DuckDB writes them. */
public final class RandomJson {
    /** Few enough that a path through them often leads somewhere. */
    public static final List<String> NAMES = List.of("a", "b", "0", "имя", "订单 号", "a_rather_long_name");

    private static final List<String> ESCAPED_NAMES = List.of("\\u0061", "\\u0438мя", "q\\\"\\n", "");
    private static final List<String> PIECES = List.of(
            "x",
            " ",
            "plain text of some length",
            "é",
            "日本語",
            "😀",
            "{[,:]}",
            "\u007f",
            "\\\"",
            "\\\\",
            "\\/",
            "\\b\\f",
            "\\n\\r\\t",
            "\\u001f",
            "\\u00E9",
            "\\u4e2d",
            "\\ud83d\\ude00");
    private static final List<String> WORDS = List.of(
            "true",
            "false",
            "null",
            "0",
            "0.5",
            "-1234.125",
            "1.5e300",
            "9223372036854775807",
            "-9223372036854775808",
            "-9223372036854775809",
            "18446744073709551615",
            "18446744073709551616");
    private static final List<String> SPACES = List.of("", " ", "\n  ", "\t", "\r\n");

    private final Random random;
    private boolean spaced;

    public RandomJson(Random random) {
        this.random = random;
    }

    public String document() {
        spaced = random.nextBoolean();
        String document = space() + value(4) + space();
        int depth = random.nextInt(40) == 0 ? random.nextInt(495) : 0;
        return "{\"a\":[".repeat(depth) + document + "]}".repeat(depth);
    }

    public String string() {
        StringBuilder text = new StringBuilder("\"");
        for (int i = random.nextInt(4); i > 0; i--) {
            text.append(pick(PIECES));
        }
        return text.append('"').toString();
    }

    private String value(int levels) {
        return switch (random.nextInt(levels == 0 ? 4 : 4 + 3 * levels)) {
            case 0 -> pick(WORDS);
            case 1 ->
                new BigInteger(random.nextInt(130), random)
                        .subtract(BigInteger.TEN)
                        .toString();
            case 2, 3 -> string();
            case 4, 7, 10, 13 -> several('[', () -> value(levels - 1), ']');
            default -> several('{', () -> name() + space() + ":" + space() + value(levels - 1), '}');
        };
    }

    private String name() {
        return '"' + pick(random.nextInt(6) == 0 ? ESCAPED_NAMES : NAMES) + '"';
    }

    private String several(char open, Supplier<String> item, char close) {
        StringBuilder text = new StringBuilder().append(open).append(space());
        for (int left = random.nextInt(6); left > 0; left--) {
            text.append(item.get()).append(space());
            text.append(left > 1 || random.nextInt(20) == 0 ? "," + space() : "");
        }
        return text.append(close).toString();
    }

    private String space() {
        return spaced ? pick(SPACES) : "";
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
