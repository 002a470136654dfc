package dev.tarn.internal.vector.function.list;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.function.Typing.alike;
import static dev.tarn.internal.vector.function.Typing.shape;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the functions of arrays and maps share. A cursor has the array or map as its first argument. */
public final class Lists {
    private Lists() {}

    public static @Nullable Shape likeArrays(Arguments arguments) {
        Shape alike = alike(1).apply(arguments);
        return alike != null && alike.result() instanceof Type.ArrayOf ? alike : null;
    }

    /** Returns the type of an argument that is an array, or a bare NULL that stands for one. */
    public static Type.@Nullable ArrayOf asArray(Type type) {
        return type == Type.Scalar.NULL ? new Type.ArrayOf(type) : type instanceof Type.ArrayOf array ? array : null;
    }

    /** Returns the type of an argument that is a map, or a bare NULL that stands for one. */
    public static Type.@Nullable MapOf asMap(Type type) {
        return type == Type.Scalar.NULL ? new Type.MapOf(type, type) : type instanceof Type.MapOf map ? map : null;
    }

    /** Takes nothing but bare NULLs, and gives one. */
    public static @Nullable Shape onlyNulls(Arguments arguments) {
        Shape alike = alike(1).apply(arguments);
        return alike != null && alike.result() == Type.Scalar.NULL ? alike : null;
    }

    /** Takes an array, and then arguments that convert to the other parameters. */
    public static @Nullable Shape arrayThen(Arguments arguments, Function<Type.ArrayOf, Type> result, Type... others) {
        Type.ArrayOf array = arguments.count() == 0 ? null : asArray(arguments.type(0));
        return array == null
                ? null
                : Typing.returns(
                                result.apply(array),
                                Stream.concat(Stream.of(array), Stream.of(others))
                                        .toArray(Type[]::new))
                        .apply(arguments);
    }

    /** Takes an array and then the other parameters, and gives an array of the same type. */
    public static Typing reshaping(Type... others) {
        return arguments -> arrayThen(arguments, array -> array, others);
    }

    public static @Nullable Shape sized(Arguments arguments) {
        Type type = arguments.type(0) == Type.Scalar.NULL ? new Type.ArrayOf(Type.Scalar.NULL) : arguments.type(0);
        return type.layout() == Layout.LIST ? shape(BIGINT, type) : null;
    }

    public static Kernel size() {
        return Kernels.longs(in -> list(in).length(in.id(0)));
    }

    public static ListVector list(ArgumentRow in) {
        return (ListVector) in.vector(0);
    }

    public static Vector elements(ArgumentRow in) {
        return list(in).elements();
    }

    /** Returns where among the {@link #elements} those of this row begin. */
    public static int start(ArgumentRow in) {
        return list(in).start(in.id(0));
    }

    public static int end(ArgumentRow in) {
        return list(in).start(in.id(0) + 1);
    }

    /** Returns whether {@link Vector#compare} would give 0. Texts of different lengths are told apart unread. */
    @PerValue
    public static boolean same(Vector a, int index, Vector b, int otherIndex) {
        if (a.isNull(index) || b.isNull(otherIndex)) {
            return a.isNull(index) && b.isNull(otherIndex);
        }
        return a instanceof BytesVector texts
                ? texts.isEqual(index, (BytesVector) b, otherIndex)
                : compare(a, index, b, otherIndex) == 0;
    }

    /** Orders two values that are not NULL, and spares integers the virtual call. */
    public static int compare(Vector a, int index, Vector b, int otherIndex) {
        return a instanceof LongVector longs
                ? Long.compare(longs.get(index), ((LongVector) b).get(otherIndex))
                : Integer.signum(a.compare(index, b, otherIndex));
    }

    public static long fromStart(ArgumentRow in, long position) {
        return position < 0 ? list(in).length(in.id(0)) + position + 1 : position;
    }

    public static int indexAt(ArgumentRow in, long position) {
        long number = fromStart(in, position);
        return number < 1 || number > list(in).length(in.id(0)) ? -1 : list(in).start(in.id(0)) + (int) number - 1;
    }

    /** Returns the first of the list's indexes at which {@code candidates} holds the second argument, or -1. */
    @PerValue
    public static int find(ArgumentRow in, Vector candidates) {
        Vector wanted = in.vector(1);
        int id = in.id(1);
        int end = end(in);
        for (int index = start(in); index < end; index++) {
            if (same(candidates, index, wanted, id)) {
                return index;
            }
        }
        return -1;
    }

    @PerValue
    public static void appendElements(ListVector arrays, int index, Vector into) {
        int length = arrays.isNull(index) ? 0 : arrays.length(index);
        for (int i = 0; i < length; i++) {
            into.append(arrays.elements(), arrays.start(index) + i);
        }
    }

    public static void appendOrNull(Vector from, int index, Vector out) {
        if (index < 0) {
            out.appendNull();
        } else {
            out.append(from, index);
        }
    }

    /** Takes an array and a value, both in the type in which they are compared. Without a result type, it gives the array's. */
    public static @Nullable Shape searched(Arguments arguments, @Nullable Type result) {
        Type.ArrayOf array = arguments.count() == 2 ? asArray(arguments.type(0)) : null;
        return array != null
                ? Coercion.comparable(array.element(), arguments.type(1))
                        .map(type ->
                                shape(result == null ? new Type.ArrayOf(type) : result, new Type.ArrayOf(type), type))
                        .orElse(null)
                : null;
    }

    /** Makes a set hold just the elements of an argument. */
    public static void fill(ElementSet set, ArgumentRow in, int argument) {
        ListVector arrays = (ListVector) in.vector(argument);
        int end = arrays.start(in.id(argument) + 1);
        set.clear();
        for (int index = arrays.start(in.id(argument)); index < end; index++) {
            set.add(arrays.elements(), index);
        }
    }
}
