package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.text.MatchKind;
import dev.tarn.internal.vector.function.text.Tokenizer;
import dev.tarn.internal.vector.function.text.Utf8;
import dev.tarn.internal.vector.function.text.WordCharacters;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.table.prune.Domain;
import dev.tarn.internal.vector.table.prune.TermQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads off a condition which terms its rows must have. */
final class TermQueries {
    /** A longer list is better tested on the rows. */
    private static final int MOST_VALUES = 8192;

    /** Its capital is the upper case of a combining mark, U+0345, as well as of letters. No other change of case makes or breaks a word. */
    private static final int IOTA = WordCharacters.fold('Ι');

    private TermQueries() {}

    /** Returns a query for the rows in which the condition has the value {@code truth}. */
    static TermQuery implied(Expr condition, boolean truth) {
        if (condition instanceof Expr.Not not) {
            return implied(not.value(), !truth);
        }
        if (condition instanceof Expr.And || condition instanceof Expr.Or) {
            List<TermQuery> parts = condition.operands().stream()
                    .map(operand -> implied(operand, truth))
                    .toList();
            return (condition instanceof Expr.And) == truth ? new TermQuery.AllOf(parts) : new TermQuery.AnyOf(parts);
        }
        if (condition instanceof Expr.Call call) {
            return ofCall(call, truth);
        }
        // IS TRUE, = FALSE and the like.
        if (truth
                && condition instanceof Expr.Compare compare
                && (compare.comparison() == Comparison.EQUAL || compare.comparison() == Comparison.NOT_DISTINCT)
                && (compare.right().equals(Expr.Literal.TRUE) || compare.right().equals(Expr.Literal.FALSE))) {
            return implied(compare.left(), compare.right().equals(Expr.Literal.TRUE));
        }
        return condition instanceof Expr.Compare || condition instanceof Expr.In
                ? ofValues(condition, truth)
                : TermQuery.UNKNOWN;
    }

    /** Returns what follows from a column having one of some values, in whichever case. */
    private static TermQuery ofValues(Expr condition, boolean truth) {
        List<Expr> operands = condition.operands();
        if (operands.size() > MOST_VALUES
                || !(Constraints.implied(
                                condition.withOperands(operands.stream()
                                        .map(TermQueries::caseless)
                                        .toList()),
                                truth)
                        instanceof Constraint.On on)
                || !(on.domain() instanceof Domain.Points points)
                || points.allowsNull()
                || !points.values().stream().allMatch(Bytes.class::isInstance)) {
            return TermQuery.UNKNOWN;
        }
        boolean upper = operands.stream().anyMatch(operand -> isCall(operand, "upper"));
        return new TermQuery.AnyOf(points.values().stream()
                .map(value -> holding(on.column(), upper, List.of(value.toString())))
                .toList());
    }

    private static TermQuery ofCall(Expr.Call call, boolean truth) {
        List<Expr> operands = call.operands();
        if (call.body() != null
                || operands.size() < 2
                || !(caseless(operands.get(0)) instanceof Expr.ColumnRef column)
                || column.type() != Type.Scalar.VARCHAR
                || !(valueOf(operands.get(1)) instanceof Bytes bytes)) {
            return TermQuery.UNKNOWN;
        }
        boolean upper = isCall(operands.get(0), "upper");
        Optional<MatchKind> kind = MatchKind.ofFunction(call.function());
        if (kind.isPresent()) {
            return upper ? TermQuery.UNKNOWN : matching(kind.get(), column.index(), bytes.toString(), truth);
        }
        return truth ? holding(column.index(), upper, literals(call, bytes.toString())) : TermQuery.UNKNOWN;
    }

    private static Expr caseless(Expr text) {
        return isCall(text, "lower") || isCall(text, "upper") ? text.operands().get(0) : text;
    }

    private static boolean isCall(Expr expr, String function) {
        return expr instanceof Expr.Call call
                && call.body() == null
                && call.function().equals(function);
    }

    private static @Nullable Object valueOf(Expr operand) {
        return operand instanceof Expr.Literal literal ? literal.value() : null;
    }

    private static TermQuery matching(MatchKind kind, int column, String words, boolean truth) {
        List<TermQuery.Term> all = terms(column, Tokenizer.terms(words), kind == MatchKind.PHRASE_PREFIX);
        boolean ordered = all.size() > 1 && kind != MatchKind.ANY && kind != MatchKind.ALL;
        if (all.isEmpty()) {
            return truth ? new TermQuery.AnyOf(List.of()) : TermQuery.UNKNOWN;
        } else if (ordered) {
            return truth ? atLeast(all) : TermQuery.UNKNOWN;
        }
        List<TermQuery> parts = all.stream()
                .distinct()
                .<TermQuery>map(term -> truth ? term : new TermQuery.Lacks(term))
                .toList();
        return (kind == MatchKind.ANY) == truth ? new TermQuery.AnyOf(parts) : new TermQuery.AllOf(parts);
    }

    /** Returns what the text of a true call consists of, with anything between them, or nothing if that is not known. */
    private static List<String> literals(Expr.Call call, String constant) {
        return switch (call.function()) {
            case "like", "ilike" -> {
                Object escape = call.operands().size() == 2
                        ? ""
                        : valueOf(call.operands().get(2));
                yield escape == null ? List.of() : literals(constant, escape.toString());
            }
            case "contains" -> List.of("", constant, "");
            case "starts_with" -> List.of(constant, "");
            case "ends_with" -> List.of("", constant);
            default -> List.of();
        };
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
     *
     * @param upper whether the text is the column in upper case
     */
    private static TermQuery holding(int column, boolean upper, List<String> literals) {
        List<TermQuery.Term> parts = new ArrayList<>();
        for (int i = 0; i < literals.size(); i++) {
            String literal = literals.get(i);
            List<Bytes> terms = Tokenizer.terms(literal);
            // Malformed bytes could be part of a letter in the text.
            if (!terms.isEmpty()
                    && literal.indexOf(Utf8.REPLACEMENT) < 0
                    && !(upper && literal.codePoints().anyMatch(c -> WordCharacters.fold(c) == IOTA))) {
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

    private static List<TermQuery.Term> terms(int column, List<Bytes> terms, boolean lastIsPrefix) {
        return IntStream.range(0, terms.size())
                .mapToObj(i -> new TermQuery.Term(column, terms.get(i), lastIsPrefix && i == terms.size() - 1))
                .toList();
    }

    /** The longest come first, as they are likely to be the rarest, and an index may not look them all up. */
    private static TermQuery atLeast(List<TermQuery.Term> terms) {
        Stream<TermQuery.Term> longestFirst = terms.stream()
                .distinct()
                .sorted(Comparator.comparingInt(term -> -term.text().array().length));
        return new TermQuery.AllOf(Stream.<TermQuery>concat(longestFirst, Stream.of(TermQuery.UNKNOWN))
                .toList());
    }
}
