package dev.tarn.internal.distributed;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.runtime.Execution;
import dev.tarn.internal.vector.runtime.Query;
import dev.tarn.internal.vector.runtime.distributed.Fragment;
import dev.tarn.internal.vector.runtime.distributed.Inbox;
import dev.tarn.internal.vector.runtime.distributed.Outbox;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.Divisible;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Runs one task of a fragment as a statement. */
public final class TaskRunner {
    private final Fragment fragment;
    private final int task;
    private final StatementContext context;

    /** Rows on their way from a fragment to one task of the next. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Delivery(int fragment, int task, byte[] rows) {}

    private TaskRunner(Fragment fragment, int task, StatementContext context) {
        this.fragment = fragment;
        this.task = task;
        this.context = context;
    }

    /** Takes in all that the task has been sent, and starts it. The cursor has the fragment's rows. */
    public static Cursor start(Client client, Fragment fragment, int task, Iterator<Delivery> input) {
        return start(client, fragment, task, input, context -> {});
    }

    private static Cursor start(
            Client client, Fragment fragment, int task, Iterator<Delivery> input, Consumer<StatementContext> started) {
        if (task < 0 || task >= fragment.tasks()) {
            throw new TarnException(
                    ErrorKind.MISUSE,
                    "Stage %d has tasks 0 to %d, and no task %d."
                            .formatted(fragment.number(), fragment.tasks() - 1, task));
        }
        return client.begin("-- stage %d, task %d".formatted(fragment.number(), task), cursor -> {}, context -> {
            new TaskRunner(fragment, task, context).run(input);
            started.accept(context);
        });
    }

    /** Does the same for a fragment that is not the last, whose rows are computed as they are asked for. */
    public static Iterator<Delivery> send(Client client, Fragment fragment, int task, Iterator<Delivery> input) {
        Queue<Delivery> ready = new ArrayDeque<>();
        AtomicReference<Outbox> made = new AtomicReference<>();
        Cursor cursor = start(
                client,
                fragment,
                task,
                input,
                context -> made.set(new Outbox(
                        fragment,
                        task,
                        context.budget(),
                        (rows, target) -> ready.add(new Delivery(fragment.number(), target, rows)))));
        Outbox outbox = requireNonNull(made.get());
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                while (ready.isEmpty()) {
                    if (!cursor.nextBatch(outbox::add)) {
                        outbox.finish();
                        break;
                    }
                }
                return !ready.isEmpty();
            }

            @Override
            public Delivery next() {
                if (!hasNext()) {
                    throw new NoSuchElementException("The task has no more pieces");
                }
                return ready.remove();
            }
        };
    }

    private void run(Iterator<Delivery> input) {
        context.cursor().planned();
        context.admit(GroupSettings.QUERIES, true);
        Arena received = context.budget().newArena();
        Execution execution;
        try {
            Inbox inbox = new Inbox(fragment, received);
            input.forEachRemaining(piece -> {
                context.cursor().checkNotCancelled();
                if (piece.task() != task) {
                    throw new TarnException(
                            ErrorKind.MISUSE, "Task %d was given a piece for task %d.".formatted(task, piece.task()));
                }
                inbox.add(piece.fragment(), piece.rows());
            });
            execution = Execution.start(query(inbox), context.budget(), context.workers());
        } catch (Throwable e) {
            // A scheduler's iterator may throw what it does not declare, as Spark's does when a fetch fails.
            received.close();
            throw e;
        }
        execution.own(received);
        context.cursor().stream(fragment.plan().fields(), execution);
    }

    private Query query(Inbox inbox) {
        Instant now = Instant.EPOCH.plus(fragment.nowMicros(), ChronoUnit.MICROS);
        return new Query(
                fragment.plan(),
                fragment.inputs().stream().map(input -> table(input, inbox)).toList(),
                fragment.parameters(),
                context.environment().at(now, ZoneId.of(fragment.zone())),
                context.settings().shortcuts());
    }

    private Table table(Fragment.Input input, Inbox inbox) {
        if (input instanceof Fragment.Received received) {
            return inbox.table(received);
        } else if (input instanceof Fragment.Enclosed enclosed) {
            return inbox.table(enclosed);
        }
        Fragment.Stored stored = (Fragment.Stored) input;
        if (!(context.catalog().table(TableName.of(stored.table())).orElse(null) instanceof LakeTable latest)) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "This process finds no table %s. It has been dropped, or this is not the warehouse that the query was planned on."
                            .formatted(stored.table()));
        }
        LakeTable pinned = latest.versioned().mark().equals(stored.mark())
                ? latest
                : (LakeTable)
                        context.pins().derive(latest, () -> latest.versioned().at(stored.mark()));
        return fragment.tasks() == 1
                ? pinned
                : pinned.divisible().orElseThrow().share(new Divisible.Share(task, fragment.tasks(), stored.buckets()));
    }
}
