package dev.tarn.internal.sql.algebra;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds plans, leaving out the nodes that would do nothing. */
public final class Plans {

    private Plans() {}

    /** Returns a scan of all of a table, which has a number among the tables of its statement. */
    public static Plan scan(Table table, int number) {
        List<Field> fields = table.schema().fields();
        return new Plan.TableScan(number, range(0, fields.size()), List.of(), fields);
    }

    public static int width(Plan plan) {
        if (plan instanceof Plan.Join join) {
            // Listing the fields would copy them at every level of a long chain of joins.
            JoinKind kind = join.kind();
            return (kind.returnsProbe() ? width(join.probe()) : 0)
                    + (kind.returnsBuild() ? width(join.build()) : 0)
                    + (kind == JoinKind.MARK ? 1 : 0);
        }
        return plan.fields().size();
    }

    /** Returns a reference to each output column. */
    public static List<Expr> columns(Plan plan) {
        List<Field> fields = plan.fields();
        return IntStream.range(0, fields.size())
                .<Expr>mapToObj(i -> new Expr.ColumnRef(i, fields.get(i).type()))
                .toList();
    }

    public static Plan filter(Plan input, Collection<Expr> conditions) {
        Expr condition = Expressions.and(conditions);
        return condition.equals(Expr.Literal.TRUE) ? input : new Plan.Filter(input, condition);
    }

    /** Projects, naming each column after what it holds. */
    public static Plan project(Plan input, List<Expr> expressions) {
        List<String> inputNames = Field.names(input.fields());
        return project(
                input,
                expressions,
                expressions.stream().map(expr -> name(expr, inputNames)).toList());
    }

    /** Projects, and merges with a projection below if that computes nothing more often. */
    public static Plan project(Plan input, List<Expr> expressions, List<String> names) {
        if (input instanceof Plan.Project below
                && (picksOnly(below.expressions())
                        || (picksOnly(expressions) && Set.copyOf(expressions).size() == expressions.size()))) {
            return project(below.input(), Expressions.substitute(expressions, below.expressions()), names);
        }
        List<Field> fields = IntStream.range(0, names.size())
                .mapToObj(i -> new Field(names.get(i), expressions.get(i).type()))
                .toList();
        return fields.equals(input.fields()) && expressions.equals(columns(input))
                ? input
                : new Plan.Project(input, expressions, fields);
    }

    public static boolean picksOnly(List<Expr> expressions) {
        return expressions.stream().allMatch(Expr.ColumnRef.class::isInstance);
    }

    public static Plan aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls) {
        List<Field> inputFields = input.fields();
        List<Field> fields = new ArrayList<>();
        keys.forEach(key -> fields.add(inputFields.get(key)));
        calls.forEach(call -> fields.add(result(call, inputFields)));
        return new Plan.Aggregate(input, keys, calls, fields);
    }

    private static Field result(AggregateCall call, List<Field> input) {
        String arguments = call.arguments().stream()
                .map(argument -> input.get(argument).name())
                .collect(Collectors.joining(", "));
        boolean star = arguments.isEmpty() && call.function().equals("count");
        return new Field(
                shorten(call.function() + "(" + (call.distinct() ? "DISTINCT " : "") + (star ? "*" : arguments) + ")"),
                call.type());
    }

    public static Plan window(Plan input, List<Integer> partitionKeys, List<SortKey> order, List<WindowCall> calls) {
        List<Field> inputFields = input.fields();
        List<Field> fields = new ArrayList<>(inputFields);
        calls.forEach(call -> fields.add(result(call.call(), inputFields)));
        return calls.isEmpty() ? input : new Plan.Window(input, partitionKeys, order, calls, fields);
    }

    public static Plan unnest(Plan input, List<Integer> lists, boolean keepsEmpty) {
        List<Field> fields = new ArrayList<>(input.fields());
        for (int list : lists) {
            fields.add(new Field("unnest", elementOf(fields.get(list).type())));
        }
        fields.add(new Field("ordinality", Type.Scalar.BIGINT));
        return new Plan.Unnest(input, lists, keepsEmpty, fields);
    }

    /** Returns the type of what unnest makes of an array or a map. */
    public static Type elementOf(Type list) {
        return list instanceof Type.MapOf map ? map.entry() : ((Type.ArrayOf) list).element();
    }

    public static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    /** Does as {@link Plan#mapInputs}, and merges projections. */
    public static Plan mapInputs(Plan plan, UnaryOperator<Plan> change) {
        return plan instanceof Plan.Project project
                ? project(change.apply(project.input()), project.expressions(), Field.names(project.fields()))
                : plan.mapInputs(change);
    }

    /** Returns whether a node, or any below it, passes a test. */
    public static boolean contains(Plan plan, Predicate<Plan> test) {
        return test.test(plan) || plan.inputs().stream().anyMatch(input -> contains(input, test));
    }

    /** Names a column after the expression that computes it. */
    public static String name(Expr expr, List<String> columnNames) {
        if (expr instanceof Expr.ColumnRef column) {
            return columnNames.get(column.index());
        }
        if (expr instanceof Expr.Cast cast) {
            return name(cast.value(), columnNames);
        }
        return expr instanceof Expr.Call call
                        && Character.isLetter(call.function().charAt(0))
                ? call.function()
                : "expr";
    }

    private static String shorten(String name) {
        return name.length() > 80 ? name.substring(0, 79) + "…" : name;
    }

    /** Returns the place of an expression in a projection that is being built, adding it if it is new. */
    public static int place(Expr expr, List<Expr> projection) {
        if (!projection.contains(expr)) {
            projection.add(expr);
        }
        return projection.indexOf(expr);
    }
}
