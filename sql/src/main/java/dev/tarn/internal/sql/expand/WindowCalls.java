package dev.tarn.internal.sql.expand;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Window;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.typing.Comparables;
import dev.tarn.internal.sql.typing.Windows;
import dev.tarn.internal.sql.validate.Direction;
import dev.tarn.internal.sql.validate.WindowFunction;
import dev.tarn.internal.sql.validate.WindowFunction.Bound;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.Util;

/** Expands the window functions of a select list that share their PARTITION BY and ORDER BY, and so one sort. */
final class WindowCalls {
    private final Order order;
    private final List<Expr> columns;

    /** What decides how the rows are sorted. */
    private record Order(List<Expr> partitionKeys, List<Expr> keys, List<Direction> directions) {}

    /** A call with its operands expanded and told apart. */
    private record Call(
            RexCall written,
            WindowFunction.Form form,
            List<Expr> arguments,
            List<Expr> filter,
            Order order,
            List<Expr> offsets) {
        static Call of(RexCall written, Scalars scalars) {
            WindowFunction.Form form = ((WindowFunction) written.getOperator()).form();
            List<Expr> operands = scalars.expand(written.getOperands());
            int partition = form.arguments() + (form.filtered() ? 1 : 0);
            int keys = partition + form.partitionKeys();
            int offsets = keys + form.order().size();
            return new Call(
                    written,
                    form,
                    operands.subList(0, form.arguments()),
                    operands.subList(form.arguments(), partition),
                    new Order(operands.subList(partition, keys), operands.subList(keys, offsets), form.order()),
                    Util.skip(operands, offsets));
        }
    }

    private WindowCalls(Order order, RelNode input) {
        this.order = order;
        this.columns = new ArrayList<>(Rels.columns(input));
    }

    static void addAll(List<RexCall> written, Scalars scalars) {
        Map<Order, List<Call>> byOrder = written.stream()
                .map(call -> Call.of(call, scalars))
                .collect(Collectors.groupingBy(Call::order, LinkedHashMap::new, Collectors.toList()));
        byOrder.forEach((order, calls) -> {
            RelNode window = new WindowCalls(order, scalars.input()).window(calls, scalars.input());
            Iterator<Expr> results =
                    Util.last(Rels.columns(window), calls.size()).iterator();
            scalars.extend(window);
            calls.forEach(call -> scalars.answer(call.written(), results.next()));
        });
    }

    private RelNode window(List<Call> calls, RelNode input) {
        List<Integer> partitionKeys =
                order.partitionKeys().stream().map(this::placeKey).distinct().toList();
        List<SortKey> keys = IntStream.range(0, order.keys().size())
                .mapToObj(
                        i -> order.directions().get(i).on(placeKey(order.keys().get(i))))
                .toList();
        List<WindowCall> typed = calls.stream()
                .map(call -> SqlError.at(call.written().getParserPosition(), () -> type(call)))
                .toList();
        return new Window(Rels.project(input, columns), partitionKeys, keys, typed);
    }

    private WindowCall type(Call call) {
        WindowFunction.Form form = call.form();
        Windows.Call typed = Windows.call(form.function(), call.arguments(), order.keys());
        boolean aggregate = !Windows.NAMES.contains(form.function());
        if (aggregate ? form.ignoresNulls() : form.distinct() || form.filtered()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "'" + form.function() + "' takes no " + (aggregate ? "IGNORE NULLS." : "DISTINCT or FILTER."));
        }
        WindowFunction.Frame frame = form.frame();
        if (form.distinct() && frame.start() != Bound.UNBOUNDED_PRECEDING) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "DISTINCT over a frame that does not start at UNBOUNDED PRECEDING is not supported.");
        }
        OptionalInt filter = call.filter().stream()
                .map(Coerce::condition)
                .mapToInt(this::place)
                .findAny();
        Iterator<Expr> offsets = call.offsets().iterator();
        return new WindowCall(
                new AggregateCall(
                        typed.function(),
                        Comparables.arguments(typed.function(), form.distinct(), typed.arguments()).stream()
                                .map(this::place)
                                .toList(),
                        form.distinct(),
                        filter,
                        typed.type()),
                bound(frame.start(), frame.rows(), offsets),
                bound(frame.end(), frame.rows(), offsets),
                form.ignoresNulls());
    }

    private WindowCall.Bound bound(Bound bound, boolean rows, Iterator<Expr> offsets) {
        if (bound.hasOffset()) {
            boolean preceding = bound == Bound.PRECEDING;
            return rows
                    ? new WindowCall.RowsAway(place(Windows.count(offsets.next())), preceding)
                    : upToValue(offsets.next(), preceding);
        }
        if (bound != Bound.CURRENT_ROW || (!rows && order.keys().isEmpty())) {
            return WindowCall.Edge.PARTITION;
        }
        return rows ? WindowCall.Edge.CURRENT_ROW : WindowCall.Edge.PEERS;
    }

    private WindowCall.Bound upToValue(Expr offset, boolean preceding) {
        if (order.keys().size() != 1) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "RANGE with an offset needs an ORDER BY with exactly one key.");
        }
        if (offset instanceof Expr.Literal literal
                && (literal.value() == null
                        || (literal.value() instanceof Number number && number.doubleValue() < 0))) {
            throw new TarnException(ErrorKind.INVALID_DATA, "The offset of a window frame cannot be NULL or negative.");
        }
        Expr key = order.keys().get(0);
        // The limit may lie beyond what a narrow key's type holds.
        Expr wide = key.type().isInteger() ? Coerce.to(key, Type.Scalar.BIGINT) : key;
        Expr limit =
                Calls.function(preceding == order.directions().get(0).descending() ? "+" : "-", List.of(wide, offset));
        List<Expr> alike = Coerce.unify(List.of(wide, limit), "RANGE");
        return new WindowCall.UpToValue(place(alike.get(0)), place(alike.get(1)));
    }

    private int placeKey(Expr key) {
        return place(Comparables.sortKey(key, "a key of a window"));
    }

    private int place(Expr value) {
        return Plans.place(value, columns);
    }
}
