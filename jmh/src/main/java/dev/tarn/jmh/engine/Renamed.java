package dev.tarn.jmh.engine;

import java.util.concurrent.Callable;

/** Tarn as its own peer, under other conditions. */
public record Renamed(String name, Engine engine, boolean givesSameRows) implements Engine {
    @Override
    public Callable<Answer> prepare(String sql, int user) throws Exception {
        return engine.prepare(sql, user);
    }
}
