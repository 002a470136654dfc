package dev.tarn.internal.cache;

import java.util.concurrent.atomic.AtomicInteger;

/** A count of users that starts at one and, once it has reached zero, stays there. */
final class Pins {
    private final AtomicInteger count = new AtomicInteger(1);

    boolean tryAdd() {
        return count.getAndUpdate(pins -> pins == 0 ? 0 : pins + 1) > 0;
    }

    boolean removeWasLast() {
        return count.decrementAndGet() == 0;
    }
}
