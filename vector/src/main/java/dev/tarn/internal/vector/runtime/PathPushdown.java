package dev.tarn.internal.vector.runtime;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.ExprText;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.PathStep;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has scans give the parts of nested columns that a query names, in place of the columns.
 *
 * <p>For {@code SELECT args['a'], args['b'] FROM log JOIN …}, the projection tells the join that it wants two paths and not
 * {@code args} itself, and the join tells the scan. The scan then gives {@code args['a']} where {@code args} was, and {@code args['b']}
 * after its other columns. Since no other column moves, sort keys, join keys and the like stay as they are.
 *
 * <p>A path is an expression that {@link PathSteps} recognises, and a bare column is the shortest. The pass runs with each run of a
 * plan, because keys may be parameters.
 */
final class PathPushdown {
    /** Each path into a list or a map holds pages and dictionaries of its own. Past so many, reading the column once is cheaper. */
    private static final int MOST_LIST_PATHS = 8;

    private final Query query;
    private final Arena arena;
    private final List<Table> tables;

    /**
     * A plan that stands for another.
     *
     * @param columns its columns as paths into those of the other. Each path that was wanted is here, or else its bare column.
     */
    private record Served(Plan plan, List<Expr> columns) {
        Expr restate(Expr expr) {
            return replace(expr, columns);
        }
    }

    private PathPushdown(Query query, Arena arena) {
        this.query = query;
        this.arena = arena;
        this.tables = new ArrayList<>(query.tables());
    }

    static Query apply(Query query, Arena arena) {
        if (!query.uses(Shortcut.PATH_PUSHDOWN) || !mayHavePaths(query.plan())) {
            return query;
        }
        PathPushdown pushdown = new PathPushdown(query, arena);
        Plan plan = pushdown.whole(query.plan());
        return new Query(
                plan,
                pushdown.tables,
                query.parameters(),
                query.environment(),
                query.shortcuts(),
                query.cache(),
                query.repeated());
    }

    private static boolean mayHavePaths(Plan plan) {
        return plan.evaluated().anyMatch(PathSteps::mayOccurIn)
                || plan.inputs().stream().anyMatch(PathPushdown::mayHavePaths);
    }

    /** Gives a plan's own columns, without the further paths that it has read for itself. */
    private Plan whole(Plan plan) {
        List<Expr> columns = bareColumns(plan.fields());
        Served served = serve(plan, columns);
        return served.columns().equals(columns) ? served.plan() : compute(served, columns, plan.fields());
    }

    private Served serve(Plan plan, List<Expr> wanted) {
        if (plan instanceof Plan.TableScan scan && tables.get(scan.table()).supportsPaths()) {
            return scan(scan, layOut(plan, affordable(wanted)));
        } else if (plan instanceof Plan.Project project) {
            return project(project, wanted);
        } else if (plan instanceof Plan.Join join) {
            return join(join, wanted);
        } else if (plan instanceof Plan.UnionAll union) {
            List<Expr> columns = layOut(plan, wanted);
            List<Plan> inputs = union.inputs().stream()
                    .map(input -> compute(serve(input, columns), columns, fields(plan, columns)))
                    .toList();
            return new Served(new Plan.UnionAll(inputs, fields(plan, columns)), columns);
        } else if (plan instanceof Plan.Filter filter) {
            Expr condition = query.bind(filter.condition(), arena);
            Served input = serve(filter.input(), concat(wanted, pathsIn(condition, false)));
            return new Served(new Plan.Filter(input.plan(), input.restate(condition)), input.columns());
        } else if (plan instanceof Plan.Limit) {
            return carry(plan, Stream.empty(), wanted);
        } else if (plan instanceof Plan.Sort sort) {
            return carry(plan, sort.keys().stream().map(SortKey::column), wanted);
        } else if (plan instanceof Plan.Unnest unnest) {
            return carry(plan, unnest.lists().stream(), wanted);
        } else if (plan instanceof Plan.Window window) {
            List<Integer> read = new ArrayList<>(window.partitionKeys());
            window.order().forEach(key -> read.add(key.column()));
            window.calls().forEach(call -> read.addAll(call.call().operands()));
            return carry(plan, read.stream(), wanted);
        }
        return new Served(plan.mapInputs(this::whole), layOut(plan, List.of()));
    }

