package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Casts;
import dev.tarn.internal.vector.expression.cast.JsonConversion;
import dev.tarn.internal.vector.expression.cast.VariantCast;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.json.JsonCast;
import dev.tarn.internal.vector.function.list.Lambda;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an expression into nodes and selectors for one thread. */
final class Compilation {
    private static final int NO_COLUMN = -1;
    private static final int MANY_COLUMNS = -2;

    private final Environment environment;
    private final Arena arena;
    private final ValueSets sets;
    /** Whether this is the inside of a {@link DictionaryMemo}, whose batches hold just its one column. */
    private final boolean memoised;

    Compilation(Environment environment, Arena arena, ValueSets sets) {
        this(environment, arena, sets, false);
    }

    private Compilation(Environment environment, Arena arena, ValueSets sets, boolean memoised) {
        this.environment = environment;
        this.arena = arena;
        this.sets = sets;
        this.memoised = memoised;
    }

    Node node(Expr expr) {
        int column = columnToMemoise(expr);
        return column < 0
                ? plainNode(expr)
                : new DictionaryNode(column, insideMemo().plainNode(expr), expr.type(), arena);
    }

    /** Selects the rows in which a condition has the value {@code wanted}; NULL is neither. */
    Selector selector(Expr condition, boolean wanted) {
        int column = columnToMemoise(condition);
        return column < 0
                ? plainSelector(condition, wanted)
                : new DictionarySelector(column, insideMemo().plainSelector(condition, wanted), arena);
    }

    private Node plainNode(Expr expr) {
        if (expr instanceof Expr.ColumnRef column) {
            int index = memoised ? 0 : column.index();
            return (batch, rows, count) -> batch.column(index).select(rows, count);
        }
        if (expr instanceof Expr.Literal literal) {
            return constant(literal);
        }
        if (expr instanceof Expr.Call call) {
            return call(call);
        }
        if (expr instanceof Expr.Cast cast) {
            return cast(cast);
        }
        if (expr instanceof Expr.Case choice) {
            return choice(choice);
        }
        if (expr instanceof Expr.Switch choice) {
            return new SwitchNode(
                    node(choice.value()), nodes(choice.candidates()), nodes(choice.branches()), vector(expr));
        }
        if (expr instanceof Expr.Let let) {
            return let(let);
        }
        if (expr instanceof Expr.Coalesce) {
            return new CoalesceNode(nodes(expr.operands()), vector(expr));
        }
        if (expr instanceof Expr.Logical logical) {
            return logical(logical);
        }
        throw new IllegalArgumentException(expr + " has no value yet");
    }

    private Node logical(Expr.Logical expr) {
        if (expr instanceof Expr.Compare compare) {
            Comparison comparison = compare.comparison();
            return apply(
                    new ComparisonKernel(comparison), ComparisonKernel.seesNulls(comparison), expr.operands(), expr);
        }
        if (expr instanceof Expr.In in) {
            ValueSet set = sets.of(in, arena);
            return apply(
                    set::test,
                    true,
                    Stream.concat(Stream.of(in.value()), set.others().stream()).toList(),
                    expr);
        }
        if (expr instanceof Expr.IsNull) {
            return apply(Kernels.booleans(in -> in.isNull(0)), true, expr.operands(), expr);
        }
        if (expr instanceof Expr.Not) {
            return apply(Kernels.mapLongs(truth -> 1 - truth), false, expr.operands(), expr);
        }
        return new ConnectiveNode(nodes(expr.operands()), expr instanceof Expr.Or, new LongVector(arena));
    }

    private Node constant(Expr.Literal literal) {
        Vector value = vector(literal);
        Column column = Column.constant(value);
        return (batch, rows, count) -> {
            if (value.size() == 0) {
                value.appendValue(literal.value());
            }
            return column;
        };
    }

    private Node call(Expr.Call call) {
        Definition<KernelFactory> function = Functions.definitionOf(call);
        List<Type> types = call.operands().stream().map(Expr::type).toList();
        Kernel kernel =
                implementation(call, types).create(new KernelFactory.Site(types, call.type(), environment, arena));
        if (types.size() == 1 && Kernels.isIdentity(kernel)) {
            return node(call.operands().get(0));
        }
        return new KernelNode(
                kernel,
                nodes(call.operands()),
                function.has(Definition.Trait.SEES_NULLS),
                Evaluators.isVolatile(call),
                vector(call));
    }

    private KernelFactory implementation(Expr.Call call, List<Type> types) {
        if (call.body() instanceof Lambda lambda) {
            Node body = new Compilation(environment, arena, sets).node(lambda.body());
            return site -> lambda.kernel(
                    site,
                    (inputs, rows, out) ->
                            out.append(body.evaluate(new Batch(inputs, rows), Column.allRows(), rows), rows));
        }
        if (call.body() instanceof KernelFactory own) {
            return own;
        }
        List<?> constants = call.operands().stream()
                .map(operand -> operand instanceof Expr.Literal literal ? literal.value() : null)
                .toList();
        Definition.Match<KernelFactory> match = Functions.definitionOf(call).match(new Arguments(types, constants));
        if (!match.signature().parameters().equals(types)) {
            throw new IllegalArgumentException(types + " are not the parameters of " + match.signature());
        }
        return match.implementation();
    }

