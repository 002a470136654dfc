package dev.tarn.internal.vector.function.text;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Calls a function on a batch. An argument is a list for a column, or else a constant: a string, bytes or a long. */
public final class Calls implements AutoCloseable {
    private final MemoryBudget budget = new MemoryBudget(1L << 28);
    private final Environment environment;
    private final Random layouts = new Random(1);

    public Calls() {
        this(new Environment(ZoneOffset.UTC, Instant.EPOCH));
    }

    public Calls(Environment environment) {
        this.environment = environment;
    }

    /** Returns a physical value for each row. The rows of a column lie end to end, or every other time scattered. */
    public List<@Nullable Object> call(String function, int rows, Object... arguments) {
        try (Arena arena = budget.newArena()) {
            List<Expr> operands = new ArrayList<>();
            List<Column> columns = new ArrayList<>();
            for (Object argument : arguments) {
                if (argument instanceof List<?> values) {
                    Type type = typeOf(values.get(0));
                    operands.add(new Expr.ColumnRef(columns.size(), type));
                    columns.add(column(values, Vector.create(type, arena)));
                } else {
                    operands.add(new Expr.Literal(physical(argument), typeOf(argument)));
                }
            }
            Signature signature = Functions.resolve(
                    function, operands.stream().map(Expr::type).toList(), Collections.nCopies(operands.size(), null));
            Column results = Evaluators.evaluator(
                            new Expr.Call(signature.name(), operands, signature.result()), environment, arena)
                    .evaluate(new Batch(columns, rows));
            List<@Nullable Object> values = new ArrayList<>();
            IntStream.range(0, rows).forEach(row -> values.add(results.getValue(row)));
            return values;
        }
    }

    /** Returns what the engine holds for a value of Java's. */
    public static @Nullable Object physical(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Calls::physical).toList();
        }
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        }
        if (value instanceof Integer number) {
            return number.longValue();
        }
        return value instanceof String text ? Bytes.utf8(text) : value;
    }

    /** Joins up to so many random pieces. */
    public static String text(Random random, List<String> pieces, int most) {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(most + 1); i > 0; i--) {
            text.append(pieces.get(random.nextInt(pieces.size())));
        }
        return text.toString();
    }

    /** Overwrites a few bytes with those that begin or continue a character, or can do neither. */
    public static Bytes damage(Random random, String text) {
        int[] others = {0x80, 0x8F, 0x90, 0xA0, 0xBF, 0xC0, 0xC3, 0xE0, 0xE9, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF, 'a'};
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        for (int i = random.nextInt(4); i >= 0 && bytes.length > 0; i--) {
            bytes[random.nextInt(bytes.length)] = (byte) others[random.nextInt(others.length)];
        }
        return new Bytes(bytes);
    }

    private Column column(List<?> values, Vector vector) {
        if (layouts.nextBoolean()) {
            values.forEach(value -> vector.appendValue(physical(value)));
            return Column.flat(vector);
        }
        int[] ids = new int[values.size()];
        for (int row = ids.length - 1; row >= 0; row--) {
            ids[row] = vector.size();
            vector.appendValue(physical(values.get(row)));
        }
        return new Column(vector, ids);
    }

    private static Type typeOf(Object value) {
        return value instanceof Long ? BIGINT : VARCHAR;
    }

    @Override
    public void close() {
        budget.close();
    }
}
