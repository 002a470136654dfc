package dev.tarn.internal.storage.paimon.position;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.table.change.NamedWriter;
import dev.tarn.internal.vector.table.change.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A writer's position on a Paimon table, guarded by a lock among the table's files. */
public final class PaimonNamedWriter implements NamedWriter {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,100}");

    /** Long enough for a process that was just killed to be gone, and for {@link #finishAbandoned}. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final TableDefinition table;
    private final String name;
    private final WriterPositions positions;
    private final HeldLock lock;
    private PaimonTable lastSeen;

    private PaimonNamedWriter(TableDefinition table, String name, HeldLock lock) {
        this.table = table;
        this.name = name;
        this.positions = new WriterPositions(table);
        this.lock = lock;
        this.lastSeen = new PaimonTable(table, null);
    }

    /** Fails if a writer of that name, in any case, is running on the table in any process. */
    public static PaimonNamedWriter open(TableDefinition table, String typed) {
        String name = typed.toLowerCase(Locale.ROOT);
        if (!NAME.matcher(name).matches()) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "%s cannot name a writer: a name has 1 to 100 letters, digits, hyphens and underscores."
                            .formatted(ValueText.quote(typed)));
        }
        return tryOpen(table, name, PATIENCE.plus(table.files().lockTimeout()))
                .orElseThrow(() -> new TarnException(
                        ErrorKind.ALREADY_EXISTS,
                        "A writer named '%s' is already running on table %s. Stop it, or give this one another name."
                                .formatted(name, table.name())));
    }

    /** Completes the checkpoints of writers that died in one, so that they hold no snapshot any more. */
    public static void finishAbandoned(TableDefinition table) {
        for (String name : new WriterPositions(table).unfinished()) {
            tryOpen(table, name, Duration.ZERO).ifPresent(writer -> {
                try (writer) {
                    writer.complete(writer.position());
                }
            });
        }
    }

    private static Optional<PaimonNamedWriter> tryOpen(TableDefinition table, String name, Duration patience) {
        try {
            return Optional.ofNullable(table.locks().take(lockOf(name), patience))
                    .map(lock -> new PaimonNamedWriter(table, name, lock));
        } catch (IOException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    private static String lockOf(String name) {
        return "writer-" + name;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Position position() {
        try {
            if (!table.locks().exists(lockOf(name))) {
                throw new TarnException(
                        ErrorKind.NOT_FOUND, "Table %s has been dropped or renamed.".formatted(table.name()));
            }
            checkNotReplaced();
            return positions.read(name);
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading("the position of writer '%s' on table %s".formatted(name, table.name()), e);
        }
    }

    private void checkNotReplaced() throws IOException {
        if (lastSeen.isAltered()) {
            PaimonTable latest = table.latest();
            if (!latest.definition().generation().equals(table.generation())) {
                throw new TarnException(
                        ErrorKind.NOT_FOUND,
                        "Table %s has been replaced, and writer '%s' has no position in the new one. Start it again."
                                .formatted(table.name(), name));
            }
            lastSeen = latest;
        }
    }

    @Override
    public Map<String, String> begin(Position next) {
        if (!lock.isHeld()) {
            throw new TarnException(
                    ErrorKind.IO,
                    "Writer '%s' could not renew its lock on table %s, so another of that name may be running."
                            .formatted(name, table.name()));
        }
        try {
            return positions.hold(name, next);
        } catch (RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    @Override
    public void complete(Position reached) {
        try {
            positions.file(name, reached);
        } catch (IOException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    @Override
    public void close() {
        lock.close();
    }
}
