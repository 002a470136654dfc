package dev.tarn.jmh.search;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.lake.ServiceLog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the questions look for. There are too many rare words for a run to repeat one, but only some dozens of common words and phrases. */
public final class Needles {
    private static final int MOST_RARE_WORDS = 50_000;
    private static final int SERVICES = 40;
    private static final Pattern ORDER_AND_TRACE = Pattern.compile("order=(\\w+) trace=(\\w+)");
    private static final Pattern WORD = Pattern.compile("\\w+");

    /** Each begins a quarter of the lines. */
    private static final List<String> USUAL =
            List.of("Served request for", "Cache miss, loading profile of", "Accepted connection from");

    private static final List<String> ERRORS = List.of(
            "Connection refused by upstream", "Timeout while waiting for lock on", "Payment declined: card expired at");
    private static final List<String> CHINESE = List.of("用户登录成功", "订单支付失败", "请稍后重试");

    private final List<List<String>> rareWords;

    private Needles(List<List<String>> rareWords) {
        this.rareWords = rareWords;
    }

    /** Takes order numbers and trace ids by turns, from lines all over a log of so many rows. */
    public static Needles of(JdbcEngine log, long rows) throws SQLException {
        List<List<String>> words = new ArrayList<>();
        for (List<@Nullable Object> row : log.query("SELECT message FROM %s WHERE id %% %d = 0 ORDER BY id"
                        .formatted(ServiceLog.TABLE, Math.max(4, rows / MOST_RARE_WORDS)))
                .rows()) {
            MatchResult found = ORDER_AND_TRACE
                    .matcher(String.valueOf(row.get(0)))
                    .results()
                    .findFirst()
                    .orElseThrow();
            words.add(List.of(found.group(1 + words.size() % 2)));
        }
        return new Needles(words);
    }

    public List<List<String>> of(Question question) {
        return switch (question) {
            case RARE_WORD -> rareWords;
            case TWO_WORDS -> wordsOfOneLine();
            case PHRASE -> phrases();
            case CHINESE_PHRASE -> chinesePhrases();
            case HISTOGRAM -> wordsOfTwoLines();
        };
    }

    private static List<List<String>> wordsOfOneLine() {
        return USUAL.stream()
                .flatMap(line -> pairs(plainWords(line + " order trace")))
                .distinct()
                .toList();
    }

    private static List<List<String>> wordsOfTwoLines() {
        return pairs(english().toList())
                .flatMap(lines -> product(plainWords(lines.get(0)), plainWords(lines.get(1))))
                .toList();
    }

    private static List<List<String>> phrases() {
        return english()
                .flatMap(line -> pairs(WORD.matcher(line).results().toList())
                        .map(ends -> List.of(
                                line.substring(ends.get(0).start(), ends.get(1).end()))))
                .toList();
    }

    private static List<List<String>> chinesePhrases() {
        List<String> phrases = CHINESE.stream()
                .flatMap(line -> pairs(IntStream.range(0, line.length()).boxed().toList())
                        .map(ends -> line.substring(ends.get(0), ends.get(1) + 1)))
                .toList();
        return product(
                        phrases,
                        IntStream.range(0, SERVICES).mapToObj(n -> "svc-" + n).toList())
                .toList();
    }

    private static Stream<String> english() {
        return Stream.concat(USUAL.stream(), ERRORS.stream());
    }

    /** Leaves out the words that a peer could not find as substrings: short ones, and one that the log spells in two ways. */
    private static List<String> plainWords(String line) {
        return WORD.matcher(line)
                .results()
                .map(MatchResult::group)
                .filter(word -> word.length() > 3 && !word.equalsIgnoreCase("connection"))
                .toList();
    }

    /** Returns each item with each later one. */
    private static <T> Stream<List<T>> pairs(List<T> items) {
        return IntStream.range(0, items.size())
                .boxed()
                .flatMap(i -> product(items.subList(i, i + 1), items.subList(i + 1, items.size())));
    }

    private static <T> Stream<List<T>> product(List<T> firsts, List<T> seconds) {
        return firsts.stream().flatMap(first -> seconds.stream().map(second -> List.of(first, second)));
    }
}
