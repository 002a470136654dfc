package dev.tarn.internal.vector.function.list;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernels;

/** Measures how far apart two arrays of numbers are. FLOATs are rounded at each step, as DuckDB's are. */
public final class Distances implements Kernels.RowWriter {
    private final Measure measure;
    private final boolean single;

    /** What is worked out from the pairs of elements. */
    public enum Measure {
        DISTANCE,
        PRODUCT,
        NEGATIVE_PRODUCT,
        COSINE,
        COSINE_DISTANCE
    }

    public Distances(Measure measure, boolean single) {
        this.measure = measure;
        this.single = single;
    }

    @Override
    public void write(ArgumentRow in, Vector out) {
        int length = checkedLength(in, 0);
        int other = checkedLength(in, 1);
        if (length != other) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "A distance or a product needs arrays of one length, not of %d and %d.".formatted(length, other));
        } else if (length == 0 && (measure == Measure.COSINE || measure == Measure.COSINE_DISTANCE)) {
            out.appendNull();
            return;
        }
        ((DoubleVector) out)
                .append(rounded(
                        switch (measure) {
                            case DISTANCE -> Math.sqrt(sum(in, true));
                            case PRODUCT -> sum(in, false);
                            case NEGATIVE_PRODUCT -> -sum(in, false);
                            case COSINE -> cosine(in);
                            case COSINE_DISTANCE -> 1 - cosine(in);
                        }));
    }

    private double cosine(ArgumentRow in) {
        ListVector left = (ListVector) in.vector(0);
        ListVector right = (ListVector) in.vector(1);
        DoubleVector these = (DoubleVector) left.elements();
        DoubleVector those = (DoubleVector) right.elements();
        int start = left.start(in.id(0));
        int end = start + left.length(in.id(0));
        int shift = right.start(in.id(1)) - start;
        double products = 0;
        double theseSquares = 0;
        double thoseSquares = 0;
        for (int i = start; i < end; i++) {
            double a = these.get(i);
            double b = those.get(i + shift);
            products = rounded(products + rounded(a * b));
            theseSquares = rounded(theseSquares + rounded(a * a));
            thoseSquares = rounded(thoseSquares + rounded(b * b));
        }
        double lengths = rounded(Math.sqrt(rounded(theseSquares * thoseSquares)));
        return Math.max(-1, Math.min(1, rounded(products / lengths)));
    }

    /** Adds up the products of the elements of the two arguments, or the squares of their differences. */
    private double sum(ArgumentRow in, boolean differences) {
        ListVector left = (ListVector) in.vector(0);
        ListVector right = (ListVector) in.vector(1);
        DoubleVector these = (DoubleVector) left.elements();
        DoubleVector those = (DoubleVector) right.elements();
        int start = left.start(in.id(0));
        int end = start + left.length(in.id(0));
        int shift = right.start(in.id(1)) - start;
        double total = 0;
        for (int i = start; i < end; i++) {
            double a = these.get(i);
            double b = those.get(i + shift);
            total = rounded(total + rounded(differences ? rounded(a - b) * rounded(a - b) : a * b));
        }
        return total;
    }

    private double rounded(double value) {
        return single ? (float) value : value;
    }

    private static int checkedLength(ArgumentRow in, int argument) {
        ListVector arrays = (ListVector) in.vector(argument);
        Vector elements = arrays.elements();
        int length = arrays.length(in.id(argument));
        for (int i = 0; i < length && elements.mayHaveNulls(); i++) {
            if (elements.isNull(arrays.start(in.id(argument)) + i)) {
                throw new TarnException(ErrorKind.INVALID_DATA, "A distance or a product needs arrays without NULL.");
            }
        }
        return length;
    }
}
