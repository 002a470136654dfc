package dev.tarn.jmh.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.jmh.engine.Answer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class TrialTest {
    private static final int USERS = 50;

    @Test
    void enginesAreTimedOnTheSameUsersAndSeeNoneTwice() throws Exception {
        List<Integer> slowUsers = new ArrayList<>();
        List<Integer> fastUsers = new ArrayList<>();
        Trial slow = run(2, 5, user -> slowUsers.add(user) ? user : 0);
        Trial fast = run(20, 20, user -> fastUsers.add(user) ? (long) user : 0);

        assertThat(fast.requireSameAnswers(slow)).isEqualTo(5);
        assertThat(fastUsers).hasSize(40).doesNotHaveDuplicates().containsSequence(slowUsers.subList(2, 7));
    }

    @Test
    void anEngineWithAClockOfItsOwnIsTimedByIt() throws Exception {
        Iterator<Integer> millis = List.of(900, 30, 10, 20).iterator();
        Trial trial = run(1, 3, new FakeEngine(user -> new Answer(List.of(), Duration.ofMillis(millis.next()))));

        assertThat(trial.ownMedianMillis()).contains(20.0);
        assertThat(run(1, 3, user -> user).ownMedianMillis()).isEmpty();
    }

    @Test
    void oneWrongValueFailsTheRun() throws Exception {
        Trial right = run(0, USERS, user -> user);
        Trial wrong = run(0, USERS, user -> user == 7 ? 8 : user);

        assertThatThrownBy(() -> right.requireSameAnswers(wrong)).hasMessageContaining("differ for user u7");
    }

    @Test
    void answersMatchByValueAndOrder() {
        LocalDateTime time = LocalDateTime.parse("2026-01-02T03:04:05.678");
        assertThat(row(1L, new BigDecimal("2.50"), time, 0.1 + 0.2, null)
                        .matches(row(
                                BigInteger.ONE, new BigDecimal("2.5"), java.sql.Timestamp.valueOf(time), 0.3, null)))
                .isTrue();
        assertThat(row(1, 2).matches(row(2, 1))).isFalse();
        assertThat(row(1, 2).matches(row(1))).isFalse();
        assertThat(row(1, null).matches(row(1, 0))).isFalse();
        assertThat(row(0.3).matches(row(0.3001))).isFalse();
    }

    private static Answer row(Object... values) {
        return new Answer(List.of(Arrays.asList(values)));
    }

    private static Trial run(int warmUps, int timed, IntFunction<Object> valueOfUser) throws Exception {
        return run(warmUps, timed, new FakeEngine(user -> row(valueOfUser.apply(user))));
    }

    private static Trial run(int warmUps, int timed, FakeEngine engine) throws Exception {
        Trial trial = new Trial(engine, "query", USERS);
        for (int i = 0; i < warmUps + timed; i++) {
            (i < warmUps ? trial.nextWarmUp() : trial.nextTimed()).call();
        }
        return trial;
    }

    private record FakeEngine(IntFunction<Answer> answerOfUser) implements dev.tarn.jmh.engine.Engine {
        @Override
        public String name() {
            return "fake";
        }

        @Override
        public Callable<Answer> prepare(String sql, int user) {
            return () -> answerOfUser.apply(user);
        }
    }
}
