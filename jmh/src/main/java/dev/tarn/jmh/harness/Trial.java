package dev.tarn.jmh.harness;

import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.engine.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One query on one engine, run again and again for a different user each time.
 *
 * <p>The order of users depends on the query alone. Timed runs take them from the front and warm-up runs from the back, so every engine is timed on the same first users, none of which it has seen, and the timed answers are the ones compared.
 */
final class Trial {
    private static final int ANSWERS_KEPT = 200;

    private final Engine engine;
    private final String sql;
    private final List<Integer> users;
    private final List<Answer> answers = new ArrayList<>();
    private final List<Duration> ownTimes = new ArrayList<>();
    private int warmUpRuns;
    private int timedRuns;

    Trial(Engine engine, String sql, int userCount) {
        this.engine = engine;
        this.sql = sql;
        users = IntStream.range(0, userCount).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(users, new Random(sql.hashCode()));
    }

    Callable<Answer> nextWarmUp() throws Exception {
        return engine.prepare(sql, users.get(users.size() - 1 - warmUpRuns++ % users.size()));
    }

    Callable<Answer> nextTimed() throws Exception {
        Callable<Answer> run = engine.prepare(sql, users.get(timedRuns++ % users.size()));
        return () -> {
            Answer answer = run.call();
            if (answers.size() < ANSWERS_KEPT) {
                answers.add(answer);
            }
            if (answer.elapsed() != null) {
                ownTimes.add(answer.elapsed());
            }
            return answer;
        };
    }

    /** Returns the median of the timed runs by the engine's own clock, if it has one. */
    Optional<Double> ownMedianMillis() {
        return ownTimes.stream().sorted().skip(ownTimes.size() / 2).findFirst().map(time -> time.toNanos() / 1e6);
    }

    /** Returns how many answers were compared. */
    int requireSameAnswers(Trial other) {
        int shared = Math.min(answers.size(), other.answers.size());
        for (int i = 0; i < shared; i++) {
            if (!answers.get(i).matches(other.answers.get(i))) {
                throw new IllegalStateException("The answers differ for %s.%n%s%n%s: %s%n%s: %s"
                        .formatted(
                                engine.describe(users.get(i)),
                                sql,
                                engine.name(),
                                answers.get(i).rows(),
                                other.engine.name(),
                                other.answers.get(i).rows()));
            }
        }
        return shared;
    }
}
