package dev.tarn.internal.system;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.CacheUsage;
import dev.tarn.internal.job.Jobs;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.workload.Activities;
import dev.tarn.internal.workload.WorkloadGroup;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of the database {@code sys}, which show the engine itself. */
public record SystemViews(
        BlockCache blocks,
        HeapUsage heap,
        Warehouse warehouse,
        Activities activities,
        Collection<WorkloadGroup> groups,
        Jobs jobs) {
    public static final String DATABASE = "sys";
    public static final List<String> NAMES =
            List.of("cached_files", "caches", "job_runs", "jobs", "queries", "workload_groups");

    public static boolean isOne(Table table) {
        return table.name().startsWith(DATABASE + ".");
    }

    public Optional<Table> find(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "caches" -> Optional.of(caches());
            case "cached_files" -> Optional.of(cachedFiles());
            case "queries" -> Optional.of(statements());
            case "workload_groups" -> Optional.of(workloadGroups());
            case "jobs" -> Optional.of(jobs.views().jobs());
            case "job_runs" -> Optional.of(jobs.views().runs());
            default -> Optional.empty();
        };
    }

    private Table statements() {
        return table(
                "queries",
                List.of(
                        count("id"),
                        text("state"),
                        text("workload_group"),
                        new Field("started", new Type.Timestamp(6, true)),
                        new Field("elapsed_ms", Type.Scalar.DOUBLE),
                        text("error"),
                        text("statement")),
                activities.all().stream()
                        .map(each -> Arrays.<@Nullable Object>asList(
                                each.id(),
                                each.state().name().toLowerCase(Locale.ROOT),
                                each.group().orElse(null),
                                each.started().truncatedTo(ChronoUnit.MICROS),
                                each.elapsed().toNanos() / 1e6,
                                each.error().map(ErrorKind::name).orElse(null),
                                each.sql()))
                        .toList());
    }

    private Table workloadGroups() {
        List<Field> fields = new ArrayList<>(List.of(text("name")));
        Stream.of(
                        "share",
                        "threads",
                        "memory_limit",
                        "concurrency",
                        "queue",
                        "running",
                        "queued",
                        "refused",
                        "memory_used")
                .forEach(name -> fields.add(count(name)));
        return table(
                "workload_groups", fields, groups.stream().map(SystemViews::row).toList());
    }

    private static List<@Nullable Object> row(WorkloadGroup group) {
        GroupSettings limits = group.limits();
        WorkloadGroup.Load load = group.load();
        return Arrays.<@Nullable Object>asList(
                group.name(),
                limits.share(),
                limits.threads(),
                limits.memory(),
                limits.concurrency(),
                limits.queue(),
                load.running(),
                load.queued(),
                load.refused(),
                group.budget().usedBytes());
    }

    private static Field text(String name) {
        return new Field(name, Type.Scalar.VARCHAR);
    }

    private Table caches() {
        List<Field> fields = new ArrayList<>(List.of(new Field("cache", Type.Scalar.VARCHAR)));
        Stream.of("entries", "bytes", "limit_bytes", "hits", "misses", "errors")
                .forEach(name -> fields.add(count(name)));
        fields.add(new Field("hit_rate", Type.Scalar.DOUBLE));
        Map<String, CacheUsage> usages = new LinkedHashMap<>();
        usages.put("memory", blocks.memoryUsage());
        usages.put("disk", blocks.diskUsage());
        usages.put("heap", heap.total());
        usages.put("statements", heap.statements());
        usages.put(
                "block_index",
                new CacheUsage(
                        blocks.memoryUsage().entries(),
                        blocks.indexBytes(),
                        heap.total().limit(),
                        0,
                        0,
                        0));
        usages.putAll(heap.caches());
        return table(
                "caches",
                fields,
                usages.entrySet().stream()
                        .map(each -> row(each.getKey(), each.getValue()))
                        .toList());
    }

    private static List<@Nullable Object> row(String name, CacheUsage usage) {
        long asked = usage.hits() + usage.misses();
        return Arrays.<@Nullable Object>asList(
                name,
                usage.entries(),
                usage.bytes(),
                usage.limit(),
                usage.hits(),
                usage.misses(),
                usage.errors(),
                asked == 0 ? null : (Object) ((double) usage.hits() / asked));
    }

    /** The disk tier knows files only by their fingerprints, so the tables say which files there are. */
    private Table cachedFiles() {
        Function<ByteSource, BlockCache.Held> contents = blocks.contents();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Map.Entry<String, List<ByteSource>> table : warehouse.dataFiles().entrySet()) {
            for (ByteSource file : table.getValue()) {
                BlockCache.Held held = contents.apply(file);
                if (held.inMemory() + held.onDisk() > 0) {
                    rows.add(Arrays.<@Nullable Object>asList(
                            table.getKey(), file.name(), file.size(), held.inMemory(), held.onDisk()));
                }
            }
        }
        return table(
                "cached_files",
                List.of(
                        new Field("table_name", Type.Scalar.VARCHAR),
                        new Field("file", Type.Scalar.VARCHAR),
                        count("file_bytes"),
                        count("memory_bytes"),
                        count("disk_bytes")),
                rows);
    }

    private static Field count(String name) {
        return new Field(name, Type.Scalar.BIGINT);
    }

    private static Table table(String name, List<Field> fields, List<List<@Nullable Object>> rows) {
        return BatchTable.ofJava(DATABASE + "." + name, fields, rows);
    }
}
