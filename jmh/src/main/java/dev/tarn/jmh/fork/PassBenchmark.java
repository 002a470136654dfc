package dev.tarn.jmh.fork;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A fork runs one script, and each of its iterations is one pass over the workload. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
public class PassBenchmark {
    @Param("")
    public String script = "";

    @Param("")
    public String outcome = "";

    private @Nullable ScriptRunner runner;

    @Setup
    public void connect() throws IOException, SQLException {
        runner = new ScriptRunner(Script.read(Path.of(script)));
    }

    @Benchmark
    public void pass() throws SQLException {
        requireNonNull(runner).runPass();
    }

    @TearDown
    public void finish() throws IOException, SQLException {
        requireNonNull(runner).finish(Path.of(outcome));
    }
}
