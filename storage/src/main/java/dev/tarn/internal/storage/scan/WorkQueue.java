package dev.tarn.internal.storage.scan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Shares out items so that those of one affinity tend to go to one taker. A taker stays with its group until that is
 * empty, then takes the next group, and when none is left helps with the largest. Thread-safe.
 */
final class WorkQueue<T> {
    private final int size;
    private final Queue<Queue<T>> untouched = new ArrayDeque<>();
    private final List<Queue<T>> begun = new ArrayList<>();

    /** An item of negative affinity is a group by itself, so such items are taken in their order. */
    WorkQueue(List<T> items, ToIntFunction<T> affinity) {
        this.size = items.size();
        Map<Integer, Queue<T>> groups = new HashMap<>();
        for (T item : items) {
            int key = affinity.applyAsInt(item);
            (key < 0 ? newGroup() : groups.computeIfAbsent(key, first -> newGroup())).add(item);
        }
    }

    private Queue<T> newGroup() {
        Queue<T> group = new ArrayDeque<>(1);
        untouched.add(group);
        return group;
    }

    int size() {
        return size;
    }

    /** One reader's way to the items. */
    final class Taker {
        private Queue<T> group = new ArrayDeque<>(0);

        /** Returns null at the end. */
        @Nullable
        T take() {
            synchronized (WorkQueue.this) {
                group = group.isEmpty() ? nextGroup().orElse(group) : group;
                return group.poll();
            }
        }

        /** Returns the items that it would take next, if no other did. Some count once, however often they are repeated. */
        List<T> peek(int most, Predicate<T> countsOnce) {
            List<T> next = new ArrayList<>();
            synchronized (WorkQueue.this) {
                Iterator<Queue<T>> groups = untouched.iterator();
                for (Queue<T> from = group;
                        from != null && next.size() < most;
                        from = groups.hasNext() ? groups.next() : null) {
                    for (Iterator<T> items = from.iterator(); items.hasNext() && next.size() < most; ) {
                        T item = items.next();
                        if (next.isEmpty() || !countsOnce.test(item) || !item.equals(next.get(next.size() - 1))) {
                            next.add(item);
                        }
                    }
                }
            }
            return next;
        }
    }

    Taker newTaker() {
        return new Taker();
    }

    private Optional<Queue<T>> nextGroup() {
        begun.removeIf(Queue::isEmpty);
        if (untouched.isEmpty()) {
            return begun.stream().max(Comparator.comparingInt(Queue::size));
        }
        begun.add(untouched.element());
        return Optional.of(untouched.remove());
    }
}
