package dev.tarn.internal.vector.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs kernels on physical values, a batch at a time. */
public final class KernelRuns {
    private KernelRuns() {}

    /** Returns the result for each row of arguments. */
    public static List<Object> run(
            Function<Arena, Kernel> factory, List<Type> parameters, Type result, List<? extends List<?>> rows) {
        try (MemoryBudget budget = new MemoryBudget(1L << 28);
                Arena arena = budget.newArena()) {
            Kernel kernel = factory.apply(arena);
            Vector out = Vector.create(result, arena);
            for (int first = 0; first < rows.size(); first += Batch.MAX_ROWS) {
                Batch batch = Batches.of(
                        parameters, rows.subList(first, Math.min(rows.size(), first + Batch.MAX_ROWS)), arena);
                kernel.apply(batch.columns(), batch.rows(), out);
            }
            return IntStream.range(0, out.size()).mapToObj(out::getValue).toList();
        }
    }

    /** Checks a function of the library, whose arguments have just the types that it takes, against a model of one row. */
    public static void check(
            String name, List<Type> types, ZoneId zone, List<? extends List<?>> rows, Function<List<?>, Object> model) {
        Definition.Match<KernelFactory> match =
                Functions.library().get(name).match(new Arguments(types, Arrays.asList(new Object[types.size()])));
        assertThat(match.signature().parameters()).isEqualTo(types);
        Type result = match.signature().result();
        Environment environment = new Environment(zone, Instant.EPOCH);
        assertEach(
                name + types,
                rows,
                run(
                        arena -> match.implementation()
                                .create(new KernelFactory.Site(types, result, environment, arena)),
                        types,
                        result,
                        rows),
                model);
    }

    public static void assertEach(
            String what, List<? extends List<?>> rows, List<Object> results, Function<List<?>, Object> model) {
        assertThat(results).hasSameSizeAs(rows).isNotEmpty();
        for (int row = 0; row < rows.size(); row++) {
            Object expected = model.apply(rows.get(row));
            if (!Objects.equals(results.get(row), expected)) {
                assertThat(results.get(row)).as("%s of %s", what, rows.get(row)).isEqualTo(expected);
            }
        }
    }

    /** Returns a number of any size, small ones being as likely as large ones. */
    public static long anyLong(Random random) {
        return random.nextLong() >> random.nextInt(Long.SIZE);
    }

    /** Returns the text as it is, or with a character or two put in, taken out or replaced. */
    public static String mutated(String text, String alphabet, Random random) {
        StringBuilder changed = new StringBuilder(text);
        for (int changes = random.nextInt(3); changes > 0; changes--) {
            int at = random.nextInt(changed.length() + 1);
            int letter = random.nextInt(alphabet.length());
            changed.replace(at, at + random.nextInt(2), alphabet.substring(letter, letter + random.nextInt(2)));
        }
        return changed.toString();
    }
}
