package dev.tarn.shell;

import dev.tarn.Ingest;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Tells how some ingests are doing: on one line of a terminal, and otherwise now and then, as for a log. */
final class IngestProgress {
    private static final Duration LOG_EVERY = Duration.ofSeconds(10);
    private static final Duration WARN_EVERY = Duration.ofMinutes(10);

    private final List<Ingest> ingests;
    private final Screen screen;
    private final Instant started = Instant.now();

    /** When each kind of warning was last given. */
    private final Map<String, Instant> warned = new HashMap<>();

    private Instant logged = started;
    private String loggedLine = "";

    IngestProgress(List<Ingest> ingests, Screen screen) {
        this.ingests = ingests;
        this.screen = screen;
    }

    /** Throws if an ingest has failed for good. */
    void show() {
        for (Ingest ingest : ingests) {
            Ingest.Status status = ingest.status();
            if (status.hasFailed()) {
                throw status.failure().orElseThrow();
            }
            status.failure().ifPresent(failure -> warn(failure.getMessage() + " Trying again."));
            status.warnings().forEach(this::warn);
        }
        Duration lag = ingests.stream()
                .map(ingest -> ingest.status().lag())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        String line = "%s, lag %s".formatted(counts(), Figures.time(lag));
        if (screen.showsProgress()) {
            screen.beginProgress();
            screen.showProgress(line);
        } else if (!line.equals(loggedLine) && Instant.now().isAfter(logged.plus(LOG_EVERY))) {
            screen.say(line);
            logged = Instant.now();
            loggedLine = line;
        }
    }

    private void warn(String warning) {
        String kind = warning.replaceAll("[\\d.,]+( \\w*B)?", "");
        if (Instant.now().isAfter(warned.getOrDefault(kind, Instant.EPOCH).plus(WARN_EVERY))) {
            warned.put(kind, Instant.now());
            screen.say("Warning: " + warning);
        }
    }

    String summary() {
        return counts() + " in " + Figures.time(Duration.between(started, Instant.now()));
    }

    private String counts() {
        return "%s written by %d checkpoint%s"
                .formatted(
                        Figures.rows(total(Ingest.Status::rowsWritten)),
                        total(Ingest.Status::checkpoints),
                        total(Ingest.Status::checkpoints) == 1 ? "" : "s");
    }

    private long total(ToLongFunction<Ingest.Status> figure) {
        return ingests.stream().map(Ingest::status).mapToLong(figure).sum();
    }
}
