package dev.tarn.internal.storage.scan;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One reader's prefetches, of the split that it is on and those that come next. They begin only once the reader has had to
 * wait for a remote store, so a warm scan pays nothing for them.
 */
final class Lookahead {
    private static final int MOST_SPLITS = 32;
    /** Each split may hold a footer, and a small memory limit has no room for many. */
    private static final long LIMIT_PER_SPLIT = 32 << 20;

    private static final int BATCHES_BETWEEN = 8;

    private final Arena arena;
    private final int splits;
    private final List<Running> running = new ArrayList<>();

    private @Nullable Claims own;
    private boolean ownWaiting;
    private int batches;

    private record Running(Claims claims, Prefetch prefetch, Arena arena) {}

    Lookahead(Arena arena) {
        this.arena = arena;
        this.splits = (int) Math.min(MOST_SPLITS, arena.budget().limit() / LIMIT_PER_SPLIT);
    }

    /** Returns how many splits to look ahead. */
    int splits() {
        return splits;
    }

    /** Returns whether to look ahead again after a batch: at the end of a split, and now and then within one. */
    boolean isDue(boolean splitEnded) {
        return splitEnded || ++batches % BATCHES_BETWEEN == 0;
    }

    boolean isRunning() {
        return !running.isEmpty();
    }

    void dropFinished() {
        running.removeIf(each -> {
            boolean over = each.claims().isOver();
            if (over) {
                each.arena().close();
            }
            return over;
        });
    }

    /** Starts on the reader's own split. Another reader that has done so too may end sooner, or lag behind. */
    void startOwn(Split split, SplitRead read) {
        if (splits > 0 && !read.claims().equals(own)) {
            own = read.claims();
            own.isFirstToPrefetch();
            if (running.stream().noneMatch(each -> each.claims().equals(own))) {
                start(split, read);
            }
        }
    }

    /** Starts on a split to come, unless some reader has. */
    void startNext(Split split, SplitRead read) {
        if (running.size() < splits && read.claims().isFirstToPrefetch()) {
            start(split, read);
        }
    }

    private void start(Split split, SplitRead read) {
        for (Prefetch.Factory file : split.remoteFiles()) {
            Arena memory = arena.newChild();
            running.add(new Running(read.claims(), file.open(read, memory), memory));
        }
    }

    /** Returns whether the reader's own split was waiting, at the last advance, to learn what to fetch. */
    boolean isOwnWaiting() {
        return ownWaiting;
    }

    /** Advances all, and returns what they wait for. */
    List<CompletableFuture<?>> advance() {
        List<CompletableFuture<?>> awaited = new ArrayList<>();
        ownWaiting = false;
        for (Iterator<Running> all = running.iterator(); all.hasNext(); ) {
            Running each = all.next();
            int before = awaited.size();
            if (!advance(each.prefetch(), awaited)) {
                each.arena().close();
                all.remove();
            }
            ownWaiting |= awaited.size() > before && each.claims().equals(own);
        }
        return awaited;
    }

    private static boolean advance(Prefetch prefetch, List<CompletableFuture<?>> awaited) {
        try {
            Optional.ofNullable(prefetch.advance()).ifPresent(awaited::add);
            return true;
        } catch (TarnException e) {
            if (e.kind() == ErrorKind.INTERNAL) {
                throw e;
            }
            // The reader reports what is wrong with the file, if it ever gets there.
            return false;
        }
    }
}
