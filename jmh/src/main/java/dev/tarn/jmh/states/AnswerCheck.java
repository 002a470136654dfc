package dev.tarn.jmh.states;

import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.fork.Outcome;
import dev.tarn.jmh.fork.Script;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds the rows of the first engine in a round, and fails if a later one gives others. */
final class AnswerCheck {
    private record Given(String engine, Script.Step step, Answer answer) {}

    /** A query, and how many timed runs of it came before. */
    private record RunOf(int query, int earlier) {}

    private final Map<RunOf, Given> expected = new HashMap<>();

    void check(String engine, List<Script.Step> steps, List<Outcome.Run> runs) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < steps.size(); i++) {
            Script.Step step = steps.get(i);
            Answer answer = runs.get(i).answer();
            Given first = expected.putIfAbsent(
                    new RunOf(step.query(), counts.merge(step.query(), 1, Integer::sum) - 1),
                    new Given(engine, step, answer));
            if (first != null && !first.answer().matches(answer)) {
                throw new IllegalStateException(
                        "The answers differ for query %d with the parameters %s.%n%s%n%s: %s%n%s: %s"
                                .formatted(
                                        step.query(),
                                        first.step().parameters(),
                                        first.step().sql(),
                                        first.engine(),
                                        first.answer().rows(),
                                        engine,
                                        answer.rows()));
            }
        }
    }
}
