package dev.tarn.internal.vector.expression.simd;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps queries on the plain loops until the SIMD ones are seen to be as fast. Before the optimizing compiler gets round
 * to them they are a hundred times slower, and some JVMs never do. Small samples, run now and then, both measure that and
 * bring them to the compiler's notice. Thread-safe.
 */
final class SimdTrial {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int MOST_ROUNDS = 20_000;
    /** One round may be luck. */
    private static final int WINS_IN_A_ROW = 3;

    private static final int SAMPLE = 1024;
    private static final int SAMPLE_WIDTH = 11;

    private final Loops candidate;
    private final Lock lock = new ReentrantLock();
    private final MemoryBudget budget = new MemoryBudget(1 << 20);
    private final Arena arena = budget.newArena();
    private final List<Consumer<Loops>> samples = samples(arena);
    private long nextRoundAt = System.nanoTime();
    private int rounds;
    private int wins;
    private volatile @Nullable Loops verdict;

    SimdTrial(Loops candidate) {
        this.candidate = candidate;
    }

    /** They take each branch that real data does, lest the compiled code be thrown away at first use. */
    private static List<Consumer<Loops>> samples(Arena arena) {
        LongVector values = new LongVector(arena);
        LongStream.range(0, SAMPLE).forEach(values::append);
        Buffer bytes = values.data();
        int[] ids = IntStream.range(0, SAMPLE).toArray();
        int[] out = new int[SAMPLE];
        return List.of(
                loops -> loops.findAny(ids, SAMPLE - 1, new int[] {SAMPLE / 2}, out),
                loops -> loops.unpack(bytes, 0, SAMPLE_WIDTH, SAMPLE / 8, out, 0),
                loops -> loops.selectRange(Column.flat(values), SAMPLE, 0, SAMPLE / 2, true, out),
                loops -> loops.findPair(bytes, 0, (SAMPLE - 1L) * Long.BYTES, (byte) -1, (byte) 2, 1, (byte) 0));
    }

    /** Returns the loops to use now, after running a round if one is due. */
    Loops leader() {
        if (verdict == null && lock.tryLock()) {
            try {
                if (verdict == null && System.nanoTime() - nextRoundAt >= 0) {
                    runRound();
                }
            } finally {
                lock.unlock();
            }
        }
        return Objects.requireNonNullElse(verdict, PlainLoops.INSTANCE);
    }

    private void runRound() {
        boolean keptUp = true;
        for (Consumer<Loops> sample : samples) {
            keptUp &= time(sample, candidate) < 2 * time(sample, PlainLoops.INSTANCE);
        }
        wins = keptUp ? wins + 1 : 0;
        nextRoundAt = System.nanoTime() + PAUSE_NANOS;
        if (wins == WINS_IN_A_ROW || ++rounds == MOST_ROUNDS) {
            verdict = wins == WINS_IN_A_ROW ? candidate : PlainLoops.INSTANCE;
            arena.close();
            budget.close();
        }
    }

    /** Times a second run, since the first fetches code and data from memory. */
    private static long time(Consumer<Loops> sample, Loops loops) {
        sample.accept(loops);
        long start = System.nanoTime();
        sample.accept(loops);
        return System.nanoTime() - start;
    }
}
