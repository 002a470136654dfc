package dev.tarn.spark;

import dev.tarn.Session;
import dev.tarn.Tarn;
import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/** Names an engine, which each JVM opens once and keeps, so that its caches serve one task after another. */
record Engine(String warehouse, Map<String, String> settings) implements Serializable {
    private static final long KILL_CHECK_MILLIS = 50;
    private static final Map<Engine, Tarn> OPEN = new ConcurrentHashMap<>();

    private static final ScheduledExecutorService WATCH = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "tarn-spark-kills");
        thread.setDaemon(true);
        return thread;
    });

    Tarn open() {
        return OPEN.computeIfAbsent(this, first -> {
            Tarn.Builder builder = Tarn.builder(warehouse);
            settings.forEach(builder::set);
            return builder.open();
        });
    }

    /** Returns a session that ends with the running task. Spark only marks a task as killed, so that mark is watched. */
    Session sessionOfTask() {
        TaskContext task = TaskContext.get();
        Session session = open().newSession();
        Future<?> watching = WATCH.scheduleWithFixedDelay(
                () -> {
                    if (task.isInterrupted()) {
                        session.cancel();
                    }
                },
                KILL_CHECK_MILLIS,
                KILL_CHECK_MILLIS,
                TimeUnit.MILLISECONDS);
        task.addTaskCompletionListener((TaskCompletionListener) ended -> {
            watching.cancel(false);
            session.close();
        });
        return session;
    }
}
