package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.text.MatchKind;
import dev.tarn.internal.vector.function.text.Tokenizer;
import dev.tarn.internal.vector.function.text.Utf8;
import dev.tarn.internal.vector.function.text.WordCharacters;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.table.prune.Domain;
import dev.tarn.internal.vector.table.prune.TermQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads off a condition which terms its rows must have. */
public final class TermQueries {
    /** A longer list is better tested on the rows. */
    private static final int MOST_VALUES = 256;

    private TermQueries() {}

    static TermQuery implied(Expr condition) {
        if (condition instanceof Expr.And || condition instanceof Expr.Or) {
            List<TermQuery> parts =
                    condition.operands().stream().map(TermQueries::implied).toList();
            return condition instanceof Expr.And ? new TermQuery.AllOf(parts) : new TermQuery.AnyOf(parts);
        }
        if (condition instanceof Expr.Call call) {
            return call.body() == null
                            && call.operands().size() >= 2
                            && call.operands().get(0) instanceof Expr.ColumnRef column
                            && column.type() == Type.Scalar.VARCHAR
                            && text(call.operands().get(1)) instanceof Bytes constant
                    ? ofCall(call, column.index(), constant.toString())
                    : TermQuery.UNKNOWN;
        }
        return Constraints.implied(condition, true) instanceof Constraint.On on ? of(on) : TermQuery.UNKNOWN;
    }

    /** Returns what follows from a column having one of some values. */
    public static TermQuery of(Constraint.On on) {
        if (!(on.domain() instanceof Domain.Points points)
                || points.allowsNull()
                || points.values().size() > MOST_VALUES
                || !points.values().stream().allMatch(Bytes.class::isInstance)) {
            return TermQuery.UNKNOWN;
        }
        return new TermQuery.AnyOf(points.values().stream()
                .map(value -> holding(on.column(), List.of(value.toString())))
                .toList());
    }

    private static @Nullable Object text(Expr operand) {
        return operand instanceof Expr.Literal literal ? literal.value() : null;
    }

    private static TermQuery ofCall(Expr.Call call, int column, String constant) {
        return switch (call.function()) {
            case "like", "ilike" -> {
                Object escape =
                        call.operands().size() == 2 ? "" : text(call.operands().get(2));
                yield escape == null ? TermQuery.UNKNOWN : holding(column, literals(constant, escape.toString()));
            }
            case "contains" -> holding(column, List.of("", constant, ""));
            case "starts_with" -> holding(column, List.of(constant, ""));
            case "ends_with" -> holding(column, List.of("", constant));
            default ->
                MatchKind.ofFunction(call.function())
                        .map(kind -> matching(kind, column, constant))
                        .orElse(TermQuery.UNKNOWN);
        };
    }

    private static TermQuery matching(MatchKind kind, int column, String words) {
        List<TermQuery> parts = terms(column, Tokenizer.terms(words), kind == MatchKind.PHRASE_PREFIX);
        if (kind == MatchKind.ANY || parts.size() < 2) {
            return new TermQuery.AnyOf(parts);
        }
        return kind == MatchKind.ALL ? new TermQuery.AllOf(parts) : atLeast(parts);
    }

    /** Cuts a pattern at its wildcards. One that would be refused gives no literals, so that it meets the rows. */
    private static List<String> literals(String pattern, String escape) {
        List<String> literals = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        boolean escaped = false;
        for (String c : pattern.codePoints().mapToObj(Character::toString).toList()) {
            if (escaped || !(c.equals(escape) || c.equals("%") || c.equals("_"))) {
                literal.append(c);
            } else if (!c.equals(escape)) {
                literals.add(literal.toString());
                literal.setLength(0);
            }
            escaped = !escaped && c.equals(escape);
        }
        literals.add(literal.toString());
        return escaped || escape.codePointCount(0, escape.length()) > 1 ? List.of() : literals;
    }

    /**
     * Returns what follows from a text being some literals with anything between them. A word that touches a gap may go on in it: the
     * literals of {@code %ord=A17 fail%} give the term {@code a17} and the prefix {@code fail}, and nothing for {@code ord}.
     */
    private static TermQuery holding(int column, List<String> literals) {
        List<TermQuery> parts = new ArrayList<>();
        for (int i = 0; i < literals.size(); i++) {
            String literal = literals.get(i);
            List<Bytes> terms = Tokenizer.terms(literal);
            // Malformed bytes could be part of a letter in the text.
            if (!terms.isEmpty() && literal.indexOf(Utf8.REPLACEMENT) < 0) {
                boolean openStart = i > 0 && joinsWord(literal.codePointAt(0));
                boolean openEnd = i < literals.size() - 1 && joinsWord(literal.codePointBefore(literal.length()));
                parts.addAll(terms(column, terms.subList(openStart ? 1 : 0, terms.size()), openEnd));
            }
        }
        return atLeast(parts);
    }

    private static boolean joinsWord(int c) {
        return WordCharacters.fold(c) != WordCharacters.SEPARATOR && !WordCharacters.standsAlone(c);
    }

    private static List<TermQuery> terms(int column, List<Bytes> terms, boolean lastIsPrefix) {
        return IntStream.range(0, terms.size())
                .<TermQuery>mapToObj(
                        i -> new TermQuery.Term(column, terms.get(i), lastIsPrefix && i == terms.size() - 1))
                .toList();
    }

    private static TermQuery atLeast(List<TermQuery> parts) {
        return new TermQuery.AllOf(
                Stream.concat(parts.stream(), Stream.of(TermQuery.UNKNOWN)).toList());
    }
}
