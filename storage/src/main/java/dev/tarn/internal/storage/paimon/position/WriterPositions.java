package dev.tarn.internal.storage.paimon.position;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.Generation;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.table.change.Position;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.Snapshot;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.consumer.ConsumerManager;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The positions of a table's named writers.
 *
 * <p>A position must commit together with its rows, and outlive their snapshot. So a checkpoint has four steps, and may die
 * after any of them:
 *
 * <ol>
 *   <li>It registers as one of Paimon's consumers, which keeps every engine from expiring the snapshots to come.
 *   <li>It commits, with the position as a property of the snapshot.
 *   <li>It syncs the position to {@code _tarn/writer-<name>.json}.
 *   <li>It removes the consumer.
 * </ol>
 *
 * The position is thus the later of the file's and of any in the snapshots that a consumer holds.
 */
public final class WriterPositions {
    private static final int VERSION = 1;
    private static final String PROPERTY = "tarn.writer.";
    private static final String CONSUMER = "tarn-writer-";
    private static final Pattern FILE = Pattern.compile("writer-(.+)\\.json");

    private final TableDefinition table;
    private final ConsumerManager consumers;
    private final Path directory;

    /**
     * The contents of a file, and of a property.
     *
     * @param generation the first snapshot of the {@link Generation} that it is a position in
     */
    record Stored(int version, long checkpoint, Map<String, Long> offsets, long generation) {}

    public WriterPositions(TableDefinition table) {
        this.table = table;
        this.consumers = new ConsumerManager(table.files(), table.location());
        this.directory = TableLocks.directoryOf(table.location());
    }

    /** Returns the position of every writer that has made a checkpoint. */
    public Map<String, Position> all() throws IOException {
        Set<String> writers = new TreeSet<>(unfinished());
        table.files().listNames(directory).stream()
                .map(FILE::matcher)
                .filter(Matcher::matches)
                .forEach(file -> writers.add(file.group(1)));
        Map<String, Position> positions = new TreeMap<>();
        for (String writer : writers) {
            positions.put(writer, read(writer));
        }
        positions.values().removeIf(Position.START::equals);
        return positions;
    }

    /** Returns the writers that are between the first step and the last, or died there. */
    List<String> unfinished() {
        return consumers.listAllIds().stream()
                .flatMap(id -> writerOf(id).stream())
                .toList();
    }

    /** The file is read last, since a writer that has let go of its snapshots has written it. */
    Position read(String writer) throws IOException {
        Position committed = parse(latestProperty(writer), writer);
        Position filed = parse(table.files().readIfExists(fileOf(writer)), writer);
        return committed.checkpoint() > filed.checkpoint() ? committed : filed;
    }

    private @Nullable String latestProperty(String writer) {
        Optional<Consumer> hold = consumers.consumer(CONSUMER + writer);
        if (hold.isEmpty()) {
            return null;
        }
        return Commits.latestWith(table, PROPERTY + writer, hold.get().nextSnapshot())
                .map(snapshot -> snapshot.properties().get(PROPERTY + writer))
                .orElse(null);
    }

    private Position parse(@Nullable String json, String writer) throws IOException {
        if (json == null) {
            return Position.START;
        }
        String what = "The position of writer '%s' on table %s".formatted(writer, table.name());
        Stored stored = VersionedJson.read(json, VERSION, Stored.class, what);
        return stored.generation() != table.generation().firstSnapshot()
                ? Position.START
                : new Position(stored.checkpoint(), requireNonNull(stored.offsets(), "no offsets"));
    }

    /** Takes the first step, and returns the properties for the second. */
    public Map<String, String> hold(String writer, Position next) {
        long latest = Objects.requireNonNullElse(
                table.paimon().snapshotManager().latestSnapshotId(), Snapshot.FIRST_SNAPSHOT_ID);
        if (consumers
                .consumer(CONSUMER + writer)
                .filter(held -> held.nextSnapshot() <= latest)
                .isEmpty()) {
            consumers.resetConsumer(CONSUMER + writer, new Consumer(latest));
        }
        return Map.of(PROPERTY + writer, jsonOf(next));
    }

    /** Takes the last two steps. */
    public void file(String writer, Position position) throws IOException {
        table.files().overwriteFileUtf8(fileOf(writer), jsonOf(position));
        consumers.deleteConsumer(CONSUMER + writer);
    }

    /** Returns the writer whose unfinished checkpoint a consumer stands for, if it does. */
    public static Optional<String> writerOf(String consumer) {
        return Optional.of(consumer).filter(id -> id.startsWith(CONSUMER)).map(id -> id.substring(CONSUMER.length()));
    }

    /** Returns whether a name in the table's {@code _tarn} directory is that of a position. */
    public static boolean isFile(String name) {
        return FILE.matcher(name).matches();
    }

    private String jsonOf(Position position) {
        return JsonSerdeUtil.toFlatJson(new Stored(
                VERSION,
                position.checkpoint(),
                position.offsets(),
                table.generation().firstSnapshot()));
    }

    private Path fileOf(String writer) {
        return new Path(directory, "writer-" + writer + ".json");
    }
}
