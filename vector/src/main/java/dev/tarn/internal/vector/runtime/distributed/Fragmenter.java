package dev.tarn.internal.vector.runtime.distributed;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.DistinctSplit;
import dev.tarn.internal.vector.runtime.FinestGrouping;
import dev.tarn.internal.vector.runtime.Query;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a plan into fragments. Large tables are read by many tasks, and each operator stays in the tasks of its input for as long as the
 * rows that it must see together lie together. Where they do not, the plan is cut, and the rows are sent on.
 */
public final class Fragmenter {
    private final Query query;
    private final QueryTables tables;
    private final int tasks;

    /** By how many buckets the tables are shared out, or 0 if by files. */
    private final int buckets;

    private final Arena scratch;
    private final List<Fragment> fragments = new ArrayList<>();

    /** What the scans of the rewritten plan read, until each fragment numbers its own. */
    private final List<Fragment.Input> inputs = new ArrayList<>();

    private final Map<Object, Placed> shared = new HashMap<>();
    private final Repeatability repeatability = new Repeatability();
    private boolean reliesOnBuckets;

    private record Placed(Plan plan, Placement placement) {
        boolean isSpread() {
            return placement.spread();
        }

        /** Puts an operator that keeps the columns and their placement on top. */
        Placed under(Plan operator) {
            return new Placed(operator.mapInputs(input -> plan), placement);
        }

        Placed with(Placement other) {
            return new Placed(plan, other);
        }
    }

    private Fragmenter(Query query, QueryTables tables, int tasks, int buckets, Arena scratch) {
        this.query = query;
        this.tables = tables;
        this.tasks = tasks;
        this.buckets = buckets;
        this.scratch = scratch;
    }

    /**
     * Returns the fragments, each after those whose rows it takes. Blocks.
     *
     * @param tasks how many a fragment should have. It has fewer if it relies on buckets, and there are fewer of those.
     * @param reader runs a scan of a table that is not in the lake, and gives {@code RowBytes}
     */
    public static List<Fragment> cut(Query query, int tasks, Function<Plan, Bytes> reader, Arena scratch) {
        QueryTables tables = new QueryTables(query.tables(), reader);
        int buckets = tables.commonBuckets();
        if (buckets > 1) {
            Fragmenter byBuckets = new Fragmenter(query, tables, Math.min(tasks, buckets), buckets, scratch);
            List<Fragment> fragments = byBuckets.cut();
            if (byBuckets.reliesOnBuckets || buckets >= tasks) {
                return fragments;
            }
        }
        return new Fragmenter(query, tables, tasks, 0, scratch).cut();
    }

    private List<Fragment> cut() {
        Placed result = place(query.plan());
        List<Expr> columns = IntStream.range(0, result.plan().fields().size())
                .<Expr>mapToObj(result.plan()::column)
                .toList();
        end(new Placed(new Plan.Project(result.plan(), columns, query.plan().fields()), result.placement()), null);
        return List.copyOf(fragments);
    }

