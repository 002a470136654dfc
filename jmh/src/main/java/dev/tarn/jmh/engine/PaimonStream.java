package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.EventStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.apache.paimon.utils.IOUtils;

/** Writes events with Paimon's Java streaming writer as Flink would: each thread has some of the buckets, and all commit together. */
@SuppressWarnings("try") // Paimon's resources declare that closing throws any exception.
public final class PaimonStream {
    private static final int EVENTS_BETWEEN_LOOKS = 10_000;

    private final Table target;
    private final EventStream events;
    private final int threads;

    /** Remembers each device's bucket, so that a thread passes over the others' events for next to nothing. */
    private final Map<String, Integer> buckets = new ConcurrentHashMap<>();

    public PaimonStream(Table target, EventStream events, int threads) {
        this.target = target;
        this.events = events;
        this.threads = threads;
    }

    /** Writes the events below {@code count}, and commits at intervals. */
    public void run(long count, Duration interval) throws Exception {
        StreamWriteBuilder builder = target.newStreamWriteBuilder();
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        List<StreamTableWrite> writes = new ArrayList<>();
        try (IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
                StreamTableCommit commit = builder.newCommit()) {
            for (int thread = 0; thread < threads; thread++) {
                writes.add((StreamTableWrite) builder.newWrite().withIOManager(scratch));
            }
            long next = 0;
            for (long checkpoint = 1; next < count; checkpoint++) {
                long due = System.nanoTime() + interval.toNanos();
                do {
                    long from = next;
                    long to = Math.min(count, from + EVENTS_BETWEEN_LOOKS);
                    inEach(pool, thread -> () -> write(writes.get(thread), thread, from, to));
                    next = to;
                } while (next < count && System.nanoTime() - due < 0);
                long identifier = checkpoint;
                commit.commit(
                        identifier,
                        inEach(pool, thread -> () -> writes.get(thread).prepareCommit(false, identifier)));
            }
        } finally {
            pool.shutdownNow();
            IOUtils.closeAllQuietly(writes);
        }
    }

    private List<CommitMessage> write(StreamTableWrite write, int thread, long from, long to) throws Exception {
        for (long id = from; id < to; id++) {
            long event = id;
            int bucket =
                    buckets.computeIfAbsent(events.deviceOf(id), device -> write.getBucket(events.forPaimon(event)));
            if (bucket % threads == thread) {
                write.write(events.forPaimon(id), bucket);
            }
        }
        return List.of();
    }

    private List<CommitMessage> inEach(ExecutorService pool, IntFunction<Callable<List<CommitMessage>>> work)
            throws Exception {
        List<CommitMessage> changes = new ArrayList<>();
        for (Future<List<CommitMessage>> part :
                pool.invokeAll(IntStream.range(0, threads).mapToObj(work).toList())) {
            changes.addAll(part.get());
        }
        return changes;
    }
}
