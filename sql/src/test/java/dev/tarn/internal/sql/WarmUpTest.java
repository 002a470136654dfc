package dev.tarn.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** An engine drops a failure to warm up, so only this would show one. */
class WarmUpTest {
    private final AtomicInteger steps = new AtomicInteger();

    @Test
    void runsToItsEndAndDoesLessOnceAStatementHasCome() {
        assertThat(WarmUp.run(() -> steps.incrementAndGet() < 0, () -> false)).isTrue();
        int all = steps.getAndSet(0);

        assertThat(WarmUp.run(() -> steps.incrementAndGet() < 0, () -> true)).isTrue();
        assertThat(steps).hasValue(all - (WarmUp.STATEMENTS.size() - 1));
    }

    @Test
    void stopsBeforeItsNextStep() {
        assertThat(WarmUp.run(() -> steps.incrementAndGet() == 2, () -> false)).isFalse();
        assertThat(steps).hasValue(2);
    }
}
