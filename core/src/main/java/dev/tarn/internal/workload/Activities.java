package dev.tarn.internal.workload;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An engine's statements: those under way, and the latest that have ended. Thread-safe. */
public final class Activities {
    private static final int RECENT = 1000;

    private final AtomicLong ids = new AtomicLong();
    private final Set<Activity> current = new LinkedHashSet<>();
    private final Deque<Activity> recent = new ArrayDeque<>();
    private final List<Consumer<Activity>> listeners = new CopyOnWriteArrayList<>();
    private final Logger log = LoggerFactory.getLogger("dev.tarn.statements");

    public synchronized Activity start(String sql) {
        Activity activity = new Activity(ids.incrementAndGet(), sql);
        current.add(activity);
        return activity;
    }

    public void warnDropped(Activity activity) {
        log.warn(
                "The result of statement {} was dropped without being closed, and held memory until now: {}",
                activity.id(),
                activity.sql());
    }

    public void end(Activity activity, @Nullable TarnException failure) {
        activity.end(failure == null ? null : failure.kind());
        synchronized (this) {
            if (current.remove(activity)) {
                recent.add(activity);
            }
            if (recent.size() > RECENT) {
                recent.remove();
            }
        }
        if (failure != null && failure.kind() == ErrorKind.INTERNAL) {
            log.error("Statement {} met a fault in Tarn: {}", activity.id(), activity.sql(), failure);
        } else if (log.isDebugEnabled()) {
            log.debug(
                    "Statement {} {} after {} ms: {}",
                    activity.id(),
                    activity.error().map(kind -> "ended in " + kind).orElse("finished"),
                    activity.elapsed().toMillis(),
                    activity.sql());
        }
        listeners.forEach(listener -> listener.accept(activity));
    }

    /** Has each statement shown to a listener as it ends. */
    public void listen(Consumer<Activity> listener) {
        listeners.add(listener);
    }

    /** Forgets the text of the statements that have ended. */
    public synchronized void forgetTexts() {
        recent.forEach(Activity::forgetText);
    }

    public synchronized List<Activity> all() {
        return Stream.concat(recent.stream(), current.stream()).toList();
    }
}
