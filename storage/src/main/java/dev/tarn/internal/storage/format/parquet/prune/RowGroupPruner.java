package dev.tarn.internal.storage.format.parquet.prune;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.column.ColumnReader;
import dev.tarn.internal.storage.format.parquet.column.FileColumn;
import dev.tarn.internal.storage.format.parquet.column.FlatReader;
import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.BloomLocation;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Deferred;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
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
import java.util.function.Supplier;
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
    private final IntFunction<ColumnReader> readers;
    private final Map<Integer, PointHashes> knownHashes;
    private final Loops loops;
    private final IdentityHashMap<Constraint.On, List<Check>> checks = new IdentityHashMap<>();

    /** A demand on a chunk, with what has been found out about it. */
    private static final class Check {
        final Conversion leaf;
        final Domain.Points points;
        final Chunk chunk;

        @Nullable
        BloomProbe probe;
        /** The entries of the dictionary that may match. */
        int @Nullable [] ids;

        Check(FileColumn.Demand demand, RowGroup group) {
            this.leaf = demand.leaf();
            this.points = demand.points();
            this.chunk = group.chunk(leaf.leaf());
        }
    }

    /**
     * Prepares to judge one constraint.
     *
     * @param readers the reader of each column, which keeps the dictionary for later
     * @param knownHashes by column, kept by the caller from one row group and file to the next
     */
    public RowGroupPruner(
            Decoding decoding,
            FileColumns columns,
            RowGroup group,
            Constraint constraint,
            IntFunction<ColumnReader> readers,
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
        IntFunction<ColumnReader> none = column -> {
            throw new IllegalStateException("no column is decoded");
        };
        return new RowGroupPruner(decoding, columns, group, constraint, none, Map.of()).passesUndecoded();
    }

    public boolean mightMatch() {
        return passesUndecoded()
                && (decoding.input().isWaiting()
                        || !request.uses(Shortcut.DICTIONARY_PRUNING)
                        || constraint.mightMatch(
                                on -> checksOf(on).stream().allMatch(check -> passesDictionary(on, check))));
    }

    private boolean passesUndecoded() {
        return (!request.uses(Shortcut.ROW_GROUP_PRUNING)
                        || constraint.mightMatchStats(column -> columns.stats(group, column)))
                && (!request.uses(Shortcut.BLOOM_FILTER_PRUNING)
                        || constraint.mightMatch(on -> checksOf(on).stream().allMatch(this::passesBloomFilter)));
    }

    private List<Check> checksOf(Constraint.On on) {
        return checks.computeIfAbsent(
                on,
                key -> columns.get(on.column(), group).demands(group, on.domain()).stream()
                        .map(demand -> new Check(demand, group))
                        .toList());
    }

    private boolean passesBloomFilter(Check check) {
        Deferred<BloomLocation> bloom = check.chunk.bloom();
        if (bloom == null || !BloomProbe.suits(check.leaf, check.points.values())) {
            return true;
        }
        if (check.probe == null) {
            check.probe = new BloomProbe(decoding, bloom, check.leaf, check.points.values());
        }
        return check.probe.mightContainAny();
    }

    private boolean passesDictionary(Constraint.On on, Check check) {
        if (!check.chunk.allDictionary()
                || !check.chunk.bounds().mayHaveValues()
                || check.points.values().size() > PointHashes.MAX_POINTS) {
            return true;
        }
        if (check.ids == null) {
            Dictionary dictionary = readers.apply(on.column()).dictionary(check.leaf.leaf());
            if (dictionary == null) {
                return true;
            }
            check.ids = hashes(on, check).findIn(dictionary, loops, decoding.scratch());
        }
        return check.ids.length > 0;
    }

    /** Those of the domain itself are kept, since they may be many. The others are of one key. */
    private PointHashes hashes(Constraint.On on, Check check) {
        Supplier<PointHashes> fresh = () -> new PointHashes(check.points, check.leaf.type(), decoding.scratch());
        return check.points.equals(on.domain())
                ? knownHashes.compute(
                        on.column(), (key, known) -> known != null && known.isOf(check.points) ? known : fresh.get())
                : fresh.get();
    }

    /** Returns a search of the flat column whose dictionary matched least, if that is little. Call it once the group is kept. */
    public @Nullable IdSearch bestSearch(PagePruner.Run piece) {
        Constraint.On best = null;
        double least = 1.0 / SEARCH_SELECTIVITY;
        for (Constraint.On on : requiredPoints(constraint)) {
            int[] ids = columns.get(on.column(), group) instanceof FileColumn.Flat
                    ? checksOf(on).get(0).ids
                    : null;
            double share = ids == null
                    ? 1
                    : (double) ids.length
                            / requireNonNull(flatReader(on).dictionary()).size();
            if (share <= least) {
                least = share;
                best = on;
            }
        }
        if (best == null) {
            return null;
        }
        Check check = checksOf(best).get(0);
        return new IdSearch(best.column(), flatReader(best), check.chunk, requireNonNull(check.ids), piece, decoding);
    }

    private FlatReader flatReader(Constraint.On on) {
        return (FlatReader) readers.apply(on.column());
    }
}
