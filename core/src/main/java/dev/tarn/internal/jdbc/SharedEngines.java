package dev.tarn.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.engine.Engine;
import java.util.HashMap;
import java.util.Map;

/** Keeps one engine open for each URL that has a connection. Thread-safe. */
public final class SharedEngines {
    private record Shared(Engine engine, int connections) {}

    private final Map<JdbcUrl, Shared> open = new HashMap<>();

    synchronized Engine acquire(JdbcUrl url) {
        Shared before = open.get(url);
        Shared after = before == null
                ? new Shared(Engine.open(url.warehouse(), url.settings()), 1)
                : new Shared(before.engine(), before.connections() + 1);
        open.put(url, after);
        return after.engine();
    }

    void release(JdbcUrl url) {
        Shared before;
        synchronized (this) {
            before = requireNonNull(open.remove(url));
            if (before.connections() > 1) {
                open.put(url, new Shared(before.engine(), before.connections() - 1));
                return;
            }
        }
        before.engine().close();
    }
}
