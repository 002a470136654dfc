package dev.tarn.internal.statement;

import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the plain timestamps among a statement's parameters through its plan, to find those that it takes for instants.
 *
 * <p>In {@code INSERT INTO t SELECT a, b - INTERVAL 1 DAY FROM (VALUES (?, ?)) AS v(a, b)}, the first is taken for one if
 * the first column of {@code t} is zoned, and the second likewise. Parameters are numbered from 0, in the order of the text.
 */
public final class TimestampFlow {
    private final Map<Expr.Literal, Integer> byLiteral = new HashMap<>();
    private final Map<Integer, Integer> bySlot = new HashMap<>();
    private final IdentityHashMap<Plan, List<BitSet>> visited = new IdentityHashMap<>();
    private final BitSet inPlan = new BitSet();
    private final BitSet zoned = new BitSet();

    /** @param values those that the statement was planned with; of equal ones, only the last is followed */
    public TimestampFlow(Statement statement, List<SqlText.Marker> markers, List<Expr.Literal> values) {
        for (int i = 0; i < values.size(); i++) {
            byLiteral.put(values.get(i), i);
            bySlot.put(markers.get(i).slot(), i);
        }
        Statement.rowsOf(statement).ifPresent(rows -> columns(rows.plan()));
        partitionsOf(statement).stream()
                .flatMap(partition -> partition.values().values().stream())
                .forEach(value -> sources(value, List.of()));
    }

    /** Those that are in no plan name a snapshot or an age, which are instants too. */
    boolean isInstant(int parameter) {
        return zoned.get(parameter) || !inPlan.get(parameter);
    }

    /** Returns whether any value that comes from a parameter becomes or meets a zoned timestamp. */
    public boolean meetsZoned() {
        return !zoned.isEmpty();
    }

    private static List<WriteStatement.Partition> partitionsOf(Statement statement) {
        WriteStatement write = statement instanceof Statement.Write each ? each.statement() : null;
        if (write instanceof WriteStatement.DropPartitions drop) {
            return drop.partitions();
        } else if (write instanceof WriteStatement.Compact compact) {
            return compact.partitions();
        }
        return write instanceof WriteStatement.Truncate truncate ? List.of(truncate.partition()) : List.of();
    }

    /** Returns, for each of a plan's columns, the parameters that its plain timestamps come from. */
    private List<BitSet> columns(Plan plan) {
        List<BitSet> columns = visited.get(plan);
        if (columns == null) {
            columns = trace(plan, plan.inputs().stream().map(this::columns).toList());
            visited.put(plan, columns);
        }
        return columns;
    }

    private List<BitSet> trace(Plan plan, List<List<BitSet>> inputs) {
        List<BitSet> input = inputs.stream().flatMap(List::stream).toList();
        int width = plan.fields().size();
        if (plan instanceof Plan.UnionAll || plan instanceof Plan.Recursion) {
            return united(inputs, width);
        } else if (plan instanceof Plan.Rows rows) {
            return projected(rows.rows(), input, width);
        } else if (plan instanceof Plan.Project project) {
            return projected(List.of(project.expressions()), input, width);
        } else if (plan instanceof Plan.Expand expand) {
            return projected(expand.projections(), input, width);
        }
        plan.evaluated().forEach(expr -> sources(expr, input));
        List<BitSet> output = new ArrayList<>();
        if (plan instanceof Plan.Aggregate aggregate) {
            aggregate.keys().forEach(key -> output.add(input.get(key)));
            aggregate.calls().forEach(call -> output.add(sources(call, input)));
        } else if (plan instanceof Plan.Join join) {
            output.addAll(join.kind().returnsProbe() ? inputs.get(0) : List.of());
            output.addAll(join.kind().returnsBuild() ? inputs.get(1) : List.of());
        } else {
            output.addAll(input);
        }
        if (plan instanceof Plan.Unnest unnest) {
            unnest.lists().forEach(list -> output.add(input.get(list)));
        } else if (plan instanceof Plan.Window window) {
            window.calls().forEach(call -> output.add(sources(call.call(), input)));
        }
        output.addAll(Collections.nCopies(width - output.size(), new BitSet()));
        return output;
    }

    private List<BitSet> projected(List<List<Expr>> rows, List<BitSet> input, int width) {
        return united(
                rows.stream()
                        .map(row ->
                                row.stream().map(expr -> sources(expr, input)).toList())
                        .toList(),
                width);
    }

    private static List<BitSet> united(List<List<BitSet>> rows, int width) {
        return IntStream.range(0, width)
                .mapToObj(column -> union(rows.stream().map(row -> row.get(column))))
                .toList();
    }

    private static BitSet union(Stream<BitSet> sets) {
        return sets.collect(BitSet::new, BitSet::or, BitSet::or);
    }

    private static BitSet sources(AggregateCall call, List<BitSet> input) {
        return holds(call.type(), false) ? union(call.arguments().stream().map(input::get)) : new BitSet();
    }

    private BitSet sources(Expr expr, List<BitSet> input) {
        if (expr instanceof Expr.ColumnRef column) {
            // A scan's filters read columns of no input.
            return input.isEmpty() ? new BitSet() : input.get(column.index());
        }
        if (expr instanceof Expr.Let let) {
            return sources(
                    let.body(),
                    let.operands().stream()
                            .map(operand -> sources(operand, input))
                            .toList());
        }
        BitSet sources = new BitSet();
        for (Expr operand : expr.operands()) {
            sources.or(sources(operand, input));
        }
        Integer parameter = parameterOf(expr);
        if (parameter != null) {
            inPlan.set(parameter);
            sources.set(parameter);
        }
        // A function of two times, such as date_diff, has the zoned one cast to meet the plain one.
        if ((expr instanceof Expr.Cast && holds(expr.type(), true))
                || (expr instanceof Expr.Call && expr.operands().stream().anyMatch(TimestampFlow::readsZonedAsPlain))) {
            zoned.or(sources);
        }
        return holds(expr.type(), false) ? sources : new BitSet();
    }

    private @Nullable Integer parameterOf(Expr expr) {
        if (expr instanceof Expr.Literal literal) {
            return byLiteral.get(literal);
        }
        return expr instanceof Expr.Parameter slot ? bySlot.get(slot.index()) : null;
    }

    private static boolean readsZonedAsPlain(Expr expr) {
        return expr instanceof Expr.Cast cast && holds(cast.value().type(), true) && holds(cast.type(), false);
    }

    private static boolean holds(Type type, boolean zoned) {
        if (type instanceof Type.RowOf row) {
            return row.fields().stream().anyMatch(field -> holds(field.type(), zoned));
        } else if (type instanceof Type.MapOf map) {
            return holds(map.entry(), zoned);
        } else if (type instanceof Type.ArrayOf array) {
            return holds(array.element(), zoned);
        }
        return type instanceof Type.Timestamp timestamp && timestamp.zoned() == zoned;
    }
}
