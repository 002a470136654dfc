package dev.tarn.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.Metadata;
import dev.tarn.internal.sql.Planner;
import dev.tarn.internal.sql.PlanningContext;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.change.NamedWriter;
import dev.tarn.internal.vector.table.change.Position;
import dev.tarn.internal.vector.table.change.Writable;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.workload.BackgroundMaintenance;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** One running ingest, with all that it holds. Thread-safe. */
public final class Ingestion implements AutoCloseable {
    private final BackgroundMaintenance maintenance;
    private final Consumer<Ingestion> whenClosed;
    private final LakeTable target;
    private final NamedWriter writer;
    private final Feed feed;
    private final Intake intake;
    private final Checkpointer checkpointer;
    private final Runnable wake;
    private boolean closed;

    Ingestion(Ingests.Parts parts, IngestRequest request, Consumer<Ingestion> whenClosed) {
        Metadata metadata = parts.metadata();
        TableName targetName = request.into() == null
                ? Planner.targetOf(
                        requireNonNull(request.pipeline()),
                        new PlanningContext(metadata.catalog(), request.database(), Set.of()))
                : request.nameOf(request.into());
        LakeTable table = metadata.pin(targetName);
        Writable writable = table.writable();
        TableName sourceName = request.follow() == null ? null : request.nameOf(request.follow());
        Table incoming =
                sourceName == null ? declared(request, table) : followed(request, metadata.pin(sourceName), table);
        List<Field> fields = incoming.schema().fields();
        IngestStatement statement = new IngestStatement(parts.connecting().get(), request, targetName, table, incoming);
        TargetWatch watch = new TargetWatch(table, parts.engineWrites());
        ZoneId zone = parts.settings().timeZone();
        Pace pace = new Pace(request.settings(), writable.targetFileBytes());

        this.maintenance = parts.maintenance();
        this.whenClosed = whenClosed;
        this.target = table;
        this.intake = new Intake(watch, request, fields, zone);
        this.writer = writable.openWriter(request.writer());
        try {
            Position position = writer.position();
            this.feed = sourceName == null
                    ? new Inbox(
                            intake::layoutFor,
                            zone,
                            position.offsets(),
                            pace.room(),
                            writable.keepsOrder() ? 1 : parts.settings().threads(),
                            parts.budget())
                    : new Follower(metadata.pin(sourceName)
                            .versioned()
                            .follow(() -> metadata.pin(sourceName), consumerOf(table), position.offsets()));
            this.checkpointer = new Checkpointer(feed, pace, statement, watch, writer, position);
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
        this.wake = checkpointer::wake;
    }

    void start() {
        checkpointer.start();
        maintenance.countIngest(target, 1);
    }

    private static Table declared(IngestRequest request, LakeTable target) {
        List<Field> fields =
                request.columns() == null ? target.schema().fields() : Planner.columnsOf(request.columns());
        return BatchTable.of(Pipeline.INCOMING, fields, List.of());
    }

    private static Table followed(IngestRequest request, LakeTable source, LakeTable target) {
        if (source.directory().equals(target.directory())) {
            throw new TarnException(ErrorKind.MISUSE, "Table %s cannot follow itself.".formatted(target.name()));
        }
        if (request.into() != null && !source.schema().primaryKeys().isEmpty()) {
            throw new TarnException(
                    ErrorKind.MISUSE,
                    "Table %s has a primary key, so it gives changes, with their kind in the column rowkind. Follow it with a pipeline, such as a MERGE."
                            .formatted(source.name()));
        }
        return source.versioned().tailColumns();
    }

    /** Tables of one name in two warehouses may both follow the source, so the target's place is part of the name. */
    private String consumerOf(LakeTable table) {
        String name = TableName.of(table.name()).table().replaceAll("\\W", "_");
        return "tarn-follower-%s-%.60s-%08x"
                .formatted(writer.name(), name, table.directory().hashCode());
    }

    /** Appends a row, and returns false if it is a replay. {@code source} is null for a row without an offset. */
    public boolean appendValues(@Nullable String source, long offset, @Nullable Object[] values) {
        return add(inbox(), source, offset, intake.convert(rows -> rows.ofValues(values)));
    }

    public boolean appendJson(@Nullable String source, long offset, String object) {
        return add(inbox(), source, offset, intake.convert(rows -> rows.ofJson(object)));
    }

    /** Returns how many rows were no replay. */
    public int appendArrow(@Nullable String source, long firstOffset, VectorSchemaRoot batch) {
        Inbox inbox = inbox();
        Intake.Converted<IntFunction<@Nullable Object[]>> reader = intake.convert(rows -> rows.ofArrow(batch));
        int added = 0;
        for (int row = 0; row < batch.getRowCount(); row++) {
            try {
                added += add(
                                inbox,
                                source,
                                firstOffset + row,
                                new Intake.Converted<>(
                                        reader.layout(), reader.value().apply(row)))
                        ? 1
                        : 0;
            } catch (RuntimeException e) {
                TarnException failure = Failures.translate(e);
                throw new TarnException(
                        failure.kind(),
                        "The batch was appended only up to its row %d. %s".formatted(row, failure.getMessage()),
                        e);
            }
        }
        return added;
    }

    private boolean add(Inbox inbox, @Nullable String source, long offset, Intake.Converted<@Nullable Object[]> row) {
        return inbox.add(source, offset, row.layout(), row.value(), IncomingRows.sizeOf(row.value()), wake);
    }

    public void skipTo(String source, long position) {
        inbox().skipTo(source, position);
    }

    private Inbox inbox() {
        if (feed instanceof Inbox inbox) {
            return inbox;
        }
        throw new TarnException(ErrorKind.MISUSE, "This ingest follows a table, so nothing can be appended to it.");
    }

    public void checkpoint() {
        checkpointer.checkpoint();
    }

    public IngestState progress() {
        IngestState progress = checkpointer.progress();
        return intake.warning().map(progress::warning).orElse(progress);
    }

    /** Commits what was appended. A follower just stops, since its rows stay in their table. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            if (feed instanceof Inbox inbox) {
                inbox.shut();
                checkpointer.checkpoint();
            }
        } finally {
            checkpointer.stop();
            feed.close();
            writer.close();
            maintenance.countIngest(target, -1);
            whenClosed.accept(this);
        }
    }
}
