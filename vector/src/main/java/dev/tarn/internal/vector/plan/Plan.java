package dev.tarn.internal.vector.plan;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A tree of relational operators. Expressions number the columns of their operator's input from 0. */
public sealed interface Plan {
    /** Returns the output columns. Their names serve EXPLAIN, and need not be unique. */
    List<Field> fields();

    List<Plan> inputs();

    /** Returns a reference to an output column. */
    default Expr.ColumnRef column(int index) {
        return new Expr.ColumnRef(index, fields().get(index).type());
    }

    /** Returns every expression that this node evaluates, without those of its inputs. */
    default Stream<Expr> evaluated() {
        if (this instanceof TableScan scan) {
            return scan.filters().stream();
        } else if (this instanceof Rows rows) {
            return rows.rows().stream().flatMap(List::stream);
        } else if (this instanceof Filter filter) {
            return Stream.of(filter.condition());
        } else if (this instanceof Project project) {
            return project.expressions().stream();
        } else if (this instanceof Join join) {
            return Stream.of(join.condition(), join.mark());
        } else if (this instanceof Expand expand) {
            return expand.projections().stream().flatMap(List::stream);
        }
        return this instanceof Limit limit ? Stream.of(limit.offset(), limit.count()) : Stream.empty();
    }

    /** Rebuilds this node over new inputs, which must have the columns of the old ones. */
    default Plan mapInputs(UnaryOperator<Plan> change) {
        if (this instanceof Filter filter) {
            return new Filter(change.apply(filter.input()), filter.condition());
        } else if (this instanceof Project project) {
            return new Project(change.apply(project.input()), project.expressions(), project.fields());
        } else if (this instanceof Join join) {
            return new Join(
                    join.kind(),
                    change.apply(join.probe()),
                    change.apply(join.build()),
                    join.keys(),
                    join.condition(),
                    join.mark());
        } else if (this instanceof Aggregate aggregate) {
            return new Aggregate(
                    change.apply(aggregate.input()), aggregate.keys(), aggregate.calls(), aggregate.fields());
        } else if (this instanceof Sort sort) {
            return new Sort(change.apply(sort.input()), sort.keys());
        } else if (this instanceof Limit limit) {
            return new Limit(change.apply(limit.input()), limit.offset(), limit.count());
        } else if (this instanceof UnionAll union) {
            return new UnionAll(union.inputs().stream().map(change).toList(), union.fields());
        } else if (this instanceof Window window) {
            return new Window(
                    change.apply(window.input()),
                    window.partitionKeys(),
                    window.order(),
                    window.calls(),
                    window.fields());
        } else if (this instanceof Unnest unnest) {
            return new Unnest(change.apply(unnest.input()), unnest.lists(), unnest.keepsEmpty(), unnest.fields());
        } else if (this instanceof Expand expand) {
            return new Expand(change.apply(expand.input()), expand.projections(), expand.fields());
        } else if (this instanceof Shared shared) {
            return new Shared(change.apply(shared.input()), shared.identity());
        } else if (this instanceof Fetch fetch) {
            return new Fetch(change.apply(fetch.input()), fetch.origins(), fetch.fields());
        } else if (this instanceof PartialAggregate partial) {
            return new PartialAggregate(
                    (Aggregate) partial.first().mapInputs(change), partial.second(), partial.shape());
        } else if (this instanceof Recursion recursion) {
            return new Recursion(
                    change.apply(recursion.anchor()),
                    change.apply(recursion.step()),
                    recursion.distinct(),
                    recursion.identity());
        } else if (inputs().isEmpty()) {
            return this;
        }
        throw new IllegalStateException("no way to rebuild " + getClass().getSimpleName());
    }

    /** An operator with one input. */
    sealed interface Unary extends Plan {
        Plan input();

