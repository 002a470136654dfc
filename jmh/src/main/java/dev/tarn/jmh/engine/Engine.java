package dev.tarn.jmh.engine;

import java.util.concurrent.Callable;

/** One way to answer queries on the lake. */
public interface Engine {
    String name();

    /** Does whatever is not to be timed, and returns the rest: running the query and fetching every value. */
    Callable<Answer> prepare(String sql, int user) throws Exception;
}