    private Served scan(Plan.TableScan scan, List<Expr> columns) {
        Table table = tables.get(scan.table());
        List<Expr> returned = columns.stream()
                .map(path -> Exprs.remap(path, scan.columns()::get))
                .toList();
        List<Expr> filters = scan.filters().stream()
                .flatMap(filter -> Exprs.conjuncts(query.bind(filter, arena)).stream())
                .toList();
        Set<Expr> named = new LinkedHashSet<>(returned);
        named.addAll(affordable(filters.stream()
                .flatMap(filter -> pathsIn(filter, query.uses(Shortcut.FILTER_PUSHDOWN)).stream())
                .toList()));
        List<Expr> paths =
                named.stream().filter(path -> !(path instanceof Expr.ColumnRef)).toList();
        if (paths.isEmpty()) {
            return new Served(scan, columns);
        }
        tables.add(new PathTable(
                table,
                paths.stream()
                        .map(path -> new ColumnPath(
                                columnOf(path), requireNonNull(PathSteps.of(path)), path, query.environment()))
                        .toList()));
        List<Expr> all = concat(bareColumns(table.schema().fields()), paths);
        return new Served(
                new Plan.TableScan(
                        tables.size() - 1,
                        returned.stream()
                                .map(path -> path instanceof Expr.ColumnRef column ? column.index() : all.indexOf(path))
                                .toList(),
                        filters.stream().map(filter -> replace(filter, all)).toList(),
                        fields(scan, columns)),
                columns);
    }

    /** Puts a column in the place of its paths into lists and maps, if it has too many. */
    private static List<Expr> affordable(List<Expr> paths) {
        Map<Expr, Long> counts = paths.stream()
                .distinct()
                .filter(PathPushdown::entersList)
                .collect(Collectors.groupingBy(PathPushdown::rootOf, Collectors.counting()));
        return paths.stream()
                .map(path -> entersList(path) && counts.getOrDefault(rootOf(path), 0L) > MOST_LIST_PATHS
                        ? rootOf(path)
                        : path)
                .toList();
    }

    private static boolean entersList(Expr path) {
        List<Expr> operands = path.operands();
        return !operands.isEmpty() && (operands.get(0).type().layout() == Layout.LIST || entersList(operands.get(0)));
    }

    /** A path goes on through an expression that is a path itself. Any other is computed once, and given whole. */
    private Served project(Plan.Project project, List<Expr> wanted) {
        List<Expr> own = project.expressions().stream()
                .map(expr -> query.bind(expr, arena))
                .toList();
        List<Expr> columns = layOut(
                project,
                wanted.stream()
                        .filter(path -> isPath(own.get(columnOf(path)), false))
                        .toList());
        List<Expr> values = columns.stream()
                .map(path -> Exprs.rewrite(
                        path, node -> node instanceof Expr.ColumnRef column ? own.get(column.index()) : node))
                .toList();
        boolean sameRows = project.input() instanceof Plan.TableScan && query.uses(Shortcut.FILTER_PUSHDOWN);
        Served input = serve(
                project.input(),
                values.stream()
                        .flatMap(value -> pathsIn(value, sameRows).stream())
                        .toList());
        return new Served(compute(input, values, fields(project, columns)), columns);
    }

    /** Passes paths on through a node that returns its input's columns, of which it reads some, and perhaps adds more. */
    private Served carry(Plan plan, Stream<Integer> read, List<Expr> wanted) {
        Plan below = plan.inputs().get(0);
        int width = below.fields().size();
        Served input = serve(
                below,
                concat(among(wanted, 0, width), read.<Expr>map(below::column).toList()));
        List<Field> added = plan.fields().subList(width, plan.fields().size());
        List<Field> fields = concat(input.plan().fields(), added);
        Plan node;
        if (plan instanceof Plan.Unnest unnest) {
            node = new Plan.Unnest(input.plan(), unnest.lists(), unnest.keepsEmpty(), fields);
        } else if (plan instanceof Plan.Window window) {
            node = new Plan.Window(input.plan(), window.partitionKeys(), window.order(), window.calls(), fields);
        } else {
            node = plan.mapInputs(old -> input.plan());
        }
        return inPlace(
                plan, node, concat(input.columns(), bareColumns(plan.fields()).subList(width, width + added.size())));
    }

    private Served join(Plan.Join join, List<Expr> wanted) {
        JoinKind kind = join.kind();
        int width = join.probe().fields().size();
        int end = width + join.build().fields().size();
        Expr condition = query.bind(join.condition(), arena);
        Expr mark = query.bind(join.mark(), arena);
        List<Expr> read = new ArrayList<>(concat(pathsIn(condition, false), pathsIn(mark, false)));
        read.addAll(kind.returnsProbe() ? among(wanted, 0, kind.returnsBuild() ? end : width) : shift(wanted, width));
        for (JoinKey key : join.keys()) {
            read.add(join.probe().column(key.probe()));
            read.addAll(shift(List.of(join.build().column(key.build())), width));
        }
        Served probe = serve(join.probe(), among(read, 0, width));
        Served build = serve(join.build(), among(read, width, end));
        List<Expr> pair = concat(probe.columns(), shift(build.columns(), width));
        Plan node = new Plan.Join(
                kind, probe.plan(), build.plan(), join.keys(), replace(condition, pair), replace(mark, pair));
        return inPlace(
                join,
                node,
                switch (kind) {
                    case SEMI, ANTI -> probe.columns();
                    case RIGHT_SEMI, RIGHT_ANTI -> build.columns();
                    case MARK -> concat(probe.columns(), List.of(join.column(width)));
                    default -> pair;
                });
    }

