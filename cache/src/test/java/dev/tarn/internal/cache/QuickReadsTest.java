package dev.tarn.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class QuickReadsTest {
    private static final long QUICK = 5_000;
    private static final long SLOW = 2_000_000;

    private final ByteSource local = LocalFile.immutable(Path.of("any"), 1 << 30);
    private final QuickReads reads = new QuickReads();

    @Test
    void trustIsEarnedByQuickReadsAndLostBySlowOnes() {
        assertThat(reads.isExpected(local, 100)).isFalse();
        note(local, QUICK, 100);
        assertThat(reads.isExpected(local, 100)).isTrue();
        note(local, SLOW, 1);
        assertThat(reads.isExpected(local, 100)).isTrue();
        note(local, SLOW, 1);
        assertThat(reads.isExpected(local, 100)).isFalse();
    }

    @Test
    void longReadsAndOtherSourcesAlwaysGoToTheirOwnThreads() {
        ByteSource remote = new FakeSource(100);
        note(local, QUICK, 100);
        note(remote, QUICK, 100);
        assertThat(reads.isExpected(local, 2 << 20)).isFalse();
        assertThat(reads.isExpected(remote, 100)).isFalse();
    }

    private void note(ByteSource source, long nanos, int times) {
        for (int i = 0; i < times; i++) {
            reads.note(source, 100, nanos);
        }
    }
}