    private Node cast(Expr.Cast cast) {
        Type from = cast.value().type();
        if (JsonConversion.applies(from, cast.type())) {
            KernelFactory.Site site = new KernelFactory.Site(List.of(from), cast.type(), environment, arena);
            return apply(new JsonCast(site, cast.orNull()), false, cast.operands(), cast);
        }
        if (VariantCast.applies(from, cast.type())) {
            Kernel kernel = VariantCast.kernel(from, cast.type(), cast.orNull(), environment.zone(), arena);
            return apply(kernel, false, cast.operands(), cast);
        }
        return Casts.changesNothing(from, cast.type())
                ? node(cast.value())
                : apply(
                        Casts.kernel(from, cast.type(), cast.orNull(), environment.zone()),
                        false,
                        cast.operands(),
                        cast);
    }

    private Node let(Expr.Let let) {
        List<Node> operands = nodes(let.operands());
        Node body = new Compilation(environment, arena, sets).node(let.body());
        return (batch, rows, count) -> {
            List<Column> values = new ArrayList<>(operands.size());
            operands.forEach(operand -> values.add(operand.evaluate(batch, rows, count)));
            return body.evaluate(new Batch(values, count), Column.allRows(), count);
        };
    }

    private Node choice(Expr.Case choice) {
        List<Expr> operands = choice.operands();
        List<CaseNode.Branch> branches = new ArrayList<>();
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            branches.add(new CaseNode.Branch(selector(operands.get(i), true), node(operands.get(i + 1))));
        }
        return new CaseNode(branches, node(operands.get(operands.size() - 1)), vector(choice));
    }

    private Node apply(Kernel kernel, boolean seesNulls, List<Expr> operands, Expr result) {
        return new KernelNode(kernel, nodes(operands), seesNulls, false, vector(result));
    }

    private Selector plainSelector(Expr condition, boolean wanted) {
        if (condition instanceof Expr.Not not) {
            return selector(not.value(), !wanted);
        }
        if (condition instanceof Expr.And || condition instanceof Expr.Or) {
            List<Selector> parts = new ArrayList<>();
            for (Expr operand : condition.operands()) {
                parts.add(selector(operand, wanted));
            }
            return (condition instanceof Expr.And) == wanted ? Selectors.allOf(parts) : Selectors.anyOf(parts);
        }
        if (condition instanceof Expr.IsNull isNull) {
            return Selectors.nulls(node(isNull.value()), wanted);
        }
        Expr.Compare bound = wordAgainstConstant(condition);
        if (bound != null
                && bound.right() instanceof Expr.Literal literal
                && literal.value() instanceof Long constant) {
            return Selectors.compare(
                    node(bound.left()),
                    wanted ? bound.comparison() : bound.comparison().negated(),
                    constant,
                    environment.loops());
        }
        return Selectors.compare(plainNode(condition), Comparison.EQUAL, wanted ? 1 : 0, environment.loops());
    }

    /** Returns a plain comparison of a value of the LONG layout with a constant, with the constant on the right. */
    private static Expr.@Nullable Compare wordAgainstConstant(Expr condition) {
        if (!(condition instanceof Expr.Compare compare)
                || compare.left().type().layout() != Layout.LONG
                || ComparisonKernel.seesNulls(compare.comparison())) {
            return null;
        }
        return compare.left() instanceof Expr.Literal
                ? new Expr.Compare(
                        compare.comparison().mirrored(), /* left= */ compare.right(), /* right= */ compare.left())
                : compare;
    }

    private List<Node> nodes(List<Expr> exprs) {
        List<Node> nodes = new ArrayList<>(exprs.size());
        for (Expr expr : exprs) {
            nodes.add(node(expr));
        }
        return nodes;
    }

    private Vector vector(Expr expr) {
        return Vector.create(expr.type(), arena);
    }

    private Compilation insideMemo() {
        return new Compilation(environment, arena, sets, true);
    }

    /** Returns the one column that an expression depends on, or a negative number if a memo cannot help. */
    private int columnToMemoise(Expr expr) {
        return memoised || isCheaperThanMemo(expr) ? NO_COLUMN : soleColumn(expr);
    }

    private static boolean isCheaperThanMemo(Expr expr) {
        if (expr instanceof Expr.Cast cast) {
            return Casts.changesNothing(cast.value().type(), cast.type()) && isCheaperThanMemo(cast.value());
        }
        if (expr instanceof Expr.IsNull isNull) {
            return isCheaperThanMemo(isNull.value());
        }
        if (expr instanceof Expr.Not not) {
            return isCheaperThanMemo(not.value());
        }
        if (expr instanceof Expr.Compare compare) {
            return compare.left().type().layout() == Layout.LONG
                    && isCheaperThanMemo(compare.left())
                    && isCheaperThanMemo(compare.right());
        }
        return expr instanceof Expr.ColumnRef || expr instanceof Expr.Literal;
    }

    private static int soleColumn(Expr expr) {
        if (expr instanceof Expr.ColumnRef column) {
            return column.index();
        }
        if (Evaluators.isVolatile(expr)) {
            return MANY_COLUMNS;
        }
        int sole = NO_COLUMN;
        for (Expr operand : expr.operands()) {
            int column = soleColumn(operand);
            if (column == MANY_COLUMNS || (column >= 0 && sole >= 0 && column != sole)) {
                return MANY_COLUMNS;
            }
            sole = Math.max(sole, column);
        }
        return sole;
    }
}
