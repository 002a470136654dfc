package dev.tarn.internal.session;

import dev.tarn.internal.catalog.StatementPins;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.result.OpenCursors;
import dev.tarn.internal.statement.SessionState;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import dev.tarn.internal.workload.Activities;
import dev.tarn.internal.workload.Activity;
import dev.tarn.internal.workload.Deadlines;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Starts the statements of all sessions, and sees to it that each is listed, timed out and released. Thread-safe.
 *
 * @param open the statements that must end before the engine does
 * @param aborting runs what ends a statement that has timed out, which may block
 */
public record StatementLauncher(
        StatementContext.Shared shared,
        SnapshotLeases leases,
        Activities activities,
        OpenCursors open,
        Deadlines deadlines,
        Executor aborting) {

    /**
     * @param ofSession the statements that must end before the session does
     * @param sql what the system views show
     * @param watcher is shown the cursor first, and can then cancel it at any stage
     */
    Cursor begin(
            SessionState session,
            OpenCursors ofSession,
            String sql,
            Consumer<Cursor> watcher,
            Consumer<StatementContext> work) {
        Activity activity = activities.start(sql);
        StatementPins pins = new StatementPins(leases, activity.id());
        AtomicReference<@Nullable Future<?>> deadline = new AtomicReference<>();
        Cursor cursor = new Cursor(session.settings().timeZone(), pins::explain, ended -> {
            Optional.ofNullable(deadline.get()).ifPresent(timer -> timer.cancel(false));
            pins.end();
            ofSession.remove(ended);
            open.remove(ended);
            if (ended.wasDropped()) {
                activities.warnDropped(activity);
            }
            activities.end(activity, ended.failure());
        });
        cursor.setTimeout(session.settings().session().queryTimeout());
        watcher.accept(cursor);
        cursor.begin(() -> {
            open.add(cursor);
            ofSession.add(cursor);
            if (!cursor.timeout().isZero()) {
                deadline.set(stopAtTimeout(cursor));
            }
            work.accept(new StatementContext(shared, session, cursor, pins, activity));
        });
        return cursor;
    }

    /** A statement whose rows nobody is reading cannot notice, so it is also ended for its reader. */
    private Future<?> stopAtTimeout(Cursor cursor) {
        return deadlines.after(cursor.timeout(), () -> {
            Failures.insist(cursor::timeOut);
            Failures.insist(() -> aborting.execute(cursor::abort));
        });
    }
}
