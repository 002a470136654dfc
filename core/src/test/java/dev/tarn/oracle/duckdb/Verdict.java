package dev.tarn.oracle.duckdb;

import dev.tarn.Result;
import dev.tarn.ResultColumn;
import dev.tarn.Session;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How Tarn did on one query.
 *
 * @param cause what it has in common with others, by which the report groups them
 */
record Verdict(Outcome outcome, String cause, String detail) {
    private static final Pattern NUMBER = Pattern.compile("-?(\\d*\\.)?\\d+(e[-+]\\d+)?");
    private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\(");
    private static final MathContext OF_DOUBLE = new MathContext(9);
    private static final MathContext OF_FLOAT = new MathContext(6);
    private static final int LONGEST_SHOWN = 240;

    enum Outcome {
        AGREES,
        DIFFERS,
        REFUSED_BY_NAME,
        BARE_SYNTAX_ERROR,
        TOO_SLOW,
        INTERNAL_ERROR
    }

    static Verdict of(Recording.Query query, Session session) {
        try (Result result = session.query(query.sql())) {
            List<String> types =
                    result.columns().stream().map(ResultColumn::type).toList();
            List<List<@Nullable String>> rows = result.stream()
                    .limit(query.rows().size() + 1L)
                    .map(row -> IntStream.range(0, row.size())
                            .<@Nullable String>mapToObj(row::getString)
                            .toList())
                    .toList();
            return compare(query, lines(query.rows(), types), lines(rows, types));
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            return ofFailure(e);
        }
    }

    static Verdict ofFailure(Throwable failure) {
        Outcome outcome = switch (failure instanceof TarnException e ? e.kind() : ErrorKind.INTERNAL) {
            case INTERNAL -> Outcome.INTERNAL_ERROR;
            case SYNTAX -> Outcome.BARE_SYNTAX_ERROR;
            case TIMEOUT -> Outcome.TOO_SLOW;
            default -> Outcome.REFUSED_BY_NAME;
        };
        String message = (failure instanceof TarnException ? failure.getMessage() : failure.toString())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^Line \\d+, column \\d+: ", "");
        String cause = message.replaceFirst("(\\. | Did you).*|\\.$", "")
                .replaceAll("^(Cannot read|There is no (column|table)) '.*'", "$1 …")
                .replaceAll("\\b\\d+\\b", "n")
                .replaceAll("<.*>", "<…>");
        return new Verdict(outcome, cut(cause), cut(message));
    }

    private static Verdict compare(Recording.Query query, List<String> expected, List<String> actual) {
        List<String> expectedSorted = expected.stream().sorted().toList();
        List<String> actualSorted = actual.stream().sorted().toList();
        if (!expectedSorted.equals(actualSorted)) {
            Matcher call = CALL.matcher(query.sql().toLowerCase(Locale.ROOT));
            return differs(
                    call.find() ? "other rows, with " + call.group(1) : "other rows", expectedSorted, actualSorted);
        }
        return query.ordered() && !expected.equals(actual)
                ? differs("the same rows in another order, perhaps of ties", expected, actual)
                : new Verdict(Outcome.AGREES, "", "");
    }

    private static Verdict differs(String cause, List<String> expected, List<String> actual) {
        int row = Arrays.mismatch(expected.toArray(), actual.toArray());
        return new Verdict(
                Outcome.DIFFERS, cause, "DuckDB: %s%n    Tarn:   %s".formatted(from(row, expected), from(row, actual)));
    }

    private static String from(int row, List<String> rows) {
        return cut("%d rows; %s"
                .formatted(rows.size(), String.join(" / ", rows.subList(row, Math.min(rows.size(), row + 3)))));
    }

    private static List<String> lines(List<List<@Nullable String>> rows, List<String> types) {
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> plain(row.get(i), i < types.size() ? types.get(i) : ""))
                        .collect(Collectors.joining(" | ")))
                .toList();
    }

    /** Drops what a number's text says beyond its value: zeros at the end, and a floating-point number's last digits. */
    private static String plain(@Nullable String cell, String type) {
        if (cell == null) {
            return "∅";
        }
        if (!type.matches("(?s).*(INT|INTEGER|DECIMAL|DOUBLE|FLOAT)\\b.*")) {
            return cell;
        }
        MathContext kept =
                type.contains("FLOAT") ? OF_FLOAT : type.contains("DOUBLE") ? OF_DOUBLE : MathContext.UNLIMITED;
        return NUMBER.matcher(cell.replace("-nan", "nan"))
                .replaceAll(number -> new BigDecimal(number.group())
                        .round(kept)
                        .stripTrailingZeros()
                        .toString());
    }

    static String cut(String text) {
        return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "…" : text;
    }
}
