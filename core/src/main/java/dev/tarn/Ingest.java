package dev.tarn;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.TarnException;
import dev.tarn.internal.ingest.IngestRequest;
import dev.tarn.internal.ingest.IngestState;
import dev.tarn.internal.ingest.Ingestion;
import dev.tarn.internal.ingest.Ingests;
import dev.tarn.internal.settings.IngestSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * A continuous write to one table, of rows that the application appends or that another table gains.
 *
 * <pre>{@code
 * try (Ingest ingest = tarn.ingest("collector").into("logs.app_log").set("freshness", "2s").start()) {
 *     for (long offset = ingest.position("queue"); ; offset++) {
 *         ingest.appendJsonAt("queue", offset, queue.read(offset));
 *     }
 * }
 * }</pre>
 *
 * <p>Rows become durable and visible together, at checkpoints, and not before. A checkpoint also stores how far each source
 * has been read, so a source that can be read again from its {@link #position} loses no row and doubles none, however the
 * process ends.
 *
 * <p>All methods are thread-safe. Appending waits while the writer is behind. A row that is refused harms no other.
 */
public final class Ingest implements AutoCloseable {
    private final Ingestion running;

    private Ingest(Ingestion running) {
        this.running = running;
    }

    /** Appends a row that has no offset: a value for each column, which is converted as {@code CAST} would. */
    public void append(@Nullable Object... values) {
        running.appendValues(null, 0, rowOf(values));
    }

    /**
     * Appends the row at an offset of a source, such as a line of a file. A source's offsets must rise, and may have gaps.
     *
     * @return false if the row was passed over, because the source had got past that offset already
     */
    public boolean appendAt(String source, long offset, @Nullable Object... values) {
        return running.appendValues(requireNonNull(source, "source"), offset, rowOf(values));
    }

    /** Java passes a lone {@code null} argument as the array itself. */
    private static @Nullable Object[] rowOf(@Nullable Object @Nullable [] values) {
        return values == null ? new Object[1] : values;
    }

    /** Appends a JSON object, whose keys name columns in any case. A missing key is NULL. Other keys are passed over, with a warning in {@link #status}, unless {@code unknown_keys} is {@code refuse}. */
    public void appendJson(String object) {
        running.appendJson(null, 0, object);
    }

    /** Does what {@link #appendAt} does, for a JSON object. */
    public boolean appendJsonAt(String source, long offset, String object) {
        return running.appendJson(requireNonNull(source, "source"), offset, object);
    }

    /** Copies the rows of a batch one by one, so a checkpoint may fall between them. Vectors fill columns by name, and other columns are NULL. */
    public void appendBatch(VectorSchemaRoot batch) {
        running.appendArrow(null, 0, batch);
    }

    /**
     * Does what {@link #appendAt} does, for rows whose offsets count up from {@code firstOffset}.
     *
     * @return how many were not passed over
     */
    public int appendBatchAt(String source, long firstOffset, VectorSchemaRoot batch) {
        return running.appendArrow(requireNonNull(source, "source"), firstOffset, batch);
    }

    /** Moves a source's {@link #position} forward with the next checkpoint, past offsets that hold no row. A lower one changes nothing. */
    public void skipTo(String source, long position) {
        running.skipTo(requireNonNull(source, "source"), position);
    }

    /**
     * Waits until all rows appended so far, or all that a followed table has now, are synced to disk and visible.
     *
     * @throws TarnException if that fails. After a failure that may pass, such as a full disk, the rows are kept and tried
     *     again. After any other, the ingest has stopped.
     */
    public void checkpoint() {
        running.checkpoint();
    }

    /** Returns the offset after the last one committed for a source, in this run or an earlier one, or 0 if there is none. */
    public long position(String source) {
        return positions().getOrDefault(source, 0L);
    }

    /** Returns the {@link #position} of each source that has one. */
    public Map<String, Long> positions() {
        return running.progress().position();
    }

    public Status status() {
        return new Status(running.progress());
    }

    /** Commits the rows that were appended, and stops. If that fails, it throws and drops them. Closing again does nothing. */
    @Override
    public void close() {
        running.close();
    }

    /** What an ingest had committed at one moment, since it started. */
    public static final class Status {
        private final IngestState progress;

        private Status(IngestState progress) {
            this.progress = progress;
        }

        public long checkpoints() {
            return progress.checkpoints();
        }

        /** Returns how many rows went into the pipeline. */
        public long rowsRead() {
            return progress.rowsRead();
        }

        /** Returns how many rows came out of it. */
        public long rowsWritten() {
            return progress.rowsWritten();
        }

        /** Returns how long the oldest row of the last checkpoint took to become visible. */
        public Duration lag() {
            return progress.lag();
        }

        /** Returns the mean size of the last checkpoint's files. */
        public long meanFileBytes() {
            return progress.meanFileBytes();
        }

        /** Returns a sentence for each of freshness and file size that the last checkpoint did not meet. */
        public List<String> warnings() {
            return progress.warnings();
        }

        /** Returns why checkpoints are failing, if they are. */
        public Optional<TarnException> failure() {
            return Optional.ofNullable(progress.failure());
        }

        /** Returns whether a failure has ended the ingest, which then only needs closing. */
        public boolean hasFailed() {
            return progress.hasEnded();
        }
    }

    /** Collects what an ingest is to do. It needs {@link #into} or {@link #pipeline}. */
    public static final class Builder {
        private final Ingests ingests;
        private final String database;
        private final String writer;
        private @Nullable String into;
        private @Nullable String pipeline;
        private @Nullable String columns;
        private @Nullable String follow;
        private IngestSettings settings = IngestSettings.DEFAULTS;

        Builder(Ingests ingests, String database, String writer) {
            this.ingests = ingests;
            this.database = database;
            this.writer = writer;
        }

        /** Writes the rows to a table as they are, each column to the one of its name. */
        public Builder into(String table) {
            this.into = table;
            return this;
        }

        /** Writes the rows with an INSERT or a MERGE that reads them from the table {@code incoming}. It runs once for each checkpoint. */
        public Builder pipeline(String sql) {
            this.pipeline = sql;
            return this;
        }

        /** Declares the columns of the rows, as in {@code "id BIGINT, agent STRING"}. Otherwise they are the target's, and follow it when it is altered. */
        public Builder columns(String declarations) {
            this.columns = declarations;
            return this;
        }

        /** Takes the rows from a table: all that it has the first time, and from then on those that it gains. */
        public Builder follow(String table) {
            this.follow = table;
            return this;
        }

        /**
         * Sets {@code freshness}, {@code checkpoint_size}, {@code unknown_keys}, {@code dateformat} or {@code timestampformat}.
         *
         * @param value read as its {@code toString()}
         */
        public Builder set(String name, Object value) {
            settings = settings.with(name, value.toString());
            return this;
        }

        /** Starts it, unless the pipeline is faulty or a writer of this name is running on the table already. */
        public Ingest start() {
            return new Ingest(
                    ingests.start(new IngestRequest(writer, database, into, pipeline, columns, follow, settings)));
        }
    }
}