        @Override
        default List<Field> fields() {
            return input().fields();
        }

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }
    }

    /**
     * Reads a table.
     *
     * @param table its place in the list of tables given with each run
     * @param columns the table columns to return
     * @param filters conjuncts that number the columns as the table does, whether returned or not
     */
    record TableScan(int table, List<Integer> columns, List<Expr> filters, List<Field> fields) implements Plan {
        @Override
        public List<Plan> inputs() {
            return List.of();
        }
    }

    /** Rows of expressions that read no column. There may be no rows, or no columns. */
    record Rows(List<List<Expr>> rows, List<Field> fields) implements Plan {
        @Override
        public List<Plan> inputs() {
            return List.of();
        }
    }

    /** Keeps the rows for which a condition is true. */
    record Filter(Plan input, Expr condition) implements Unary {}

    /** Computes one column per expression. */
    record Project(Plan input, List<Expr> expressions, List<Field> fields) implements Unary {}

    /**
     * Collects {@code build}, which should be the smaller side, and then streams {@code probe} past it. Without keys or
     * an inequality between the sides, every pair of rows is tried.
     *
     * @param condition what a pair must meet beyond its keys, over the probe columns followed by the build columns
     * @param mark for {@link JoinKind#MARK}, over the same columns; TRUE for the other kinds
     */
    record Join(JoinKind kind, Plan probe, Plan build, List<JoinKey> keys, Expr condition, Expr mark) implements Plan {
        public Join(JoinKind kind, Plan probe, Plan build, List<JoinKey> keys, Expr condition) {
            this(kind, probe, build, keys, condition, Expr.Literal.TRUE);
        }

        @Override
        public List<Field> fields() {
            List<Field> fields = new ArrayList<>();
            if (kind.returnsProbe()) {
                fields.addAll(probe.fields());
            }
            if (kind.returnsBuild()) {
                fields.addAll(build.fields());
            }
            if (kind == JoinKind.MARK) {
                fields.add(new Field("mark", Type.Scalar.BOOLEAN));
            }
            return fields;
        }

        @Override
        public List<Plan> inputs() {
            return List.of(probe, build);
        }
    }

    /** Returns the key columns and then one column per call. Without keys there is exactly one row. */
    record Aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls, List<Field> fields) implements Unary {}

    /** Returns each row once per list of expressions, as grouping sets need. */
    record Expand(Plan input, List<List<Expr>> projections, List<Field> fields) implements Unary {}

    /**
     * Returns each row once per element of its longest list: the input columns, then an element of each list (a map's is a
     * row of key and value), then the element's number from 1 as a BIGINT. Shorter lists give NULLs.
     *
     * @param lists columns that hold arrays or maps
     * @param keepsEmpty whether a row without elements is returned once, with NULLs
     */
    record Unnest(Plan input, List<Integer> lists, boolean keepsEmpty, List<Field> fields) implements Unary {}

    /** Returns the input columns and then one column per call, in no particular order of rows. */
    record Window(
            Plan input, List<Integer> partitionKeys, List<SortKey> order, List<WindowCall> calls, List<Field> fields)
            implements Unary {}

    /** Orders rows. The order survives the filters, projections and limits above it. */
    record Sort(Plan input, List<SortKey> keys) implements Unary {}

    /**
     * Skips {@code offset} rows and keeps {@code count}. Directly above a sort, the two run as a top-N.
     *
     * @param offset a BIGINT that reads no column; NULL skips nothing
     * @param count likewise; NULL keeps everything
     */
    record Limit(Plan input, Expr offset, Expr count) implements Unary {}

    /**
     * Rows that are computed once and read in several places, which must all see the same even if they are volatile.
     *
     * @param identity the same object in all those places, whose inputs must have the same columns
     */
    record Shared(Plan input, Object identity) implements Unary {}

    /** The rows of all inputs, which have the same column types, in no particular order. */
    record UnionAll(List<Plan> inputs, List<Field> fields) implements Plan {}

    /**
     * Reads the columns that a top-N only carried, for its winners alone, from the scan that its rows stream from.
     *
     * @param input has the columns that are {@link #EARLY}, and then the row id
     * @param origins for each column, the table column to fetch, or {@link #EARLY}
     */
    record Fetch(Plan input, List<Integer> origins, List<Field> fields) implements Unary {
        public static final int EARLY = -1;
    }

    /**
     * A scan that may replace a file by two rows with its extremes, made from its manifest entry. A last column says how many rows each
     * stands for.
     */
    record Summaries(TableScan scan) implements Plan {
        @Override
        public List<Field> fields() {
            return Stream.concat(scan.fields().stream(), Stream.of(new Field("rows", Type.Scalar.BIGINT)))
                    .toList();
        }

        @Override
        public List<Plan> inputs() {
            return List.of();
        }
    }

    /**
     * Returns the rows of {@code first}, but groups each file by itself, so that the query cache can keep what it adds.
     *
     * @param second combines each result of {@code first} over the files
     * @param shape all that decides what is made of a file's rows
     */
    record PartialAggregate(Aggregate first, List<AggregateCall> second, List<Object> shape) implements Unary {
        @Override
        public Plan input() {
            return first.input();
        }

        @Override
        public List<Field> fields() {
            return first.fields();
        }
    }

    /**
     * Returns the rows of {@code anchor}, and then runs {@code step} in rounds until one adds no row. Both have the same column types.
     *
     * @param step reads the rows that the round before added as a {@link WorkingTable}
     * @param distinct whether a row is added only if it is new
     */
    record Recursion(Plan anchor, Plan step, boolean distinct, Object identity) implements Plan {
        @Override
        public List<Field> fields() {
            return anchor.fields();
        }

        @Override
        public List<Plan> inputs() {
            return List.of(anchor, step);
        }
    }

    /** The rows that were last added by the nearest enclosing {@link Recursion} of the same identity. */
    record WorkingTable(Object identity, List<Field> fields) implements Plan {
        @Override
        public List<Plan> inputs() {
            return List.of();
        }
    }
}
