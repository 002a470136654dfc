package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.BenchmarkLake;
import java.util.concurrent.Callable;

/** One way to answer queries on the lake. */
public interface Engine {
    String name();

    /** Returns false for a peer that does other work, so that its rows are not to be compared with Tarn's. */
    default boolean givesSameRows() {
        return true;
    }

    /** Names what a run asks for, in an error. */
    default String describe(int user) {
        return "user " + BenchmarkLake.userId(user);
    }

    /** Does whatever is not to be timed, and returns the rest: running the query and fetching every value. */
    Callable<Answer> prepare(String sql, int user) throws Exception;
}
