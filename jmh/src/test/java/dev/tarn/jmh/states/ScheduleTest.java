package dev.tarn.jmh.states;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.fork.Outcome;
import dev.tarn.jmh.fork.Script;
import dev.tarn.jmh.lake.BenchmarkLake;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final Map<Integer, String> QUERIES =
            new TreeMap<>(Map.of(1, "SELECT :user", 2, "SELECT 2", 3, "SELECT :user, :user"));

    private final Schedule schedule = new Schedule(QUERIES, 100, 2, 2, 3);

    @Test
    void enginesAreTimedOnTheSameUsersAndHaveSeenNone() {
        List<String> timed = new ArrayList<>();
        List<String> seen = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            Script few = schedule.script(engine(3, 3), round);
            Script many = schedule.script(engine(4, 500), round);
            assertThat(many.timedSteps()).isEqualTo(few.timedSteps());
            timed.addAll(users(few.timedSteps()));
            many.passes().subList(0, many.warmUps()).forEach(pass -> seen.addAll(users(pass)));
        }

        assertThat(timed).hasSize(24).doesNotHaveDuplicates().doesNotContainAnyElementsOf(seen);
        assertThat(timed.subList(0, 3))
                .map(user -> BenchmarkLake.deviceIds(Integer.parseInt(user.substring(1)))
                        .size())
                .containsExactly(1, 2, 3);
    }

    @Test
    void onlyLookupsHaveTheLongWarmUp() {
        Script script = schedule.script(engine(4, 500), 0);

        assertThat(script.passes().stream()
                        .limit(script.warmUps())
                        .flatMap(List::stream)
                        .collect(Collectors.groupingBy(Script.Step::query, Collectors.counting())))
                .isEqualTo(Map.of(1, 500L, 2, 4L, 3, 500L));
    }

    @Test
    void tooFewUsersAreRefused() {
        assertThatThrownBy(() -> new Schedule(QUERIES, 24, 2, 2, 3)).hasMessageContaining("more than 24 users");
    }

    @Test
    void oneWrongRowFailsTheRound() {
        List<Script.Step> steps = schedule.script(engine(0, 0), 0).timedSteps();
        List<Script.Step> third =
                steps.stream().filter(step -> step.query() == 3).toList();
        AnswerCheck answers = new AnswerCheck();
        answers.check("Tarn", steps, echoes(steps));
        answers.check("a peer with one query", third, echoes(third));

        List<Outcome.Run> wrong = new ArrayList<>(echoes(third));
        wrong.set(5, wrong.get(4));
        assertThatThrownBy(() -> answers.check("a wrong peer", third, wrong))
                .hasMessageContainingAll(
                        "differ for query 3", third.get(5).parameters().toString(), "a wrong peer");
    }

    private static List<Outcome.Run> echoes(List<Script.Step> steps) {
        return steps.stream()
                .map(step -> new Outcome.Run(Duration.ZERO, new Answer(List.of(new ArrayList<>(step.parameters())))))
                .toList();
    }

    private static List<String> users(List<Script.Step> steps) {
        return steps.stream()
                .flatMap(step -> step.parameters().stream().limit(1))
                .toList();
    }

    private static Contender engine(int warmUps, int lookupWarmUps) {
        return new Contender("", "", List.of(), Path.of(""), "", Map.of(), List.of(), warmUps, lookupWarmUps, null);
    }
}
