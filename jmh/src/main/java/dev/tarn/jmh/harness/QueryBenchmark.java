package dev.tarn.jmh.harness;

import static java.util.Objects.requireNonNull;

import dev.tarn.jmh.engine.Answer;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Has JMH time a {@link Trial}. It does not fork: the engines share one JVM, and keep their caches from trial to trial. */
@State(Scope.Benchmark)
public class QueryBenchmark {
    /** JMH makes the instances of this class, and passes them nothing but text. */
    private static volatile @Nullable Trial current;

    private @Nullable Callable<Answer> next;

    /** Warms up for {@code time}, measures for as long again, and returns the median in milliseconds. */
    static synchronized double medianMillis(Trial trial, Duration time) throws RunnerException {
        current = trial;
        TimeValue each = TimeValue.milliseconds(time.toMillis());
        OptionsBuilder options = new OptionsBuilder();
        options.include(QueryBenchmark.class.getName())
                .forks(0)
                .mode(Mode.SampleTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .warmupIterations(1)
                .warmupTime(each)
                .measurementIterations(1)
                .measurementTime(each)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        return new Runner(options.build())
                .runSingle()
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
    }

    @Setup(Level.Invocation)
    public void chooseUser(IterationParams iteration) throws Exception {
        Trial trial = requireNonNull(current);
        next = iteration.getType() == IterationType.WARMUP ? trial.nextWarmUp() : trial.nextTimed();
    }

    @Benchmark
    public Answer query() throws Exception {
        return requireNonNull(next).call();
    }
}