    private Placed place(Plan plan) {
        if (plan instanceof Plan.TableScan scan) {
            return scan(scan);
        } else if (plan instanceof Plan.Rows || plan instanceof Plan.Recursion) {
            return new Placed(inOneTask(plan), Placement.SINGLE);
        } else if (plan instanceof Plan.Project project) {
            return project(project, List.of(project.expressions()));
        } else if (plan instanceof Plan.Expand expand) {
            return project(expand, expand.projections());
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (plan instanceof Plan.Window window) {
            return together(
                            place(window.input()),
                            window.partitionKeys(),
                            "compute a window without PARTITION BY over the rows of a large table. Group or limit them first.")
                    .under(window);
        } else if (plan instanceof Plan.Join join) {
            return join(join);
        } else if (plan instanceof Plan.UnionAll union) {
            return union(union);
        } else if (plan instanceof Plan.Shared rows) {
            return shared(rows);
        } else if (plan instanceof Plan.Limit limit) {
            return limit(limit);
        } else if (plan instanceof Plan.Sort sort) {
            return gather(place(sort.input())).under(sort);
        } else if (plan instanceof Plan.Filter || plan instanceof Plan.Unnest) {
            return place(plan.inputs().get(0)).under(plan);
        }
        throw new IllegalStateException(
                "no way to distribute " + plan.getClass().getSimpleName());
    }

    private Placed scan(Plan.TableScan scan) {
        Fragment.Input input = tables.input(scan, buckets);
        if (input instanceof Fragment.Enclosed) {
            return new Placed(scanOf(input, scan.fields()), Placement.SINGLE);
        }
        Placement placement = !tables.isLarge(scan)
                ? Placement.SINGLE
                : tables.bucketing(scan)
                        .filter(any -> buckets > 0)
                        .map(bucketing -> Placement.bucketed(bucketing, scan.columns()))
                        .orElse(Placement.anywhere(false));
        return new Placed(
                new Plan.TableScan(numberOf(input, inputs), scan.columns(), scan.filters(), scan.fields()), placement);
    }

    private Plan inOneTask(Plan plan) {
        if (plan instanceof Plan.TableScan scan) {
            if (tables.isLarge(scan)) {
                throw Fragment.refusal("read a large table within WITH RECURSIVE.");
            }
            return scan(scan).plan();
        }
        // The rest of the query may read the same rows.
        return plan instanceof Plan.Shared rows && !readsWorkingTable(rows)
                ? gather(shared(rows)).plan()
                : plan.mapInputs(this::inOneTask);
    }

    private static boolean readsWorkingTable(Plan plan) {
        return plan instanceof Plan.WorkingTable || plan.inputs().stream().anyMatch(Fragmenter::readsWorkingTable);
    }

    /** A column keeps its place in the key if every projection copies it from the same. */
    private Placed project(Plan.Unary plan, List<List<Expr>> projections) {
        Placed input = place(plan.input());
        List<Integer> origins = IntStream.range(0, plan.fields().size())
                .mapToObj(column -> projections.get(0).get(column) instanceof Expr.ColumnRef origin
                                && projections.stream()
                                        .allMatch(other -> other.get(column).equals(origin))
                        ? origin.index()
                        : -1)
                .toList();
        return input.under(plan).with(input.placement().through(origins));
    }

    private Placed aggregate(Plan.Aggregate plan) {
        Optional<Plan> inSteps = FinestGrouping.of(plan, query).or(() -> DistinctSplit.of(plan));
        if (inSteps.isPresent()) {
            return place(inSteps.get());
        }
        Placed input = place(plan.input());
        SplitAggregate split = new SplitAggregate(plan, scratch);
        if (input.placement().keepsTogether(plan.keys()) || split.obstacle().isPresent()) {
            Placed rows = together(
                    input,
                    plan.keys(),
                    "compute %s() over all the rows of a large table, since it needs every value in one place. Group them, or use an aggregate that can be merged."
                            .formatted(split.obstacle().orElse("")));
            return rows.under(plan).with(rows.placement().through(plan.keys()).asReduced());
        }
        List<Integer> keys = IntStream.range(0, plan.keys().size()).boxed().toList();
        Placed parts = regroup(new Placed(split.first(input.plan()), Placement.anywhere(true)), keys);
        return new Placed(split.second(parts.plan()), parts.placement());
    }

    /** Brings the rows with equal keys into one task, if they are not yet. Without keys, that is refused for a large table's own rows. */
    private Placed together(Placed rows, List<Integer> keys, String refusal) {
        if (rows.placement().keepsTogether(keys)) {
            reliesOnBuckets |= rows.placement().bucketFunction() != null;
            return rows;
        } else if (keys.isEmpty() && !rows.placement().reduced()) {
            throw Fragment.refusal(refusal);
        }
        return regroup(rows, keys);
    }

    private Placed join(Plan.Join join) {
        Placed probe = place(join.probe());
        Placed build = place(join.build());
        JoinKind kind = join.kind();
        if (!probe.isSpread() && !build.isSpread()) {
            return joined(join, probe, build);
        } else if (probe.placement().meets(build.placement(), join.keys())) {
            reliesOnBuckets = true;
            return joined(join, probe, build);
        }
        // A side can be copied to every task unless a row of it is returned for having a match in any, or in none.
        if (probe.isSpread() && !kind.keepsUnmatchedBuild() && kind != JoinKind.RIGHT_SEMI) {
            return joined(join, probe, broadcast(build));
        } else if (!probe.isSpread() && !kind.keepsUnmatchedProbe() && kind != JoinKind.SEMI) {
            return joined(join, broadcast(probe), build);
        } else if (join.keys().isEmpty()
                && !(probe.placement().reduced() && build.placement().reduced())) {
            throw Fragment.refusal(
                    "join a large table without an equality, if the other side's rows are kept whether or not they match, or are tested for a match.");
        }
        return joined(
                join,
                regroup(probe, join.keys().stream().map(JoinKey::probe).toList()),
                regroup(build, join.keys().stream().map(JoinKey::build).toList()));
    }

    private static Placed joined(Plan.Join join, Placed probe, Placed build) {
        JoinKind kind = join.kind();
        int width = kind.returnsProbe() ? join.probe().fields().size() : 0;
        // An outer join fills the other side with NULLs, wherever the row lies.
        boolean byProbe = probe.isSpread() && kind.returnsProbe() && !kind.keepsUnmatchedBuild();
        boolean byBuild = !byProbe && kind.returnsBuild() && !kind.keepsUnmatchedProbe();
        List<Integer> origins =
                new ArrayList<>(Collections.nCopies(join.fields().size(), -1));
        if (byProbe) {
            IntStream.range(0, width).forEach(column -> origins.set(column, column));
            join.keys().stream()
                    .filter(any -> kind == JoinKind.INNER)
                    .forEach(key -> origins.set(width + key.build(), key.probe()));
        } else if (byBuild) {
            IntStream.range(width, origins.size()).forEach(column -> origins.set(column, column - width));
        }
        Placement keyed = (byProbe ? probe : build).placement().through(origins);
        boolean reduced = probe.placement().reduced() && build.placement().reduced();
        return new Placed(
                new Plan.Join(kind, probe.plan(), build.plan(), join.keys(), join.condition(), join.mark()),
                new Placement(probe.isSpread() || build.isSpread(), keyed.key(), keyed.bucketFunction(), reduced));
    }

    private Placed union(Plan.UnionAll union) {
        List<Placed> placed = union.inputs().stream().map(this::place).toList();
        boolean anySpread = placed.stream().anyMatch(Placed::isSpread);
        List<Placed> alike = placed.stream()
                .map(input -> input.isSpread() || !anySpread
                        ? input
                        : new Placed(send(input, Fragment.Routing.byKeys(List.of(), tasks)), Placement.anywhere(true)))
                .toList();
        return new Placed(
                new Plan.UnionAll(alike.stream().map(Placed::plan).toList(), union.fields()),
                alike.stream().map(Placed::placement).reduce(Placement::union).orElseThrow());
    }

    /** The rows are computed once, and stay where they are. */
    private Placed shared(Plan.Shared rows) {
        Placed known = shared.get(rows.identity());
        if (known == null) {
            Placed input = place(rows.input());
            known = new Placed(
                    send(input, new Fragment.Routing(Fragment.Routing.Kind.IN_PLACE, List.of(), tasksOf(input))),
                    input.placement());
            shared.put(rows.identity(), known);
        }
        return known;
    }

    /** Each task keeps as many rows as could all be wanted. */
    private Placed limit(Plan.Limit limit) {
        Plan.Sort sort = limit.input() instanceof Plan.Sort below ? below : null;
        UnaryOperator<Placed> sorted = rows -> sort == null ? rows : rows.under(sort);
        Placed input = place(sort == null ? limit.input() : sort.input());
        long offset = numberOr(limit.offset(), 0);
        long count = numberOr(limit.count(), Long.MAX_VALUE);
        if (input.isSpread() && offset >= 0 && count >= 0 && count < Long.MAX_VALUE - offset) {
            Plan most = new Plan.Limit(
                    sorted.apply(input).plan(),
                    new Expr.Literal(0L, Type.Scalar.BIGINT),
                    new Expr.Literal(offset + count, Type.Scalar.BIGINT));
            input = new Placed(most, input.placement());
        }
        return sorted.apply(gather(input)).under(limit);
    }

    /** Returns -1 if it is known only when the query runs. */
    private long numberOr(Expr constant, long ifNull) {
        return query.bind(constant, scratch) instanceof Expr.Literal literal
                ? (long) Objects.requireNonNullElse(literal.value(), ifNull)
                : -1;
    }

    private Placed gather(Placed rows) {
        return rows.isSpread() ? new Placed(send(rows, Fragment.Routing.byKeys(List.of(), 1)), Placement.SINGLE) : rows;
    }

    private Placed regroup(Placed rows, List<Integer> keys) {
        return keys.isEmpty()
                ? gather(rows)
                : new Placed(
                        send(rows, Fragment.Routing.byKeys(keys, tasks)),
                        Placement.hashed(keys, rows.placement().reduced()));
    }

    /** The result counts as single, since any task has all of it. */
    private Placed broadcast(Placed rows) {
        return new Placed(
                send(rows, new Fragment.Routing(Fragment.Routing.Kind.TO_ALL, List.of(), tasks)), Placement.SINGLE);
    }

    /** Ends a fragment, and returns the scan by which the next reads its rows. */
    private Plan send(Placed rows, Fragment.Routing routing) {
        end(rows, routing);
        return scanOf(
                new Fragment.Received(fragments.size() - 1, rows.plan().fields()),
                rows.plan().fields());
    }

    private void end(Placed rows, Fragment.@Nullable Routing routing) {
        List<Fragment.Input> own = new ArrayList<>();
        Plan plan = renumbered(rows.plan(), own);
        Environment environment = query.environment();
        fragments.add(new Fragment(
                fragments.size(),
                tasksOf(rows),
                plan,
                own,
                query.parameters(),
                environment.zone().getId(),
                ChronoUnit.MICROS.between(Instant.EPOCH, environment.now()),
                routing,
                repeatability.add(fragments.size(), plan, Fragment.sourcesAmong(own), routing)));
    }

    private int tasksOf(Placed rows) {
        return rows.isSpread() ? tasks : 1;
    }

    private Plan scanOf(Fragment.Input input, List<Field> fields) {
        return new Plan.TableScan(
                numberOf(input, inputs),
                IntStream.range(0, fields.size()).boxed().toList(),
                List.of(),
                fields);
    }

    private Plan renumbered(Plan plan, List<Fragment.Input> own) {
        return plan instanceof Plan.TableScan scan
                ? new Plan.TableScan(
                        numberOf(inputs.get(scan.table()), own), scan.columns(), scan.filters(), scan.fields())
                : plan.mapInputs(input -> renumbered(input, own));
    }

    private static int numberOf(Fragment.Input input, List<Fragment.Input> among) {
        if (!among.contains(input)) {
            among.add(input);
        }
        return among.indexOf(input);
    }
}
