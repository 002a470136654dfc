package dev.tarn.shell;

import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Script;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.shell.format.Format;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs statements in one session, showing their progress and writing their results. Any thread may cancel. */
final class Statements implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration TICK = Duration.ofMillis(200);

    private final Session session;
    private final Format format;
    private final Screen screen;
    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private volatile boolean cancelled;

    Statements(Tarn tarn, Format format, Screen screen) {
        this.session = tarn.newSession();
        this.format = format;
        this.screen = screen;
    }

    String database() {
        return session.database();
    }

    /** Runs a script up to its first failure, and tells {@code done} of each statement that succeeds. */
    void runScript(String text, Consumer<Outcome> done) throws IOException {
        cancelled = false;
        List<String> statements = Script.of(text).statements();
        int searchFrom = 0;
        for (String sql : statements) {
            int start = Math.max(0, text.indexOf(sql, searchFrom));
            searchFrom = start + sql.length();
            try {
                done.accept(run(sql));
            } catch (TarnException e) {
                if (statements.size() == 1 || e.kind() == ErrorKind.CANCELLED) {
                    throw e;
                }
                long line = 1 + text.chars().limit(start).filter(c -> c == '\n').count();
                throw new TarnException(
                        e.kind(),
                        "%s\nThe statement starts on line %d of the script, which stopped there."
                                .formatted(e.getMessage(), line),
                        e);
            }
        }
    }

    Outcome run(String sql, Object... parameters) throws IOException {
        if (cancelled) {
            throw new TarnException(ErrorKind.CANCELLED, "The statement was cancelled");
        }
        screen.beginProgress();
        Future<?> ticks =
                ticker.scheduleWithFixedDelay(this::tick, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
        try (Result result = session.query(sql, parameters)) {
            result.warnings().forEach(warning -> screen.say("Warning: " + warning));
            screen.beginProgress();
            OptionalLong returned = result.columns().isEmpty()
                    ? OptionalLong.empty()
                    : OptionalLong.of(format.write(result.columns(), result.iterator(), screen.results()));
            return new Outcome(returned, result.updateCount(), result.profile());
        } finally {
            ticks.cancel(false);
            screen.endProgress();
            screen.results().flush();
        }
    }

    private void tick() {
        if (cancelled) {
            // The request may have come just before the statement began.
            session.cancel();
        }
        session.progress()
                .filter(profile -> profile.elapsed().compareTo(PATIENCE) > 0)
                .map(Statements::progress)
                .ifPresent(screen::showProgress);
    }

    private static String progress(Profile profile) {
        List<Profile.Scan> scans = profile.scans();
        long files = scans.stream().mapToLong(scan -> scan.files().kept()).sum();
        String line = Figures.time(profile.elapsed()) + ", "
                + Figures.rows(scans.stream().mapToLong(Profile.Scan::rows).sum());
        return files == 0
                ? line
                : "%s, %d of %d files, %s"
                        .formatted(
                                line,
                                scans.stream()
                                        .mapToLong(Profile.Scan::filesOpened)
                                        .sum(),
                                files,
                                Figures.bytes(scans.stream()
                                        .mapToLong(Figures::bytesRead)
                                        .sum()));
    }

    /** Stops the running statement, and the rest of its script. */
    void cancel() {
        cancelled = true;
        session.cancel();
    }

    @Override
    public void close() {
        ticker.shutdownNow();
        session.close();
    }

    /** How a statement ended: a query has {@code returned} rows, and an INSERT has {@code written} them. */
    record Outcome(OptionalLong returned, OptionalLong written, Profile profile) {
        String summary() {
            String what = returned.isPresent()
                    ? Figures.rows(returned.getAsLong())
                    : written.isPresent() ? Figures.rows(written.getAsLong()) + " written" : "Done";
            return what + " in " + Figures.time(profile.elapsed());
        }
    }
}
