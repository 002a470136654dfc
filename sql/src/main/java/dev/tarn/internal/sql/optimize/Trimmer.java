package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.rel.Expand;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.Recursion;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.sql.rel.Unnest;
import dev.tarn.internal.sql.rel.VolatileFilter;
import dev.tarn.internal.sql.rel.Window;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Calcite's removal of the columns that nothing reads, extended to our operators. It finds each {@code trimFields} by reflection. */
public final class Trimmer extends RelFieldTrimmer {
    /** The columns that any reader of each {@link Shared} needs, which all of them then get. */
    private final Map<Object, ImmutableBitSet> sharedColumns = new HashMap<>();

    private Trimmer(RelOptCluster cluster) {
        super(null, Rules.BUILDER.create(cluster, null));
    }

    static RelNode apply(RelNode query) {
        Trimmer trimmer = new Trimmer(query.getCluster());
        Map<Object, ImmutableBitSet> known;
        RelNode trimmed;
        do {
            known = Map.copyOf(trimmer.sharedColumns);
            trimmed = trimmer.exactly(query, ImmutableBitSet.range(Rels.width(query)));
        } while (!known.equals(trimmer.sharedColumns));
        return trimmed;
    }

    /** Returns just some columns of a node, without those that were kept for its own use. */
    private RelNode exactly(RelNode rel, ImmutableBitSet used) {
        TrimResult trimmed = dispatchTrimFields(rel, used, Set.of());
        List<Expr> columns = Rels.columns(trimmed.left);
        return Rels.project(
                trimmed.left,
                used.asList().stream()
                        .map(column -> columns.get(trimmed.right.getTarget(column)))
                        .toList());
    }

    private TrimResult result(RelNode trimmed, ImmutableBitSet kept, RelNode original) {
        return result(trimmed, createMapping(kept, Rels.width(original)));
    }

    /** A sort would hold on to whatever it is given. */
    @Override
    protected TrimResult trimChild(RelNode rel, RelNode input, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        return rel instanceof Sort
                ? result(exactly(input, used), used, input)
                : super.trimChild(rel, input, used, extra);
    }

    /** So would a join, whose inputs these are. */
    @Override
    protected TrimResult trimChild(
            RelNode join, RelNode input, int start, int end, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        return result(exactly(input, used), used, input);
    }

    /** Our operators take rows without columns, so {@code count(*)} reads none. */
    @Override
    protected TrimResult dummyProject(int fieldCount, RelNode input, @Nullable RelNode original) {
        return result(Rels.project(input, List.of()), createMapping(ImmutableBitSet.of(), fieldCount));
    }

    @Override
    public TrimResult trimFields(SetOp union, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        return result(
                Rels.unionAll(union.getInputs().stream()
                        .map(input -> exactly(input, used))
                        .toList()),
                used,
                union);
    }

    @Override
    public TrimResult trimFields(Aggregate aggregate, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        return aggregate.getGroupCount() == 0 && used.isEmpty()
                ? result(Rels.keep(Rels.oneRow(aggregate.getCluster()), 0), used, aggregate)
                : super.trimFields(aggregate, used, extra);
    }

    /** Calcite builds a join of its own class. */
    @Override
    public TrimResult trimFields(Join join, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        TrimResult trimmed = super.trimFields(join, used, extra);
        Join plain = (Join) trimmed.left;
        return result(
                join.copy(
                        join.getTraitSet(),
                        plain.getCondition(),
                        plain.getLeft(),
                        plain.getRight(),
                        join.getJoinType(),
                        false),
                trimmed.right);
    }

    public TrimResult trimFields(Leaf leaf, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        if (leaf.plan() instanceof Plan.WorkingTable) {
            return result(leaf, ImmutableBitSet.range(Rels.width(leaf)), leaf);
        }
        List<Field> fields = pick(leaf.plan().fields(), used);
        Plan narrow = leaf.plan() instanceof Plan.TableScan scan
                ? new Plan.TableScan(scan.table(), pick(scan.columns(), used), scan.filters(), fields)
                : new Plan.Rows(
                        ((Plan.Rows) leaf.plan())
                                .rows().stream().map(row -> pick(row, used)).toList(),
                        fields);
        return result(leaf.with(narrow), used, leaf);
    }

    /** Any column may decide what the next round gives. */
    public TrimResult trimFields(Recursion recursion, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        ImmutableBitSet all = ImmutableBitSet.range(Rels.width(recursion));
        return result(
                recursion.over(exactly(recursion.getLeft(), all), exactly(recursion.getRight(), all)), all, recursion);
    }

    public TrimResult trimFields(Shared shared, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        ImmutableBitSet all = sharedColumns.merge(shared.identity(), used, ImmutableBitSet::union);
        return result(shared.over(exactly(shared.getInput(), all)), all, shared);
    }

    public TrimResult trimFields(VolatileFilter filter, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        ImmutableBitSet read = used.union(Exprs.columns(filter.condition()));
        return result(
                new VolatileFilter(exactly(filter.getInput(), read), Exprs.remap(filter.condition(), read::indexOf)),
                read,
                filter);
    }

    public TrimResult trimFields(Window window, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        int width = Rels.width(window.getInput());
        ImmutableBitSet results = used.get(width, Rels.width(window));
        if (results.isEmpty()) {
            return result(exactly(window.getInput(), used), used, window);
        }
        List<WindowCall> calls = pick(window.calls(), results.shift(-width));
        ImmutableBitSet.Builder columns = used.get(0, width).rebuild().addAll(window.partitionKeys());
        window.order().forEach(key -> columns.set(key.column()));
        calls.forEach(call -> call.columns().forEach(columns::set));
        ImmutableBitSet read = columns.build();
        RelNode trimmed = new Window(
                exactly(window.getInput(), read),
                window.partitionKeys().stream().map(read::indexOf).toList(),
                window.order().stream().map(key -> key.remap(read::indexOf)).toList(),
                calls.stream().map(call -> call.remap(read::indexOf)).toList());
        return result(trimmed, read.union(results), window);
    }

    public TrimResult trimFields(Unnest unnest, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        int width = Rels.width(unnest.getInput());
        ImmutableBitSet read = used.get(0, width).union(ImmutableBitSet.of(unnest.lists()));
        RelNode trimmed = new Unnest(
                exactly(unnest.getInput(), read),
                unnest.lists().stream().map(read::indexOf).toList(),
                unnest.keepsEmpty());
        return result(trimmed, read.union(ImmutableBitSet.range(width, Rels.width(unnest))), unnest);
    }

    public TrimResult trimFields(Expand expand, ImmutableBitSet used, Set<RelDataTypeField> extra) {
        List<List<Expr>> rows =
                expand.projections().stream().map(row -> pick(row, used)).toList();
        BitSet columns = new BitSet();
        rows.forEach(row -> row.forEach(expr -> columns.or(Exprs.columns(expr))));
        ImmutableBitSet read = ImmutableBitSet.fromBitSet(columns);
        List<List<Expr>> restated = rows.stream()
                .map(row -> row.stream()
                        .map(expr -> Exprs.remap(expr, read::indexOf))
                        .toList())
                .toList();
        return result(
                new Expand(exactly(expand.getInput(), read), restated, pick(expand.fields(), used)), used, expand);
    }

    private static <T> List<T> pick(List<T> list, ImmutableBitSet places) {
        return places.asList().stream().map(list::get).toList();
    }
}
