package dev.tarn.internal.storage.io.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.VersionedJson;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A lock in a store that has none: a small file that its holder keeps rewriting, and that anyone may take over once that stops. */
final class Lease implements HeldLock {
    static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final Duration RENEWAL = Duration.ofSeconds(3);
    /** A store's times may be whole seconds. */
    private static final Duration CLOCK_GRAIN = Duration.ofSeconds(2);

    private static final int VERSION = 1;

    private final RemoteStore store;
    private final Location path;
    private final Executor later;
    private final String owner = UUID.randomUUID().toString();
    private volatile long renewedAt = System.nanoTime();
    private volatile boolean ended;

    /** @param since when it was taken, by the store's clock; 0 until it is first renewed, while the file's own time says so */
    record Stored(int version, String owner, long since, long renewals) {}

    private Lease(RemoteStore store, Location path, Executor requests) {
        this.store = store;
        this.path = path;
        this.later = CompletableFuture.delayedExecutor(RENEWAL.toMillis(), TimeUnit.MILLISECONDS, requests);
    }

    static @Nullable HeldLock tryTake(RemoteStore store, Location path, Executor requests) throws IOException {
        Lease lease = new Lease(store, path, requests);
        if (!lease.write(null, 0, 0)) {
            SmallFile theirs = store.readSmall(path);
            if ((theirs != null && theirs.age().compareTo(TIMEOUT) <= 0) || !lease.write(theirs, 0, 0)) {
                return null;
            }
        }
        lease.later.execute(lease::renew);
        return lease;
    }

    /** Returns when a lease was taken, by the store's clock. */
    static long takenAt(SmallFile file) throws IOException {
        long since = parse(file).since();
        return since == 0 ? file.modified().toEpochMilli() : since;
    }

    private static Stored parse(SmallFile file) throws IOException {
        return VersionedJson.read(file.text(), VERSION, Stored.class, "A lock");
    }

    private boolean write(@Nullable SmallFile expected, long since, long renewals) throws IOException {
        long began = System.nanoTime();
        String json = VersionedJson.write(new Stored(VERSION, owner, since, renewals));
        boolean written = store.putIf(path, expected, json.getBytes(UTF_8));
        if (written) {
            renewedAt = began;
        }
        return written;
    }

    private synchronized void renew() {
        try {
            SmallFile file = ended ? null : store.readSmall(path);
            if (file == null || !owner.equals(parse(file).owner())) {
                ended = true;
                return;
            }
            write(file, takenAt(file), parse(file).renewals() + 1);
        } catch (IOException e) {
            // The lease lapses unless a later renewal gets through.
        }
        later.execute(this::renew);
    }

    @Override
    public boolean isHeld() {
        return !ended
                && System.nanoTime() - renewedAt < TIMEOUT.minus(CLOCK_GRAIN).toNanos();
    }

    @Override
    public synchronized void close() {
        try {
            if (isHeld()) {
                store.deleteFile(path);
            }
        } catch (IOException e) {
            // It lapses.
        } finally {
            ended = true;
        }
    }
}
