package dev.tarn.internal.statement;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Conversions;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values of a statement's markers. */
public final class Parameters {
    private final String sql;
    private final List<@Nullable Object> given;
    private final List<Expr.Literal> values;

    /**
     * A value that is or holds a {@code java.sql.Timestamp}. That is both an instant and what a clock in some zone reads then,
     * and the statement decides which it needs.
     */
    public record Moment(Expr.Literal reading, Expr.Literal instant) {}

    public Parameters(String sql, List<@Nullable Object> given) {
        this.sql = sql;
        this.given = given;
        this.values = given.stream().map(Parameters::literal).toList();
    }

    private static Expr.Literal literal(@Nullable Object value) {
        return value instanceof Moment moment ? moment.reading() : JavaValues.literal(value);
    }

    /** Plans with each moment as a reading, and again if some turn out to be taken for instants. */
    public Statement plan(ZoneId session, Function<List<Expr.Literal>, Statement> planner) {
        int[] open = IntStream.range(0, given.size())
                .filter(i -> given.get(i) instanceof Moment moment && !isOneValue(moment, session))
                .toArray();
        if (open.length == 0) {
            return planner.apply(values);
        }
        List<SqlText.Marker> markers = SqlText.markers(sql);
        List<Expr.Literal> tried =
                distinct(withInstants(open, i -> markers.get(i).followsAsOf()), open);
        Statement statement = planner.apply(tried);
        List<Expr.Literal> chosen = withInstants(open, new TimestampFlow(statement, markers, tried)::isInstant);
        return chosen.equals(tried) ? statement : planner.apply(chosen);
    }

    /** The planner merges equal values, so moments are nudged apart to be followed one by one. */
    private static List<Expr.Literal> distinct(List<Expr.Literal> values, int[] moments) {
        Map<Expr.Literal, Long> uses =
                new HashMap<>(values.stream().collect(Collectors.groupingBy(value -> value, Collectors.counting())));
        List<Expr.Literal> apart = new ArrayList<>(values);
        for (int i : moments) {
            Expr.Literal value = values.get(i);
            if (uses.getOrDefault(value, 0L) > 1) {
                do {
                    value = new Expr.Literal(nudge(value.value(), i + 1), value.type());
                } while (uses.putIfAbsent(value, 1L) != null);
            }
            apart.set(i, value);
        }
        return apart;
    }

    private static @Nullable Object nudge(@Nullable Object value, int ticks) {
        if (value instanceof List<?> items) {
            return items.stream().map(item -> nudge(item, ticks)).toList();
        }
        return value instanceof Long number ? (Object) (number + ticks) : value;
    }

    private static boolean isOneValue(Moment moment, ZoneId session) {
        return Objects.equals(
                Conversions.tryConvert(
                        requireNonNull(moment.reading().value()),
                        moment.reading().type(),
                        moment.instant().type(),
                        session),
                moment.instant().value());
    }

    private List<Expr.Literal> withInstants(int[] moments, IntPredicate isInstant) {
        List<Expr.Literal> chosen = new ArrayList<>(values);
        IntStream.of(moments)
                .filter(isInstant)
                .forEach(i -> chosen.set(i, ((Moment) requireNonNull(given.get(i))).instant()));
        return chosen;
    }
}
