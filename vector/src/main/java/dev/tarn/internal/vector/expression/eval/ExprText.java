package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.function.list.Lambda;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes expressions as SQL, for people to read in EXPLAIN. Long IN lists are cut short. */
public final class ExprText {
    private static final int LISTED_CANDIDATES = 10;
    private static final Set<String> INFIX = Set.of(
            "+",
            "-",
            "*",
            "/",
            "//",
            "%",
            "||",
            "<<",
            ">>",
            "like",
            "ilike",
            "match_any",
            "match_all",
            "match_phrase",
            "match_phrase_prefix");

    private final List<String> columnNames;

    private ExprText(List<String> columnNames) {
        this.columnNames = columnNames;
    }

    public static String format(Expr expr, List<String> columnNames) {
        return new ExprText(columnNames).text(expr);
    }

    private String text(Expr expr) {
        if (expr instanceof Expr.ColumnRef column) {
            return columnNames.get(column.index());
        }
        if (expr instanceof Expr.Literal literal) {
            return literal(literal);
        }
        if (expr instanceof Expr.Parameter parameter) {
            return "?" + (parameter.index() + 1);
        }
        if (expr instanceof Expr.Call call) {
            return call(call);
        }
        if (expr instanceof Expr.Cast cast) {
            return (cast.orNull() ? "TRY_CAST(" : "CAST(") + text(cast.value()) + " AS " + cast.type() + ")";
        }
        if (expr instanceof Expr.Switch choice) {
            return "CASE " + text(choice.value()) + " WHEN (" + list(choice.candidates()) + ") THEN ("
                    + list(choice.branches()) + ") END";
        }
        if (expr instanceof Expr.Let let) {
            return "("
                    + format(
                            let.body(),
                            let.operands().stream().map(this::operand).toList()) + ")";
        }
        if (expr instanceof Expr.Coalesce) {
            return "coalesce(" + list(expr.operands()) + ")";
        }
        return expr instanceof Expr.Logical logical ? logical(logical) : choice(expr.operands());
    }

    private String logical(Expr.Logical expr) {
        if (expr instanceof Expr.Compare compare) {
            return operand(compare.left()) + " " + compare.comparison().symbol() + " " + operand(compare.right());
        }
        if (expr instanceof Expr.In in) {
            int count = in.candidates().size();
            int listed = Math.min(count, LISTED_CANDIDATES);
            return operand(in.value()) + " IN (" + list(in.candidates().subList(0, listed))
                    + (listed < count ? ", … " + (count - listed) + " more)" : ")");
        }
        if (expr instanceof Expr.IsNull isNull) {
            return operand(isNull.value()) + " IS NULL";
        }
        if (expr instanceof Expr.Not not) {
            return not.value() instanceof Expr.IsNull isNull
                    ? operand(isNull.value()) + " IS NOT NULL"
                    : "NOT " + operand(not.value());
        }
        return expr.operands().stream()
                .map(part -> part instanceof Expr.Or ? operand(part) : text(part))
                .collect(Collectors.joining(expr instanceof Expr.And ? " AND " : " OR "));
    }

    private String call(Expr.Call call) {
        List<Expr> operands = call.operands();
        if (call.body() instanceof Lambda lambda) {
            List<String> names = new ArrayList<>(lambda.parameters());
            operands.subList(lambda.arguments(), operands.size()).forEach(captured -> names.add(operand(captured)));
            if (lambda.operation() == Lambda.Operation.TRY) {
                return "try(" + format(lambda.body(), names) + ")";
            }
            return "%s(%s, lambda %s: %s%s)"
                    .formatted(
                            call.function(),
                            text(operands.get(0)),
                            String.join(", ", lambda.parameters()),
                            format(lambda.body(), names),
                            lambda.arguments() > 1 ? ", " + text(operands.get(1)) : "");
        }
        if (isInfix(call)) {
            return operand(operands.get(0)) + " " + call.function().toUpperCase(Locale.ROOT) + " "
                    + operand(operands.get(1));
        }
        if (call.function().equals("field")
                && operands.get(1) instanceof Expr.Literal member
                && member.value() instanceof Bytes name) {
            return operand(operands.get(0)) + "." + name;
        }
        if (call.function().equals("subscript")) {
            return operand(operands.get(0)) + "[" + text(operands.get(1)) + "]";
        }
        return call.function().equals("negate")
                ? "-" + operand(operands.get(0))
                : call.function() + "(" + list(operands) + ")";
    }

    private String choice(List<Expr> operands) {
        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            text.append(" WHEN ").append(text(operands.get(i))).append(" THEN ").append(text(operands.get(i + 1)));
        }
        return text + " ELSE " + text(operands.get(operands.size() - 1)) + " END";
    }

    private String list(List<Expr> exprs) {
        return exprs.stream().map(this::text).collect(Collectors.joining(", "));
    }

    private String operand(Expr expr) {
        return expr instanceof Expr.Logical || isInfix(expr) ? "(" + text(expr) + ")" : text(expr);
    }

    private static boolean isInfix(Expr expr) {
        return expr instanceof Expr.Call call && call.operands().size() == 2 && INFIX.contains(call.function());
    }

    private static String literal(Expr.Literal literal) {
        Type type = literal.type();
        String text = ValueText.format(literal.value(), type, ZoneOffset.UTC);
        if (literal.value() == null || type.isNumeric() || type.isNested() || type == Type.Scalar.BOOLEAN) {
            return text;
        }
        String quoted = ValueText.quote(text.replace("'", "''"));
        if (type.layout() == Layout.BYTES) {
            return quoted;
        }
        String keyword = type instanceof Type.Timestamp
                ? "TIMESTAMP"
                : type == Type.Scalar.DATE || type == Type.Scalar.TIME ? type.toString() : "INTERVAL";
        return keyword + " " + quoted;
    }
}
