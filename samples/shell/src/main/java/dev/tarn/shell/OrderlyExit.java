package dev.tarn.shell;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** When a signal ends the process, cancels the work and gives it time to clean up. Close it once that is done. */
final class OrderlyExit implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final CountDownLatch finished = new CountDownLatch(1);

    void onSignal(Runnable cancel) {
        onSignal(cancel, GRACE);
    }

    void awaitSignal() {
        CompletableFuture<Void> signal = new CompletableFuture<>();
        onSignal(() -> signal.complete(null));
        signal.join();
    }

    void onSignal(Runnable cancel, Duration grace) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                if (finished.getCount() > 0) {
                    cancel.run();
                    finished.await(grace.toMillis(), TimeUnit.MILLISECONDS);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    @Override
    public void close() {
        finished.countDown();
    }
}
