package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** After each random change, Tarn, Paimon's own reader and a model must agree: now, and at an earlier snapshot. */
class ModelTest {
    @TempDir
    Path warehouse;

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "DYNAMIC_WITH_VECTORS", "AGGREGATION"})
    void briefly(TableKind kind) {
        run(kind, 1, 20, Map.of());
    }

    /** {@code -Dtarn.seed=N} tries another history. */
    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void atLength(TableKind kind) {
        run(kind, Long.getLong("tarn.seed", 2), 40, Map.of());
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"DYNAMIC_BUCKETS", "SEQUENCE_FIELD", "AGGREGATION"})
    void withPaimonsWriter(TableKind kind) {
        run(kind, Long.getLong("tarn.seed", 2), 20, Map.of("disable", "vectorized_write"));
    }

    private void run(TableKind kind, long seed, int steps, Map<String, String> settings) {
        Tarn.Builder builder = Tarn.builder(warehouse);
        settings.forEach(builder::set);
        Random random = new Random(seed ^ kind.name().hashCode());
        Stock stock = Stock.in(warehouse);
        Map<Long, List<String>> history = new TreeMap<>();
        try (Tarn tarn = builder.open()) {
            RandomChanges changes = new RandomChanges(tarn, kind, random);
            try {
                for (int step = 0; step < steps; step++) {
                    List<String> rows = changes.model.lines();
                    assertThat(Probes.lines(tarn, "SELECT * FROM t"))
                            .as("Tarn")
                            .containsExactlyInAnyOrderElementsOf(rows);
                    assertThat(stock.lines()).as("Paimon").containsExactlyInAnyOrderElementsOf(rows);

                    history.putIfAbsent(stock.latest().id(), rows);
                    long earlier = List.copyOf(history.keySet()).get(random.nextInt(history.size()));
                    assertThat(Probes.lines(tarn, "SELECT * FROM t VERSION AS OF " + earlier))
                            .as("Tarn at %d", earlier)
                            .containsExactlyInAnyOrderElementsOf(history.get(earlier));
                    assertThat(stock.linesAt(earlier))
                            .as("Paimon at %d", earlier)
                            .containsExactlyInAnyOrderElementsOf(history.get(earlier));
                    changes.step();
                }
            } catch (AssertionError | IOException | RuntimeException e) {
                throw new AssertionError(
                        "%s%nSeed %d:%n%s".formatted(e.getMessage(), seed, String.join(";\n", changes.log)), e);
            }
            Probes.assertNothingHeld(tarn);
        }
    }
}
