package dev.tarn.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.LocalStore;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlannerThreadsTest {
    private static final int CALLERS = 64;

    private static final int MOST_PLANNERS = 16;

    @Test
    void manyCallersShareFewDeepStacks(@TempDir Path warehouse) throws InterruptedException {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t AS SELECT 100 AS n");
        }
        Set<Thread> planners = ConcurrentHashMap.newKeySet();
        CountDownLatch slowDisk = new CountDownLatch(1);
        FileStore disk = new LocalStore();
        FileStore holding = (FileStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FileStore.class}, (proxy, method, arguments) -> {
                    if (Thread.currentThread().getName().equals("tarn-planner")) {
                        planners.add(Thread.currentThread());
                        slowDisk.await();
                    }
                    return method.invoke(disk, arguments);
                });
        ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
        try (Tarn tarn = Probes.open(warehouse, Map.of("disable", "plan_cache"), holding)) {
            List<CompletableFuture<String>> answers = IntStream.range(0, CALLERS)
                    .mapToObj(n -> CompletableFuture.supplyAsync(
                            () -> Probes.lines(tarn, "SELECT n + ? FROM t", n).get(0), callers))
                    .toList();
            try {
                Probes.await("the planners", () -> planners.size() >= MOST_PLANNERS);
                Thread.sleep(200);
                assertThat(planners).hasSize(MOST_PLANNERS);
            } finally {
                slowDisk.countDown();
            }
            assertThat(answers)
                    .map(CompletableFuture::join)
                    .isEqualTo(IntStream.range(100, 100 + CALLERS)
                            .mapToObj(String::valueOf)
                            .toList());
        } finally {
            callers.shutdown();
        }
    }
}
