package dev.tarn.internal.vector.expression.kernel;

import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Bytes;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes kernels out of functions of one row.
 *
 * <p>These loops are shared, so each row costs a virtual call. That is lost in the work of most functions; the
 * cheapest and commonest have loops of their own.
 */
public final class Kernels {
    private static final Kernel IDENTITY = (arguments, rows, out) -> out.append(arguments.get(0), rows);

    private Kernels() {}

    /** Appends exactly one value for the row that {@code in} is on. */
    @FunctionalInterface
    public interface RowWriter {
        void write(ArgumentRow in, Vector out);
    }

    public static Kernel identity() {
        return IDENTITY;
    }

    /** Returns whether a kernel only copies its first argument, so that it need not run. */
    public static boolean isIdentity(Kernel kernel) {
        return kernel.equals(IDENTITY);
    }

    public static Kernel eachRow(RowWriter writer) {
        return (arguments, rows, out) -> {
            ArgumentRow in = new ArgumentRow(arguments);
            for (int row = 0; row < rows; row++) {
                writer.write(in.moveTo(row), out);
            }
        };
    }

    /** For a function that gives a physical value, or null. */
    public static Kernel values(Function<ArgumentRow, @Nullable Object> function) {
        return eachRow((in, out) -> out.appendValue(function.apply(in)));
    }

    public static Kernel strings(Function<ArgumentRow, @Nullable String> function) {
        return values(in -> {
            String text = function.apply(in);
            return text == null ? null : Bytes.utf8(text);
        });
    }

    public static Kernel booleans(Predicate<ArgumentRow> test) {
        return longs(in -> test.test(in) ? 1 : 0);
    }

    public static Kernel longs(ToLongFunction<ArgumentRow> function) {
        return (arguments, rows, out) -> {
            ArgumentRow in = new ArgumentRow(arguments);
            LongVector results = (LongVector) out;
            int start = results.extend(rows);
            for (int row = 0; row < rows; row++) {
                results.set(start + row, function.applyAsLong(in.moveTo(row)));
            }
        };
    }

    /** For a function that gives NULL unless a test holds. */
    public static Kernel longsOrNull(Predicate<ArgumentRow> test, ToLongFunction<ArgumentRow> function) {
        return eachRow((in, out) -> {
            if (test.test(in)) {
                ((LongVector) out).append(function.applyAsLong(in));
            } else {
                out.appendNull();
            }
        });
    }

    public static Kernel doubles(ToDoubleFunction<ArgumentRow> function) {
        return (arguments, rows, out) -> {
            ArgumentRow in = new ArgumentRow(arguments);
            DoubleVector results = (DoubleVector) out;
            int start = results.extend(rows);
            for (int row = 0; row < rows; row++) {
                results.set(start + row, function.applyAsDouble(in.moveTo(row)));
            }
        };
    }

    /** For a function that gives an array, whose elements it appends. */
    public static Kernel lists(BiConsumer<ArgumentRow, Vector> elementWriter) {
        return eachRow((in, out) -> {
            ListVector lists = (ListVector) out;
            elementWriter.accept(in, lists.elements());
            lists.endList();
        });
    }

    /** Gives a kernel its two arguments the other way round. */
    public static Kernel swapped(Kernel kernel) {
        return (arguments, rows, out) -> kernel.apply(List.of(arguments.get(1), arguments.get(0)), rows, out);
    }

    /** For a function of the first argument alone. */
    public static Kernel mapLongs(LongUnaryOperator function) {
        return (arguments, rows, out) -> {
            LongVector values = arguments.get(0).longs();
            int[] ids = arguments.get(0).ids();
            LongVector results = (LongVector) out;
            int start = results.extend(rows);
            for (int row = 0; row < rows; row++) {
                results.set(start + row, function.applyAsLong(values.get(ids[row])));
            }
        };
    }

    /** For a function of the first argument alone. */
    public static Kernel mapDoubles(DoubleUnaryOperator function) {
        return (arguments, rows, out) -> {
            DoubleVector values = arguments.get(0).doubles();
            int[] ids = arguments.get(0).ids();
            DoubleVector results = (DoubleVector) out;
            int start = results.extend(rows);
            for (int row = 0; row < rows; row++) {
                results.set(start + row, function.applyAsDouble(values.get(ids[row])));
            }
        };
    }

    /**
     * For a function with a text argument that is worth compiling, such as a pattern or a unit. It is nearly always a
     * constant, and then compiled once. The compiled kernel gets the other arguments only.
     */
    public static Kernel compiling(int argument, Function<String, Kernel> compiler) {
        return new CompilingKernel(argument, compiler);
    }
}
