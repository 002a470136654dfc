package dev.tarn.oracle.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oracle.Answer;
import dev.tarn.oracle.Engines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random queries over random tables give DuckDB's rows. The system properties {@code tarn.seed}, {@code tarn.first}
 * and {@code tarn.queries} choose other queries than the usual ones.
 *
 * <p>Among those, about one in 6,000 meets a fault of DuckDB's, mostly a correlated subquery whose total of no rows it
 * loses. {@code found-by-chance.test} has the right answers.
 */
class RandomQueryTest {
    private static final int QUERIES_PER_ROUND = 1000;
    private static final int MOST_SHRUNK = 40;

    private static final List<String> ZONES = List.of("America/New_York", "Asia/Kolkata", "UTC");

    /** Every so many queries are also asked with no shortcuts. */
    private static final int PLAIN_STRIDE = 10;

    /** How a query went. The ones after the first four are faults. */
    private enum Verdict {
        SAME_ROWS,
        BOTH_EMPTY,
        BOTH_FAIL,
        BEYOND_DUCKDB,
        WRONG_ROWS,
        REFUSED,
        ERROR_MISSED
    }

    private record Outcome(Verdict verdict, String detail) {
        boolean isFault() {
            return verdict.compareTo(Verdict.BEYOND_DUCKDB) > 0;
        }
    }

    private final Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
    private int faults;

    @TempDir
    Path directory;

    @Test
    void aFewQueries() throws Exception {
        run(Long.getLong("tarn.seed", 1), Integer.getInteger("tarn.first", 0), Integer.getInteger("tarn.queries", 200));
    }

    @Tag("slow")
    @Test
    void manyQueries() throws Exception {
        run(8, 0, 1300);
    }

    private void run(long seed, int first, int count) throws Exception {
        for (int index = first; index < first + count; ) {
            int round = index / QUERIES_PER_ROUND;
            try (Engines engines = new Engines(Files.createTempDirectory(directory, "round"))) {
                Engines.execute(engines.duckDb(), "SET order_by_non_integer_literal = true");
                engines.setTimeZone(ZONES.get(round % ZONES.size()));
                List<RandomTable> tables = RandomTable.createAll(engines, mix(seed, -1 - round));
                for (; index < first + count && index / QUERIES_PER_ROUND == round && isUsable(engines); index++) {
                    ask(engines, tables, seed, index);
                }
            }
            System.out.printf("Random queries of seed %d, %d to %d: %s%n", seed, first, index - 1, counts);
        }
        assertThat(faults).as("differences, the first of them printed above").isZero();
        assertThat(counts.getOrDefault(Verdict.SAME_ROWS, 0))
                .as("queries with rows")
                .isGreaterThanOrEqualTo(count * 2 / 5);
        assertThat(counts.getOrDefault(Verdict.BEYOND_DUCKDB, 0))
                .as("queries that DuckDB could not answer")
                .isLessThanOrEqualTo(count / 50);
    }

    /** After an internal error DuckDB refuses all work, so the round goes on with a new instance. */
    private static boolean isUsable(Engines engines) {
        return !Answer.of(engines.duckDb(), "SELECT 1").failed();
    }

    private void ask(Engines engines, List<RandomTable> tables, long seed, int index) {
        Function<Dice, Outcome> trial = dice -> judge(engines, Queries.ask(dice, tables), index % PLAIN_STRIDE == 0);
        Outcome outcome = trial.apply(new Dice(mix(seed, index), Set.of()));
        counts.merge(outcome.verdict(), 1, Integer::sum);
        if (outcome.verdict() == Verdict.BEYOND_DUCKDB) {
            System.out.printf("Query %d: DuckDB %s%n", index, outcome.detail());
        }
        if (outcome.isFault()) {
            Outcome shown = faults++ < Integer.getInteger("tarn.shrunk", MOST_SHRUNK)
                    ? shrink(mix(seed, index), outcome, tables, trial)
                    : outcome;
            System.out.printf(
                    "%s, replay with -Dtarn.seed=%d -Dtarn.first=%d -Dtarn.queries=1%n%s%n%n",
                    outcome.verdict(), seed, index, shown.detail());
        }
    }

    /** Silences one choice after another, and keeps it so if the query gets shorter and still goes wrong. */
    private static Outcome shrink(long seed, Outcome found, List<RandomTable> tables, Function<Dice, Outcome> trial) {
        Set<Long> silenced = new HashSet<>();
        Dice dice = new Dice(seed, silenced);
        int length = Queries.ask(dice, tables).sql().length();
        Outcome smallest = found;
        for (long choice : dice.audible()) {
            silenced.add(choice);
            int shorter = Queries.ask(new Dice(seed, silenced), tables).sql().length();
            Outcome outcome = shorter < length ? trial.apply(new Dice(seed, silenced)) : null;
            if (outcome != null && outcome.verdict() == found.verdict()) {
                smallest = outcome;
                length = shorter;
            } else {
                silenced.remove(choice);
            }
        }
        return smallest;
    }

    private static Outcome judge(Engines engines, Queries.Question question, boolean alsoPlain) {
        UnaryOperator<Answer> arrange = question.ordered() ? UnaryOperator.identity() : Answer::sorted;
        Answer expected = arrange.apply(Answer.of(engines.duckDb(), question.sql()));
        if (expected.failed()
                && !expected.toString().matches(".*(Conversion Error|Out of Range Error|Division by zero).*")) {
            return new Outcome(Verdict.BEYOND_DUCKDB, expected + "\n" + question.sql());
        }
        for (Connection tarn : alsoPlain ? List.of(engines.tarn(), engines.plainTarn()) : List.of(engines.tarn())) {
            Answer actual = arrange.apply(Answer.of(tarn, question.sql()));
            String heading = question.sql() + (tarn == engines.tarn() ? "\n" : "\nWith no shortcuts:\n");
            if (actual.failed()
                    && !(expected.failed()
                            && String.valueOf(actual.failure().getSQLState()).startsWith("22"))) {
                return new Outcome(Verdict.REFUSED, heading + "Tarn:   " + actual);
            }
            Optional<String> difference = expected.difference(actual);
            if (difference.isPresent()) {
                return new Outcome(
                        expected.failed() ? Verdict.ERROR_MISSED : Verdict.WRONG_ROWS, heading + difference.get());
            }
        }
        return new Outcome(
                expected.failed()
                        ? Verdict.BOTH_FAIL
                        : expected.rows().isEmpty() ? Verdict.BOTH_EMPTY : Verdict.SAME_ROWS,
                "");
    }

    private static long mix(long seed, long index) {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() + index).nextLong();
    }
}
