package dev.tarn.internal.freshness;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.rewrite.Slicing;
import dev.tarn.internal.sql.rewrite.Staleness;
import dev.tarn.internal.sql.rewrite.ViewQuery;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.change.PartitionSpec;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import dev.tarn.internal.vector.table.view.MaterializedView;
import dev.tarn.internal.vector.table.view.View;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges a materialized view slice by slice. A slice's digest covers the files that it is computed from, the files that
 * hold it, and what the query means. It is fresh if a refresh has noted that very digest.
 */
public final class Freshness {
    private final LakeTable table;
    private final Slicing slicing;
    private final boolean repeatable;
    private final String meaning;
    private final List<Source> sources = new ArrayList<>();
    private final Map<List<@Nullable Object>, Long> held;
    private final Staleness staleness;

    /** @param digests by the values of those of a slice's columns that are at {@code places} */
    private record Source(List<Integer> places, Map<List<@Nullable Object>, Long> digests) {}

    public Freshness(ViewQuery view) {
        this.table = (LakeTable) view.table();
        this.slicing = view.slicing();
        this.repeatable = view.isRepeatable();
        this.held = heldIn(table);
        Set<String> parts = new TreeSet<>();
        view.select().logical().views().values().stream()
                .map(Freshness::describe)
                .forEach(parts::add);
        Set<List<@Nullable Object>> slices = new LinkedHashSet<>(held.keySet());
        for (Slicing.Input input : repeatable ? slicing.inputs() : List.<Slicing.Input>of()) {
            SnapshotTable source = (SnapshotTable) input.table();
            parts.add(source.name() + source.meaningOf(input.read()));
            List<Integer> places = input.keys().keySet().stream()
                    .map(slicing.columns()::indexOf)
                    .toList();
            Map<List<@Nullable Object>, Long> digests =
                    summed(source, List.copyOf(input.keys().values()));
            sources.add(new Source(places, digests));
            if (places.size() == slicing.columns().size()) {
                slices.addAll(digests.keySet());
            }
        }
        if (slicing.columns().isEmpty()) {
            slices.add(List.of());
        }
        MaterializedView definition = MaterializedView.of(table);
        this.meaning = digest(List.of(definition.sql(), definition.zone(), slicing.columns(), parts));
        Set<String> noted = table.maintainable().freshness();
        Map<Boolean, List<List<@Nullable Object>>> byFreshness =
                slices.stream().collect(Collectors.partitioningBy(slice -> noted.contains(digest(slice, held))));
        this.staleness =
                new Staleness(slicing, requireNonNull(byFreshness.get(true)), requireNonNull(byFreshness.get(false)));
    }

    private static String describe(View view) {
        return List.of(view.name(), view.currentDatabase(), view.columns(), view.sql())
                .toString();
    }

    public Staleness staleness() {
        return staleness;
    }

    /** Returns the partitions of the view's table that the stale slices lie in. */
    public List<PartitionSpec> stalePartitions() {
        if (staleness.fresh().isEmpty()) {
            return List.of(PartitionSpec.ALL);
        }
        List<String> names = columnNames();
        return staleness.stale().stream()
                .map(slice -> {
                    Map<String, @Nullable Object> values = new HashMap<>();
                    names.forEach(name -> values.put(name, slice.get(values.size())));
                    return new PartitionSpec(values);
                })
                .toList();
    }

    /** Notes that the stale slices have been computed, and that their commit left the view's table like this. */
    public void noteRefreshed(SnapshotTable after) {
        Map<List<@Nullable Object>, Long> nowHeld = heldIn(after);
        Stream<String> digests = Stream.concat(
                staleness.fresh().stream().map(slice -> digest(slice, held)),
                staleness.stale().stream().map(slice -> digest(slice, nowHeld)));
        table.maintainable().keepFreshness(repeatable ? digests.toList() : List.of());
    }

    private List<String> columnNames() {
        return slicing.columns().stream()
                .map(Field.names(table.schema().fields())::get)
                .toList();
    }

    private Map<List<@Nullable Object>, Long> heldIn(SnapshotTable view) {
        return summed(
                view,
                columnNames().stream()
                        .map(view.schema().partitionKeys()::indexOf)
                        .toList());
    }

    /** Adds up the digests of the partitions that agree in some keys. */
    private static Map<List<@Nullable Object>, Long> summed(SnapshotTable table, List<Integer> keys) {
        Map<List<@Nullable Object>, Long> sums = new HashMap<>();
        table.partitionDigests().forEach((values, digest) -> sums.merge(pick(values, keys), digest, Long::sum));
        return sums;
    }

    private static List<@Nullable Object> pick(List<@Nullable Object> values, List<Integer> places) {
        return places.stream().<@Nullable Object>map(values::get).toList();
    }

    /** The sources' digests are sorted, since the order of joins may change. */
    private String digest(List<@Nullable Object> slice, Map<List<@Nullable Object>, Long> ownDigests) {
        List<Long> from = sources.stream()
                .map(source -> source.digests().getOrDefault(pick(slice, source.places()), 0L))
                .sorted()
                .toList();
        return digest(List.of(meaning, from, ownDigests.getOrDefault(slice, 0L)));
    }

    private static String digest(List<Object> parts) {
        return UUID.nameUUIDFromBytes(parts.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
