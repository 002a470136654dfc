package dev.tarn;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.cache.CacheUsage;
import dev.tarn.internal.engine.Engine;
import dev.tarn.internal.workload.WorkloadGroup;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;

/** An engine's figures as Micrometer's meters. Only an application that uses this class needs {@code io.micrometer:micrometer-core}. */
public final class TarnMetrics implements MeterBinder {
    private final Engine engine;
    private final Tags tags;

    /** Takes keys and values in turn, which tell this engine's meters from another's. */
    public TarnMetrics(Tarn tarn, String... tags) {
        this.engine = tarn.engine();
        this.tags = Tags.of(tags);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        engine.activities()
                .listen(statement -> registry.timer(
                                "tarn.statements",
                                tags.and(
                                        "group",
                                        statement.group().orElse("none"),
                                        "outcome",
                                        statement
                                                .error()
                                                .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                                                .orElse("ok")))
                        .record(statement.elapsed()));
        for (WorkloadGroup group : engine.groups()) {
            Tags its = tags.and("group", group.name());
            Gauge.builder("tarn.statements.running", group, each -> each.load().running())
                    .tags(its)
                    .register(registry);
            Gauge.builder("tarn.statements.queued", group, each -> each.load().queued())
                    .tags(its)
                    .register(registry);
            Gauge.builder("tarn.memory.used", group, each -> each.budget().usedBytes())
                    .baseUnit("bytes")
                    .tags(its)
                    .register(registry);
        }
        for (String cache : engine.cacheTraffic().keySet()) {
            Tags its = tags.and("cache", cache);
            FunctionCounter.builder(
                            "tarn.cache.hits",
                            engine,
                            each -> traffic(each, cache).hits())
                    .tags(its)
                    .register(registry);
            FunctionCounter.builder(
                            "tarn.cache.misses",
                            engine,
                            each -> traffic(each, cache).misses())
                    .tags(its)
                    .register(registry);
        }
        Gauge.builder("tarn.cache.memory", engine, Engine::cacheBytes)
                .baseUnit("bytes")
                .tags(tags)
                .register(registry);
    }

    private static CacheUsage traffic(Engine engine, String cache) {
        return requireNonNull(engine.cacheTraffic().get(cache));
    }
}
