package dev.tarn.internal.paging;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.OrderBlindness;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes a plan give the same rows each time that it runs on the same snapshots, as the pages of one query must.
 *
 * <p>Threads deliver rows in any order. That order decides which tied rows a LIMIT keeps, how {@code row_number} counts them, what
 * {@code first} picks and how a sum of doubles rounds. Wherever SQL leaves such a choice, this makes it by the rows' values.
 */
final class StableRows {
    private static final Set<String> WITHOUT_FRAME = Set.of("row_number", "ntile", "lag", "lead");

    /** These follow the order in which rows are put together even within one frame. */
    private static final Set<String> INEXACT = Set.of(
            "var_samp",
            "var_pop",
            "stddev_samp",
            "stddev_pop",
            "covar_samp",
            "covar_pop",
            "corr",
            "sem",
            "skewness",
            "kurtosis",
            "kurtosis_pop",
            "entropy",
            "product",
            "geomean",
            "weighted_avg",
            "regr_slope",
            "regr_intercept",
            "regr_r2",
            "regr_avgx",
            "regr_avgy",
            "regr_sxx",
            "regr_syy",
            "regr_sxy",
            "approx_top_k",
            "approx_count_distinct");

    private StableRows() {}

    /** @param needed the columns whose values must hold still. Aggregates that feed only the others keep their faster form. */
    static Plan of(Plan plan, BitSet needed) {
        if (plan instanceof Plan.Project project) {
            BitSet read = new BitSet();
            needed.stream()
                    .forEach(column ->
                            read.or(Exprs.columns(project.expressions().get(column))));
            return new Plan.Project(of(project.input(), read), project.expressions(), project.fields());
        } else if (plan instanceof Plan.Filter filter) {
            BitSet read = Exprs.columns(filter.condition());
            read.or(needed);
            return new Plan.Filter(of(filter.input(), read), filter.condition());
        }
        Plan node = Plans.mapInputs(plan, StableRows::of);
        if (node instanceof Plan.Aggregate aggregate) {
            List<AggregateCall> calls = new ArrayList<>();
            for (AggregateCall call : aggregate.calls()) {
                calls.add(
                        needed.get(aggregate.keys().size() + calls.size()) ? aggregate(call, aggregate.input()) : call);
            }
            return new Plan.Aggregate(aggregate.input(), aggregate.keys(), calls, aggregate.fields());
        } else if (node instanceof Plan.Limit limit) {
            return new Plan.Limit(inTotalOrder(limit.input()), limit.offset(), limit.count());
        }
        return node instanceof Plan.Window window ? window(window) : node;
    }

    static Plan of(Plan plan) {
        BitSet all = new BitSet();
        all.set(0, Plans.width(plan));
        return of(plan, all);
    }

    /** Returns the rows in an order in which only equal ones tie, and which keeps any that they have. */
    private static Plan inTotalOrder(Plan plan) {
        if (plan instanceof Plan.Sort sort) {
            return new Plan.Sort(sort.input(), followedBy(sort.keys(), Plans.range(0, Plans.width(plan))));
        } else if (isOrdered(plan)) {
            return Plans.mapInputs(plan, StableRows::inTotalOrder);
        }
        return Plans.width(plan) == 0 ? plan : inTotalOrder(new Plan.Sort(plan, List.of()));
    }

    private static boolean isOrdered(Plan plan) {
        boolean keepsOrder = plan instanceof Plan.Project || plan instanceof Plan.Filter || plan instanceof Plan.Limit;
        return plan instanceof Plan.Sort
                || (keepsOrder && isOrdered(plan.inputs().get(0)));
    }

    private static List<SortKey> followedBy(List<SortKey> keys, List<Integer> columns) {
        BitSet used = new BitSet();
        keys.forEach(key -> used.set(key.column()));
        return Stream.concat(
                        keys.stream(),
                        columns.stream()
                                .distinct()
                                .filter(column -> !used.get(column))
                                .map(column -> new SortKey(column, false, false)))
                .toList();
    }

