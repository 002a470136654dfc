package dev.tarn.jmh.engine;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Relays HTTP from a port on the loopback address to a server, and holds each request back for a while. */
public final class SlowLink implements AutoCloseable {
    private final URI server;
    private final ServerSocket listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "slow-link");
        thread.setDaemon(true);
        return thread;
    });
    private final AtomicInteger lastRoundAnswered = new AtomicInteger();
    private volatile Duration delay;

    public SlowLink(URI server, Duration delay) throws IOException {
        this.server = server;
        this.delay = delay;
        inBackground(() -> {
            while (true) {
                relay(listener.accept());
            }
        });
    }

    public String endpoint() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    public void setDelay(Duration delay) {
        this.delay = delay;
    }

    /** Returns the longest chain, since the last call, of requests that were each made after the one before was answered. */
    public int takeRounds() {
        return lastRoundAnswered.getAndSet(0);
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private interface Hook {
        void beforeForwarding() throws InterruptedException;
    }

    /** A connection carries one exchange at a time, so a request begins with the first bytes after a reply. */
    private void relay(Socket client) throws IOException {
        Socket upstream = new Socket(server.getHost(), server.getPort());
        AtomicInteger awaitedRound = new AtomicInteger();
        inBackground(() -> pump(client, upstream, () -> {
            if (awaitedRound.compareAndSet(0, lastRoundAnswered.get() + 1)) {
                Thread.sleep(delay.toMillis());
            }
        }));
        inBackground(() ->
                pump(upstream, client, () -> lastRoundAnswered.accumulateAndGet(awaitedRound.getAndSet(0), Math::max)));
    }

    private static void pump(Socket from, Socket to, Hook hook) throws IOException, InterruptedException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[256 << 10];
            for (int count = from.getInputStream().read(bytes);
                    count >= 0;
                    count = from.getInputStream().read(bytes)) {
                hook.beforeForwarding();
                to.getOutputStream().write(bytes, 0, count);
            }
        }
    }

    private void inBackground(Work work) {
        threads.execute(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException closed) {
                // One end has hung up.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
