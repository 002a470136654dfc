package dev.tarn.internal.storage.paimon.transaction;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.ConfigOptions;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Another engine's streaming job that may still be writing to a table. Such a job reads a bucket's files and sequence
 * numbers once, and then takes itself for the only writer.
 *
 * <p>It is known by its commits, which are numbered by checkpoint. Only a job whose input ends says so, and any other
 * counts as running until it has been silent for {@link #TIMEOUT}.
 */
public record StreamingWriter(String user, long lastCommit) {
    public static final ConfigOption<Duration> TIMEOUT =
            ConfigOptions.key("tarn.writer-timeout").durationType().defaultValue(Duration.ofDays(1));

    /** Each of our snapshots passes on what we knew, which keeps the search short and outlasts expiry. */
    private static final String PROPERTY = "tarn.streaming-writer";

    private static final int VERSION = 1;

    /** What the snapshots up to a number showed. */
    record Note(int version, long upTo, @Nullable StreamingWriter writer) {}

    public static boolean wrote(Snapshot snapshot) {
        return snapshot.commitKind() == Snapshot.CommitKind.APPEND
                && snapshot.commitIdentifier() != BatchWriteBuilder.COMMIT_IDENTIFIER
                && !Transaction.isOurs(snapshot);
    }

    /** Returns the one that committed last. Blocks. */
    static Optional<StreamingWriter> of(PaimonTable table) throws IOException {
        long horizon = horizon(Options.fromMap(table.schema().options()));
        Set<String> ended = new HashSet<>();
        Note note = null;
        Snapshot snapshot = table.snapshot();
        while (snapshot != null && snapshot.timeMillis() > horizon) {
            if (wrote(snapshot) && !ended.contains(snapshot.commitUser())) {
                return Optional.of(new StreamingWriter(snapshot.commitUser(), snapshot.timeMillis()));
            }
            if (snapshot.commitKind() == Snapshot.CommitKind.APPEND) {
                ended.add(snapshot.commitUser());
            }
            note = note == null ? noteIn(snapshot) : note;
            long previous = snapshot.id() - 1;
            snapshot = previous > (note == null ? 0 : note.upTo())
                    ? Commits.find(table.definition(), previous).orElse(null)
                    : null;
        }
        return Optional.ofNullable(note)
                .map(Note::writer)
                .filter(writer -> writer.lastCommit > horizon && !ended.contains(writer.user));
    }

    /**
     * Returns the time before which a job's last commit no longer counts. A job without input commits nothing, yet keeps
     * its buckets open. So by default it is never forgotten where allowing for it refuses no statement.
     */
    private static long horizon(Options options) {
        boolean refusesNothing = options.get(CoreOptions.WRITE_ONLY) && options.get(CoreOptions.BUCKET) > 0;
        return refusesNothing && !options.contains(TIMEOUT)
                ? Long.MIN_VALUE
                : System.currentTimeMillis() - options.get(TIMEOUT).toMillis();
    }

    private static @Nullable Note noteIn(Snapshot snapshot) throws IOException {
        String json =
                snapshot.properties() == null ? null : snapshot.properties().get(PROPERTY);
        return json == null ? null : VersionedJson.read(json, VERSION, Note.class, "Snapshot " + snapshot.id());
    }

    /** Returns the properties that pass on what {@link #of} found in a table. */
    static Map<String, String> note(PaimonTable table, Optional<StreamingWriter> found) {
        return Map.of(PROPERTY, JsonSerdeUtil.toFlatJson(new Note(VERSION, table.snapshotId(), found.orElse(null))));
    }

    /** Refuses a write because of a job that compacts. {@code harm} follows "and". */
    public TarnException refusalToCompete(String table, String harm) {
        return refusal(
                table,
                "It compacts without seeing what others write, and " + harm,
                "Set 'write-only' = 'true' on the table, restart that job, and compact from Tarn with sys.maintain");
    }

    public TarnException refusal(String table, String reason, String remedy) {
        return new TarnException(
                ErrorKind.UNSUPPORTED,
                "Nothing was written to table %s, because another engine's streaming job is writing to it (last at %s). %s. %s. If that job has stopped, run ALTER TABLE %s SET ('%s' = '1 min'), and RESET that before a job starts again."
                        .formatted(table, Instant.ofEpochMilli(lastCommit), reason, remedy, table, TIMEOUT.key()));
    }
}