    /** Moves the further paths of a node's inputs behind its other columns. */
    private static Served inPlace(Plan old, Plan node, List<Expr> columns) {
        List<Expr> ordered = layOut(old, columns);
        return new Served(
                ordered.equals(columns) ? node : compute(new Served(node, columns), ordered, fields(old, ordered)),
                ordered);
    }

    private static Plan compute(Served input, List<Expr> values, List<Field> fields) {
        List<Expr> restated = values.stream().map(input::restate).toList();
        return fields.equals(input.plan().fields()) && restated.equals(bareColumns(fields))
                ? input.plan()
                : new Plan.Project(input.plan(), restated, fields);
    }

    /** Returns a plan's columns, with a path in place of each that is wanted only for its paths, and then the other paths. */
    private static List<Expr> layOut(Plan plan, List<Expr> wanted) {
        Set<Expr> left = new LinkedHashSet<>(wanted);
        List<Expr> columns = new ArrayList<>(bareColumns(plan.fields()));
        BitSet taken = new BitSet();
        columns.forEach(column -> taken.set(columnOf(column), left.remove(column)));
        for (Expr path : left) {
            if (taken.get(columnOf(path))) {
                columns.add(path);
            } else {
                columns.set(columnOf(path), path);
                taken.set(columnOf(path));
            }
        }
        return columns;
    }

    /**
     * Returns the longest paths in an expression.
     *
     * @param sameRows whether the scan would compute them for the very rows that the expression gets, so that they may be ones that fail
     */
    private static List<Expr> pathsIn(Expr expr, boolean sameRows) {
        if (isPath(expr, sameRows)) {
            return List.of(expr);
        }
        return expr.operands().stream()
                .flatMap(operand -> pathsIn(operand, sameRows && !skipsRows(expr)).stream())
                .toList();
    }

    private static boolean isPath(Expr expr, boolean mayFail) {
        List<PathStep> steps = PathSteps.of(expr);
        return steps != null && (mayFail || steps.stream().noneMatch(PathStep::mayFail));
    }

    /** Restates an expression over the columns that hold its paths. */
    private static Expr replace(Expr expr, List<Expr> columns) {
        return replace(expr, columns, true);
    }

    private static Expr replace(Expr expr, List<Expr> columns, boolean sameRows) {
        int place = isPath(expr, sameRows) ? columns.indexOf(expr) : -1;
        return place >= 0
                ? new Expr.ColumnRef(place, expr.type())
                : expr.withOperands(expr.operands().stream()
                        .map(operand -> replace(operand, columns, sameRows && !skipsRows(expr)))
                        .toList());
    }

    /** Returns whether an expression computes some operands for only some of its rows. */
    private static boolean skipsRows(Expr expr) {
        return expr instanceof Expr.And
                || expr instanceof Expr.Or
                || expr instanceof Expr.Case
                || expr instanceof Expr.Switch
                || expr instanceof Expr.Coalesce;
    }

    private static Expr.ColumnRef rootOf(Expr path) {
        return path instanceof Expr.ColumnRef column
                ? column
                : rootOf(path.operands().get(0));
    }

    private static int columnOf(Expr path) {
        return rootOf(path).index();
    }

    /** Returns the paths into some columns, which it numbers from 0. */
    private static List<Expr> among(List<Expr> paths, int from, int to) {
        return shift(
                paths.stream()
                        .filter(path -> columnOf(path) >= from && columnOf(path) < to)
                        .toList(),
                -from);
    }

    private static List<Expr> shift(List<Expr> paths, int by) {
        return paths.stream()
                .map(path -> Exprs.remap(path, column -> column + by))
                .toList();
    }

    private static List<Expr> bareColumns(List<Field> fields) {
        return IntStream.range(0, fields.size())
                .<Expr>mapToObj(
                        column -> new Expr.ColumnRef(column, fields.get(column).type()))
                .toList();
    }

    private static List<Field> fields(Plan plan, List<Expr> paths) {
        List<String> names = Field.names(plan.fields());
        return paths.stream()
                .map(path -> new Field(ExprText.format(path, names), path.type()))
                .toList();
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
