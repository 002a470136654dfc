package dev.tarn.internal.storage.scan;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Parts;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** One reader of a {@link SplitScan}, which takes one task after another. */
final class SplitReader implements Parts.Reader {
    private final ScanRequest request;
    private final WorkQueue<Task>.Taker taker;
    private final IntUnaryOperator partOfSplit;
    private final Arena arena;
    private final Workspace workspace;
    private @Nullable Open open;
    private @Nullable Lookahead lookahead;
    private boolean hasWaited;

    /** One reader's share of a split. The queue has the same task once for each reader that may join in. */
    record Task(
            int number,
            Split split,
            long firstRowId,
            @Nullable Roaring64NavigableMap positions,
            Claims claims) {}

    private record Open(Task task, BatchReader reader, Arena arena) {}

    SplitReader(ScanRequest request, WorkQueue<Task> tasks, IntUnaryOperator partOfSplit, Arena arena) {
        this.request = request;
        this.taker = tasks.newTaker();
        this.partOfSplit = partOfSplit;
        this.arena = arena;
        this.workspace = new Workspace(arena);
    }

    /** Returns a reader that goes on from task to task by itself. */
    BatchReader continuous() {
        return new BatchReader() {
            @Override
            public Poll poll() {
                Constraint constraint = open == null ? fileConstraint() : Constraint.anything();
                while (open == null) {
                    if (begin(constraint) == null) {
                        return Poll.Done.DONE;
                    }
                }
                Poll poll = SplitReader.this.poll();
                return poll == Poll.Done.DONE ? Poll.NOTHING_YET : poll;
            }

            @Override
            public void close() {
                arena.close();
            }
        };
    }

    @Override
    public int nextTask() {
        Task task = begin(fileConstraint());
        return task == null ? -1 : partOfSplit.applyAsInt(task.number());
    }

    /** Takes the next task, and opens its split unless statistics rule that out. */
    private @Nullable Task begin(Constraint constraint) {
        Task task = taker.take();
        // With other files cold, this one probably is too.
        hasWaited = lookahead != null && lookahead.isRunning();
        if (task != null && !task.claims().isExhausted() && constraint.mightMatchStats(task.split()::stats)) {
            Arena own = arena.newChild();
            open = new Open(task, own.own(task.split().open(readOf(task), own)), own);
        } else if (task != null) {
            task.claims().endTask();
        }
        return task;
    }

    @Override
    public Poll poll() {
        Open current = open;
        if (current == null) {
            return Poll.Done.DONE;
        }
        if (lookahead != null && hasWaited) {
            // First, so that the reader's small reads join its large ones.
            List<CompletableFuture<?>> awaited = prefetch(lookahead);
            if (lookahead.isOwnWaiting()) {
                return blockedOnAny(awaited);
            }
        }
        Poll poll = current.reader().poll();
        hasWaited = poll instanceof Poll.Blocked;
        if (poll instanceof Poll.Blocked blocked) {
            return prefetchWhile(blocked, current.task());
        }
        if (poll == Poll.Done.DONE) {
            open = null;
            current.arena().close();
            current.task().claims().endTask();
        }
        if (lookahead != null && lookahead.isDue(poll == Poll.Done.DONE)) {
            prefetch(lookahead);
        }
        return poll;
    }

    private Poll prefetchWhile(Poll.Blocked blocked, Task task) {
        if (lookahead == null) {
            if (!request.uses(Shortcut.PREFETCH)
                    || !request.uses(Shortcut.BLOCK_CACHE)
                    || task.split().remoteFiles().isEmpty()) {
                return blocked;
            }
            // A wait for the disk tier is no round trip, and is not worth fetching more than is needed.
            CompletableFuture<?> remote = request.metrics().firstRequest();
            if (!remote.isDone()) {
                return blockedOnAny(List.of(blocked.until(), remote));
            }
            lookahead = new Lookahead(arena);
        }
        List<CompletableFuture<?>> awaited = prefetch(lookahead);
        awaited.add(blocked.until());
        return blockedOnAny(awaited);
    }

    private static Poll blockedOnAny(List<CompletableFuture<?>> awaited) {
        // A failure is for the reader to find, when it asks again.
        return new Poll.Blocked(CompletableFuture.anyOf(awaited.toArray(CompletableFuture<?>[]::new))
                .exceptionally(failure -> true));
    }

    private List<CompletableFuture<?>> prefetch(Lookahead ahead) {
        ahead.dropFinished();
        Constraint constraint = fileConstraint();
        if (open != null) {
            ahead.startOwn(open.task().split(), readOf(open.task()));
        }
        taker.peek(ahead.splits(), task -> task.split().isIndexed()).stream()
                .filter(task -> task.claims().needsPrefetch() && constraint.mightMatchStats(task.split()::stats))
                .forEach(task -> ahead.startNext(task.split(), readOf(task)));
        return ahead.advance();
    }

    private Constraint fileConstraint() {
        return request.constraintFor(Shortcut.FILE_PRUNING);
    }

    private SplitRead readOf(Task task) {
        return new SplitRead(request, task.firstRowId(), task.positions(), task.claims(), workspace);
    }
}
