package dev.tarn.release;

import dev.tarn.Page;
import dev.tarn.Probes;
import dev.tarn.Script;
import dev.tarn.Tarn;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.LocalStore;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A directory with all that a release stores, and an engine on it whose jobs go by a clock that the test moves. */
final class ReleaseLake implements AutoCloseable {
    static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

    /** Its token holds each kind of value, and digests of a view, of tables and of parameters of every type. */
    private static final String PAGED = """
            SELECT id, name, score, wide, note FROM named_kinds
            WHERE id > ? AND name <> ? AND score < ? AND wide > ? AND d > ? AND ts > ? AND zoned > ? AND t > ?
              AND raw <> ? AND ? AND NOT list_contains(?, id)
            ORDER BY note, score, wide, name""";

    final Path directory;
    final Tarn tarn;
    private volatile Instant now;

    ReleaseLake(Path directory, Instant now) throws IOException {
        this.directory = directory;
        this.now = now;
        this.tarn = Probes.open(
                Tarn.builder(directory.resolve("warehouse"))
                        .set("time_zone", "Asia/Shanghai")
                        .set("maintenance_interval", "off")
                        .set("cache_dir", directory.resolve("cache").toString())
                        .set("cache_disk", "8MiB"),
                () -> this.now);
        // The disk tier knows a file by its address. Through Hadoop's viewfs that is the same on every machine.
        tarn.execute("""
                CREATE EXTERNAL CATALOG far PROPERTIES (
                    'warehouse' = 'viewfs://release/lake', 'hadoop.fs.viewfs.impl.disable.cache' = 'true',
                    'hadoop.fs.viewfs.mounttable.release.link./lake' = '%s')""".formatted(
                        Files.createDirectories(directory.resolve("remote")).toUri()));
    }

    void execute(String script) {
        Script.of(script).statements().forEach(tarn::execute);
    }

    List<String> lines(String sql) {
        return Probes.lines(tarn, sql);
    }

    /** Moves the clock to some seconds after the start, and has jobs do what is due. */
    void runAt(long second, String... jobs) {
        now = START.plusSeconds(second);
        Stream.of(jobs).forEach(job -> Probes.runJob(tarn, job));
    }

    void replicate() {
        tarn.execute("CALL sys.replicate('default.prices', '%s')".formatted(directory.resolve("replica")));
    }

    Page page(String token) {
        return tarn.page(
                PAGED,
                2,
                token,
                0,
                "été",
                1e10,
                new BigDecimal("0.50"),
                LocalDate.of(2000, 1, 1),
                LocalDateTime.of(2000, 1, 1, 0, 0, 0, 123_456_000),
                Instant.parse("2000-01-01T00:00:00.5Z"),
                LocalTime.of(0, 0, 1, 250_000_000),
                new byte[] {0, -1},
                true,
                List.of(98, 99));
    }

    /** Opens a warehouse that is treated as one in an object store, and in which some paths cannot be deleted. */
    Tarn objectStore(Predicate<String> undeletable) {
        FileStore disk = new LocalStore();
        InvocationHandler store = (proxy, method, arguments) -> {
            if (method.getName().equals("isObjectStore")) {
                return true;
            }
            if (method.getName().startsWith("delete") && undeletable.test(arguments[0].toString())) {
                throw new IOException("the store is down");
            }
            try {
                return method.invoke(disk, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return Probes.open(directory.resolve("objects"), Map.of(), (FileStore)
                Proxy.newProxyInstance(FileStore.class.getClassLoader(), new Class<?>[] {FileStore.class}, store));
    }

    /** Returns the lease of each write that is under way on the remote table. */
    List<Path> writeLeases() throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("remote/db.db/visits/_tarn"))) {
            return files.filter(file -> file.getFileName().toString().matches("writing-.*\\.lock"))
                    .toList();
        }
    }

    @Override
    public void close() {
        tarn.close();
    }
}
