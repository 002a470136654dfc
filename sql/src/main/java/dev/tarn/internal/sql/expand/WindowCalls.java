package dev.tarn.internal.sql.expand;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.OrderBlindness;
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
import dev.tarn.internal.sql.validate.WindowFunction.Unit;
import dev.tarn.internal.vector.data.type.Field;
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
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.Util;

/** Expands the window functions of a select list that share their PARTITION BY and ORDER BY, and so one sort. */
final class WindowCalls {
    private static final Set<String> BLIND_TO_COPIES = Set.of("min", "max", "bool_and", "bool_or", "bit_and", "bit_or");

    private final Order order;
    private final List<Expr> columns;

    /** What decides how the rows are sorted. */
    private record Order(List<Expr> partitionKeys, List<Expr> keys, List<Direction> directions) {}

    /** A call with its operands expanded and told apart. */
    private record Call(
            RexCall written,
            WindowFunction.Form form,
            List<Expr> arguments,
            List<Expr> argumentKeys,
            List<Expr> filter,
            Order order,
            List<Expr> offsets) {
        static Call of(RexCall written, Scalars scalars) {
            WindowFunction.Form form = ((WindowFunction) written.getOperator()).form();
            List<Expr> operands = scalars.expand(written.getOperands());
            int filter = form.arguments() + form.argumentOrder().size();
            int partition = filter + (form.filtered() ? 1 : 0);
            int keys = partition + form.partitionKeys();
            int offsets = keys + form.order().size();
            return new Call(
                    written,
                    form,
                    operands.subList(0, form.arguments()),
                    operands.subList(form.arguments(), filter),
                    operands.subList(filter, partition),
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

        OptionalInt filter = call.filter().stream()
                .map(Coerce::condition)
                .mapToInt(this::place)
                .findAny();
        Iterator<Expr> offsets = call.offsets().iterator();
        List<Integer> arguments = Comparables.arguments(typed.function(), form.distinct(), typed.arguments()).stream()
                .map(this::place)
                .toList();
        boolean distinct = form.distinct() && !BLIND_TO_COPIES.contains(typed.function());
        AggregateCall unordered = new AggregateCall(typed.function(), arguments, distinct, filter, typed.type());
        List<SortKey> keys = argumentOrder(call);
        boolean blind = OrderBlindness.holdsFor(
                unordered,
                columns.stream().map(column -> new Field("", column.type())).toList());
        return new WindowCall(
                blind
                        ? unordered
                        : new AggregateCall(typed.function(), arguments, distinct, filter, keys, typed.type()),
                bound(frame.start(), frame.unit(), offsets),
                bound(frame.end(), frame.unit(), offsets),
                frame.exclusion(),
                form.ignoresNulls());
    }

    private List<SortKey> argumentOrder(Call call) {
        WindowFunction.Form form = call.form();
        List<SortKey> keys = new ArrayList<>();
        for (Expr key : call.argumentKeys()) {
            if (form.distinct() && !call.arguments().contains(key)) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "With DISTINCT, an aggregate may be ordered only by its arguments.");
            }
            keys.add(form.argumentOrder().get(keys.size()).on(place(Comparables.sortKey(key, "sorted"))));
        }
        return keys;
    }

    private WindowCall.Bound bound(Bound bound, Unit unit, Iterator<Expr> offsets) {
        if (bound.hasOffset()) {
            boolean preceding = bound == Bound.PRECEDING;
            return switch (unit) {
                case ROWS -> new WindowCall.RowsAway(place(Windows.count(offsets.next())), preceding);
                case GROUPS -> new WindowCall.GroupsAway(place(Windows.count(offsets.next())), preceding);
                case RANGE -> upToValue(offsets.next(), preceding);
            };
        }
        if (bound != Bound.CURRENT_ROW || (unit != Unit.ROWS && order.keys().isEmpty())) {
            return WindowCall.Edge.PARTITION;
        }
        return unit == Unit.ROWS ? WindowCall.Edge.CURRENT_ROW : WindowCall.Edge.PEERS;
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
        return new WindowCall.UpToValue(place(alike.get(0)), place(alike.get(1)), preceding);
    }

    private int placeKey(Expr key) {
        return place(Comparables.sortKey(key, "a key of a window"));
    }

    private int place(Expr value) {
        return Plans.place(value, columns);
    }
}
