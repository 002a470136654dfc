package dev.tarn.jmh.states;

import dev.tarn.jmh.fork.ScriptRunner;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import joptsimple.OptionParser;
import org.apache.commons.math3.distribution.TDistribution;
import org.duckdb.DuckDBDriver;
import org.openjdk.jmh.runner.Runner;

/** Finds the jars of each engine, so that a JVM is given no others. */
public final class ClassPaths {
    static final String OWN = "java.class.path";

    /** The launcher sets this to what an application gets with Tarn. */
    private static final String TARN = "tarn.classpath";

    private ClassPaths() {}

    /** Returns false if Tarn's jars cannot be told from the benchmark's, and it gets all but DuckDB's. */
    public static boolean areExact() {
        return System.getProperty(TARN) != null;
    }

    static String tarn() {
        return System.getProperty(
                TARN,
                Arrays.stream(System.getProperty(OWN).split(File.pathSeparator, -1))
                        .filter(entry ->
                                !Path.of(entry).toAbsolutePath().toString().equals(duckDb()))
                        .collect(Collectors.joining(File.pathSeparator)));
    }

    static String duckDb() {
        return of(DuckDBDriver.class);
    }

    /** Adds the classes that run a script. */
    static String withRunner(String engine) {
        return String.join(File.pathSeparator, engine, of(ScriptRunner.class));
    }

    /** Adds those, and JMH with its two libraries. */
    static String withJmh(String engine) {
        return String.join(
                File.pathSeparator,
                withRunner(engine),
                of(Runner.class),
                of(OptionParser.class),
                of(TDistribution.class));
    }

    private static String of(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
    }
}
