package dev.tarn.internal.sql;

import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.catalog.PinnedTables;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.resolve.Slots;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.LogicalQuery;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapCache;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.view.View;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the plans of queries by their shape, so that a query seen before needs no parsing.
 *
 * <p>A shape is the text with types in place of literals. Planning reveals which of its literals the plan merely
 * carries as parameters; the values of the others (ordinals, units, paths, whatever is selected) complete the key.
 */
final class PlanCache {
    /** Longer statements seldom come twice. */
    static final int LONGEST_SQL = 1 << 20;

    private static final String NAME = "plans";
    private static final long MOST_BYTES = 16 << 20;
    private static final int HEAP_SHARE = 8;
    private static final int BYTES_PER_CHARACTER = 4;
    private static final int BYTES_PER_COLUMN = 200;
    private static final int BYTES_PER_ENTRY = 2000;

    private static final Expr.Literal LIFTED = new Expr.Literal("lifted", Type.Scalar.NULL);

    /** A table may grow or shrink by this factor before the order of joins is thought over. */
    private static final double DRIFT = 4;

    private static final BitSet NONE_LIFTED = new BitSet();

    private final HeapCache<Shape, BitSet> liftedSlots;
    private final HeapCache<Key, Entry> plans;

    PlanCache(HeapBudget heap) {
        long bytes = heap.part(HEAP_SHARE, MOST_BYTES);
        this.liftedSlots = heap.newCache(
                NAME,
                bytes / 4,
                (shape, slots) -> BYTES_PER_COLUMN + shape.text().length());
        this.plans = heap.newCache(NAME, bytes, PlanCache::weigh);
    }

    /** @param database the current one, which unqualified names depend on */
    record Shape(String text, String database) {}

    private record Key(Shape shape, List<Expr.Literal> builtIn) {}

    /** @param size null if the plan does not depend on it */
    private record Assumption(
            TableSource source,
            TableSchema schema,
            @Nullable Size size) {
        boolean holdsFor(Table table) {
            return table.schema().equals(schema) && (size == null || size.isLike(table));
        }
    }

    /** What the order of joins was chosen by. */
    private record Size(long rows, Map<String, Long> distinctCounts) {
        boolean isLike(Table table) {
            double growth = (table.estimatedRows() + 1.0) / (rows + 1.0);
            return growth < DRIFT
                    && growth > 1 / DRIFT
                    && table.distinctCounts().equals(distinctCounts);
        }
    }

    private record Entry(Plan plan, List<Assumption> assumptions, LogicalQuery logical) {
        Map<TableName, View> views() {
            return logical.views();
        }
    }

    /** Returns the plan of a query like this one, if its tables and views are still as they were. */
    Optional<Statement.Select> find(Shape shape, Slots slots, PinnedTables pinned) {
        BitSet lifted = Objects.requireNonNullElse(liftedSlots.peek(shape), NONE_LIFTED);
        Entry entry = plans.find(key(shape, slots, lifted));
        if (entry == null) {
            return Optional.empty();
        }
        pinned.expect(Stream.concat(
                entry.views().keySet().stream(), entry.assumptions().stream().map(Assumption::source)));
        if (!entry.views().entrySet().stream()
                .allMatch(view -> pinned.view(view.getKey()).equals(Optional.of(view.getValue())))) {
            return Optional.empty();
        }
        List<Table> tables = new ArrayList<>();
        for (Assumption assumption : entry.assumptions()) {
            Optional<Table> table = pinned.find(assumption.source()).filter(assumption::holdsFor);
            if (table.isEmpty()) {
                return Optional.empty();
            }
            tables.add(table.get());
        }
        return Optional.of(new Statement.Select(
                new BoundPlan(entry.plan(), tables, slots.physicalValues(), true), entry.logical()));
    }

    void put(Shape shape, Slots slots, Statement.Select query) {
        BoundPlan bound = query.rows();
        boolean joins = Plans.contains(bound.plan(), Plan.Join.class::isInstance);
        List<Assumption> assumptions = new ArrayList<>();
        for (Table table : bound.tables()) {
            assumptions.add(new Assumption(
                    query.logical().sources().get(assumptions.size()),
                    table.schema(),
                    joins ? new Size(table.estimatedRows(), table.distinctCounts()) : null));
        }
        BitSet lifted = slots.lifted();
        plans.put(key(shape, slots, lifted), new Entry(bound.plan(), assumptions, query.logical()));
        liftedSlots.put(shape, lifted);
    }

    /** Lifted slots keep their places, so that two keys are equal only if the same slots were lifted. */
    private static Key key(Shape shape, Slots slots, BitSet lifted) {
        List<Expr.Literal> values = new ArrayList<>(slots.values());
        lifted.stream().forEach(slot -> values.set(slot, LIFTED));
        return new Key(shape, values);
    }

    private static long weigh(Key key, Entry entry) {
        long bytes = BYTES_PER_ENTRY
                + (long) BYTES_PER_CHARACTER * key.shape().text().length();
        bytes += entry.assumptions().stream()
                        .mapToLong(assumption -> assumption.schema().columns().size())
                        .sum()
                * BYTES_PER_COLUMN;
        bytes += entry.views().values().stream()
                        .mapToLong(view -> view.sql().length())
                        .sum()
                * BYTES_PER_CHARACTER;
        bytes += key.builtIn().stream()
                .mapToLong(literal -> sizeOf(literal.value()))
                .sum();
        return bytes;
    }

    private static long sizeOf(@Nullable Object value) {
        if (value instanceof List<?> members) {
            return members.stream()
                    .mapToLong(member -> Long.BYTES + sizeOf(member))
                    .sum();
        }
        return value instanceof Bytes bytes ? bytes.array().length : 0;
    }
}
