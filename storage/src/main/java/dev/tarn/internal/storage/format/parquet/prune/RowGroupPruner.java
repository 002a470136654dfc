package dev.tarn.internal.storage.format.parquet.prune;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.column.FileColumn;
import dev.tarn.internal.storage.format.parquet.column.FlatReader;
import dev.tarn.internal.storage.format.parquet.meta.BloomLocation;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Deferred;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.simd.Loops;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.table.prune.Domain;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Asks whether a row group can hold a matching row: first its statistics, then bloom filters, then dictionaries, each
 * dearer than the last. Whatever has yet to arrive counts as "maybe", and the caller asks again when it has.
 */
public final class RowGroupPruner {
    /** A search pays when it can be expected to leave out all but one row in so many. */
    private static final int SEARCH_SELECTIVITY = 4;

    private final Decoding decoding;
    private final ScanRequest request;
    private final FileColumns columns;
    private final RowGroup group;
    private final Constraint constraint;
    private final IntFunction<FlatReader> readers;
    private final Map<Integer, PointHashes> knownHashes;
    private final Loops loops;
    private final IdentityHashMap<Constraint.On, BloomProbe> probes = new IdentityHashMap<>();
    private final IdentityHashMap<Constraint.On, int[]> matchingIds = new IdentityHashMap<>();

    /**
     * Prepares to judge one constraint.
     *
     * @param readers the reader of each flat column, which keeps the dictionary for later
     * @param knownHashes by column, kept by the caller from one row group and file to the next
     */
    public RowGroupPruner(
            Decoding decoding,
            FileColumns columns,
            RowGroup group,
            Constraint constraint,
            IntFunction<FlatReader> readers,
            Map<Integer, PointHashes> knownHashes) {
        this.decoding = decoding;
        this.request = decoding.input().request();
        this.columns = columns;
        this.group = group;
        this.constraint = constraint;
        this.readers = readers;
        this.knownHashes = knownHashes;
        this.loops = decoding.loops();
    }

    /** Returns the parts of a constraint that name a column's only values, and that every matching row meets. */
    public static List<Constraint.On> requiredPoints(Constraint constraint) {
        List<Constraint.On> required = new ArrayList<>();
        for (Constraint part : constraint instanceof Constraint.AllOf all ? all.parts() : List.of(constraint)) {
            if (part instanceof Constraint.On on
                    && on.domain() instanceof Domain.Points
                    && !on.domain().allowsNull()) {
                required.add(on);
            }
        }
        return required;
    }

    /** Asks only statistics and bloom filters. */
    public static boolean mightMatchUndecoded(
            Decoding decoding, FileColumns columns, RowGroup group, Constraint constraint) {
        IntFunction<FlatReader> none = column -> {
            throw new IllegalStateException("no column is decoded");
        };
        return new RowGroupPruner(decoding, columns, group, constraint, none, Map.of()).passesUndecoded();
    }

    public boolean mightMatch() {
        return passesUndecoded()
                && (decoding.input().isWaiting()
                        || !request.uses(Shortcut.DICTIONARY_PRUNING)
                        || constraint.mightMatch(this::passesDictionary));
    }

    private boolean passesUndecoded() {
        return (!request.uses(Shortcut.ROW_GROUP_PRUNING)
                        || constraint.mightMatchStats(column -> columns.stats(group, column)))
                && (!request.uses(Shortcut.BLOOM_FILTER_PRUNING) || constraint.mightMatch(this::passesBloomFilter));
    }

    /** Returns the column if a row of it can match only by having one of the domain's points. */
    private FileColumn.@Nullable Flat needingPoint(Constraint.On on) {
        return on.domain() instanceof Domain.Points
                        && columns.get(on.column(), group) instanceof FileColumn.Flat flat
                        && !(on.domain().allowsNull()
                                && flat.chunk(group).bounds().mayHaveNulls())
                ? flat
                : null;
    }

    private boolean passesBloomFilter(Constraint.On on) {
        FileColumn.Flat flat = needingPoint(on);
        Deferred<BloomLocation> bloom = flat == null ? null : flat.chunk(group).bloom();
        if (flat == null || bloom == null) {
            return true;
        }
        List<Object> values = ((Domain.Points) on.domain()).values();
        return !BloomProbe.suits(flat.conversion(), values)
                || probes.computeIfAbsent(on, key -> new BloomProbe(decoding, bloom, flat.conversion(), values))
                        .mightContainAny();
    }

    private boolean passesDictionary(Constraint.On on) {
        FileColumn.Flat flat = needingPoint(on);
        if (flat == null
                || !flat.chunk(group).allDictionary()
                || !flat.chunk(group).bounds().mayHaveValues()) {
            return true;
        }
        Domain.Points points = (Domain.Points) on.domain();
        Dictionary dictionary = points.values().size() > PointHashes.MAX_POINTS
                ? null
                : readers.apply(on.column()).dictionary();
        return dictionary == null
                || matchingIds.computeIfAbsent(
                                        on,
                                        key -> hashes(
                                                        on.column(),
                                                        points,
                                                        flat.conversion().type())
                                                .findIn(dictionary, loops, decoding.scratch()))
                                .length
                        > 0;
    }

    private PointHashes hashes(int column, Domain.Points points, Type type) {
        return knownHashes.compute(
                column,
                (key, known) -> known != null && known.isOf(points)
                        ? known
                        : new PointHashes(points, type, decoding.scratch()));
    }

    /** Returns a search of the column whose dictionary matched least, if that is little. Call it once the group is kept. */
    public @Nullable IdSearch bestSearch(PagePruner.Run piece) {
        Constraint.On best = null;
        double least = 1.0 / SEARCH_SELECTIVITY;
        for (Constraint.On on : requiredPoints(constraint)) {
            int[] ids = matchingIds.get(on);
            double share = ids == null
                    ? 1
                    : (double) ids.length
                            / requireNonNull(readers.apply(on.column()).dictionary())
                                    .size();
            if (share <= least) {
                least = share;
                best = on;
            }
        }
        if (best == null) {
            return null;
        }
        Chunk chunk = ((FileColumn.Flat) columns.get(best.column(), group)).chunk(group);
        return new IdSearch(
                best.column(),
                readers.apply(best.column()),
                chunk,
                requireNonNull(matchingIds.get(best)),
                piece,
                decoding);
    }
}