    private static AggregateCall aggregate(AggregateCall call, Plan input) {
        AggregateCall blind = orderBlindForm(call, input);
        if (OrderBlindness.holdsFor(blind, input.fields())) {
            return blind;
        }
        return call.function().equals("approx_count_distinct")
                ? new AggregateCall("count", call.arguments(), true, call.filter(), call.type())
                : new AggregateCall(
                        call.function(),
                        call.arguments(),
                        call.distinct(),
                        call.filter(),
                        followedBy(call.order(), call.arguments()),
                        call.type());
    }

    /** Returns a call whose result the given one could have had, and which needs no order, if there is one. */
    private static AggregateCall orderBlindForm(AggregateCall call, Plan input) {
        String function = switch (call.function()) {
            case "sum" -> "fsum";
            case "avg" -> "favg";
            case "approx_quantile" -> "quantile_disc";
            case "any_value" -> call.order().isEmpty() ? "min" : "any_value";
            default -> call.function();
        };
        return OrderBlindness.holdsFor(call, input.fields())
                ? call
                : new AggregateCall(
                        function, call.arguments(), call.distinct(), call.filter(), call.order(), call.type());
    }

    /** Functions that tell tied rows apart move to a window of their own, in which none tie. The others keep their peers. */
    private static Plan window(Plan.Window window) {
        Plan input = window.input();
        int width = Plans.width(input);
        List<WindowCall> amongPeers = new ArrayList<>();
        List<WindowCall> inOrder = new ArrayList<>();
        BitSet moved = new BitSet();
        for (WindowCall written : window.calls()) {
            AggregateCall function = written.call().function().equals("any_value")
                    ? written.call()
                    : orderBlindForm(written.call(), input);
            WindowCall call = new WindowCall(
                    function, written.start(), written.end(), written.exclusion(), written.ignoreNulls());
            if (OrderBlindness.holdsFor(call, input.fields())) {
                amongPeers.add(call);
            } else {
                moved.set(amongPeers.size() + inOrder.size());
                inOrder.add(withoutPeers(call));
            }
        }
        Plan both = Plans.window(
                Plans.window(input, window.partitionKeys(), window.order(), amongPeers),
                window.partitionKeys(),
                followedBy(window.order(), Plans.range(0, width)),
                inOrder);
        List<Expr> computed = Plans.columns(both);
        List<Expr> columns = new ArrayList<>(computed.subList(0, width));
        int nextKept = width;
        int nextMoved = width + amongPeers.size();
        for (int call = 0; call < window.calls().size(); call++) {
            columns.add(computed.get(moved.get(call) ? nextMoved++ : nextKept++));
        }
        return Plans.project(both, columns, Field.names(window.fields()));
    }

    /** Returns a call that means the same once ties are broken, or refuses one whose frame is made of them. */
    private static WindowCall withoutPeers(WindowCall call) {
        String function = call.call().function();
        if (INEXACT.contains(function)) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "%s over a window may differ in its last digits from run to run, so it cannot be read in pages. Compute it with GROUP BY, and join that."
                            .formatted(function));
        }
        boolean firstOfPartition = function.equals("first_value")
                && call.start() == WindowCall.Edge.PARTITION
                && !call.ignoreNulls()
                && call.call().order().isEmpty()
                && call.exclusion() == WindowCall.Exclusion.NO_OTHERS
                && call.end() == WindowCall.Edge.PEERS;
        boolean excludesPeers =
                call.exclusion() == WindowCall.Exclusion.GROUP || call.exclusion() == WindowCall.Exclusion.TIES;
        if ((WITHOUT_FRAME.contains(function) && call.call().order().isEmpty())
                || firstOfPartition
                || !(followsPeers(call.start()) || followsPeers(call.end()) || excludesPeers)) {
            return call;
        }
        throw new TarnException(
                ErrorKind.UNSUPPORTED,
                "%s over a RANGE or GROUPS frame, or one that excludes peers, depends on the order of tied rows, so it cannot be read in pages. Give it a ROWS frame, such as ROWS UNBOUNDED PRECEDING."
                        .formatted(function));
    }

    private static boolean followsPeers(WindowCall.Bound bound) {
        return bound == WindowCall.Edge.PEERS
                || bound instanceof WindowCall.UpToValue
                || bound instanceof WindowCall.GroupsAway;
    }
}
