package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS_ON_FIRST;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.taking;
import static dev.tarn.internal.vector.function.list.Lists.elements;
import static dev.tarn.internal.vector.function.list.Lists.end;
import static dev.tarn.internal.vector.function.list.Lists.fromStart;
import static dev.tarn.internal.vector.function.list.Lists.start;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.list.Lists;
import dev.tarn.internal.vector.function.list.Picks;
import dev.tarn.internal.vector.function.text.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that build arrays by position. They go on with the manual's section on building arrays. */
final class ArrayPartFunctions {
    private ArrayPartFunctions() {}

    static void define(Library<KernelFactory> library) {
        defineSlices(library);
        defineChoices(library);
    }

    private static void defineSlices(Library<KernelFactory> library) {
        library.define(
                        "array_slice(array or text, first, last[, step])",
                        "The elements or characters from one position to another, both included; negative ones count from the end. Text takes no step.")
                .alias("list_slice")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("array_slice(ARRAY[1, 2, 3], 2, -1)", "[2, 3]")
                .example("[1, 2, 3][3:1:-2]", "[3, 1]")
                .form(
                        Lists.reshaping(BIGINT, BIGINT),
                        site -> Picks.kernel((in, picks) -> slice(in, in.getLong(1), in.getLong(2), picks)))
                .form(Lists.reshaping(BIGINT, BIGINT, BIGINT), site -> Picks.kernel(ArrayPartFunctions::sliceInSteps))
                .form(
                        arguments -> ofText(arguments, returns(VARCHAR, VARCHAR, BIGINT, BIGINT)),
                        site -> Kernels.eachRow((in, out) -> sliceText(in, in.getLong(1), in.getLong(2), out)));
        library.extend("subscript")
                .form(
                        taking(
                                2,
                                arguments -> arguments.type(1).isInteger() || arguments.type(1) == Type.Scalar.NULL
                                        ? ofText(arguments, returns(VARCHAR, VARCHAR, BIGINT))
                                        : null),
                        site -> Kernels.eachRow((in, out) -> sliceText(in, in.getLong(1), in.getLong(1), out)));
        library.define("array_pop_front(array)", "All elements but the first.")
                .trait(NEVER_FAILS)
                .example("array_pop_front(ARRAY[1, 2])", "[2]")
                .form(Lists.reshaping(), site -> Picks.kernel((in, picks) -> slice(in, 2, -1, picks)));
        library.define("array_pop_back(array)", "All elements but the last.")
                .trait(NEVER_FAILS)
                .example("array_pop_back(ARRAY[1, 2])", "[1]")
                .form(Lists.reshaping(), site -> Picks.kernel((in, picks) -> slice(in, 1, -2, picks)));
        library.define(
                        "array_resize(array, length[, filler])",
                        "The array, cut or filled to a length; with NULLs unless told otherwise.")
                .alias("list_resize")
                .trait(SEES_NULLS)
                .example("array_resize(ARRAY[1], 3, 0)", "[1, 0, 0]")
                .form(Lists.reshaping(BIGINT), site -> Kernels.eachRow(ArrayPartFunctions::resize))
                .form(taking(3, ArrayPartFunctions::filled), site -> Kernels.eachRow(ArrayPartFunctions::resize));
    }

    private static void defineChoices(Library<KernelFactory> library) {
        library.define(
                        "array_select(array, positions)",
                        "The element at each position, from 1, or NULL where there is none.")
                .alias("list_select")
                .example("array_select(ARRAY[5, 7], ARRAY[2, 1, 3])", "[7, 5, NULL]")
                .form(Lists.reshaping(new Type.ArrayOf(BIGINT)), site -> choose(false));
        library.define("array_where(array, mask)", "The element at each position where the mask is true.")
                .alias("list_where")
                .example("array_where(ARRAY[5, 7], ARRAY[false, true])", "[7]")
                .form(Lists.reshaping(new Type.ArrayOf(BOOLEAN)), site -> choose(true));
        library.define(
                        "array_zip(array, …[, truncate])",
                        "A row of the first elements, one of the second, and so on, as far as the longest array goes or, with `true`, the shortest.")
                .alias("list_zip")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("array_zip(ARRAY[1, 2], ARRAY['a'])[2]", "(2, NULL)")
                .form(ArrayPartFunctions::zipped, site -> Kernels.lists(ArrayPartFunctions::zip));
    }

    /** A number is not taken for its text here. */
    private static @Nullable Shape ofText(Arguments arguments, Typing rule) {
        return arguments.count() > 0 && arguments.type(0) == VARCHAR ? rule.apply(arguments) : null;
    }

    private static void slice(ArgumentRow in, long from, long to, Picks picks) {
        long first = Math.max(1, fromStart(in, from));
        long last = Math.min(end(in) - start(in), fromStart(in, to));
        if (first <= last) {
            picks.addRange(elements(in), start(in) + (int) first - 1, start(in) + (int) last);
        }
    }

    private static void sliceInSteps(ArgumentRow in, Picks picks) {
        long step = Texts.clamp(in.getLong(3));
        if (step == 0) {
            throw new TarnException(ErrorKind.INVALID_DATA, "The step of a slice cannot be 0.");
        }
        long low = Math.max(1, fromStart(in, in.getLong(step > 0 ? 1 : 2)));
        long high = Math.min(end(in) - start(in), fromStart(in, in.getLong(step > 0 ? 2 : 1)));
        for (long position = step > 0 ? low : high; position >= low && position <= high; position += step) {
            picks.add(elements(in), start(in) + (int) position - 1);
        }
    }

    private static void sliceText(ArgumentRow in, long first, long last, Vector out) {
        long beyond = first < 0 || last < 0 ? Texts.codePoints(in) + 1 : 0;
        Texts.slice(in, first < 0 ? beyond + first - 1 : first - 1, last < 0 ? beyond + last : last, out);
    }

    /** The filler takes the type of the elements, if they have one. */
    private static @Nullable Shape filled(Arguments arguments) {
        Type.ArrayOf array = Lists.asArray(arguments.type(0));
        if (array == null || !Typing.accepts(BIGINT, arguments.type(1))) {
            return null;
        }
        Type element = array.element() == Type.Scalar.NULL ? arguments.type(2) : array.element();
        return Typing.shape(new Type.ArrayOf(element), new Type.ArrayOf(element), BIGINT, element);
    }

    private static void resize(ArgumentRow in, Vector out) {
        if (in.isNull(0)) {
            out.appendNull();
            return;
        }
        long length = in.isNull(1) ? 0 : in.getLong(1);
        if (length < 0) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, "An array cannot have " + length + " elements.");
        }
        ByteSizes.checkLength(Texts.clamp(length) * Long.BYTES);
        ListVector results = (ListVector) out;
        for (int i = 0; i < length; i++) {
            if (i < end(in) - start(in)) {
                results.elements().append(elements(in), start(in) + i);
            } else if (in.count() > 2) {
                results.elements().append(in.vector(2), in.id(2));
            } else {
                results.elements().appendNull();
            }
        }
        results.endList();
    }

    /** Picks elements by the second array, which holds their positions or is a mask. */
    private static Kernel choose(boolean byMask) {
        return Kernels.lists((in, out) -> {
            ListVector arrays = (ListVector) in.vector(1);
            LongVector choices = (LongVector) arrays.elements();
            int first = arrays.start(in.id(1));
            for (int i = 0; i < arrays.length(in.id(1)); i++) {
                if (choices.isNull(first + i)) {
                    throw new TarnException(
                            ErrorKind.INVALID_DATA,
                            (byMask ? "The mask" : "The positions") + " of an array's elements cannot hold NULL.");
                }
                long choice = choices.get(first + i);
                if (!byMask || choice != 0) {
                    Lists.appendOrNull(elements(in), Lists.indexAt(in, byMask ? i + 1 : Math.max(0, choice)), out);
                }
            }
        });
    }

    private static @Nullable Shape zipped(Arguments arguments) {
        List<Type> parameters = new ArrayList<>();
        List<Type> members = new ArrayList<>();
        for (Type type : arguments.types()) {
            Type.ArrayOf array = Lists.asArray(type);
            if (array != null) {
                members.add(array.element());
            } else if (type != BOOLEAN || parameters.size() < arguments.count() - 1) {
                return null;
            }
            parameters.add(array == null ? type : array);
        }
        return members.isEmpty() ? null : new Shape(parameters, new Type.ArrayOf(Type.RowOf.positional(members)));
    }

    private static void zip(ArgumentRow in, Vector out) {
        StructVector rows = (StructVector) out;
        int width = rows.members().size();
        boolean truncates = in.count() > width && !in.isNull(width) && in.getLong(width) != 0;
        int count = lengthOf(in, 0);
        for (int i = 1; i < width; i++) {
            count = truncates ? Math.min(count, lengthOf(in, i)) : Math.max(count, lengthOf(in, i));
        }
        for (int i = 0; i < width; i++) {
            ListVector arrays = (ListVector) in.vector(i);
            int length = lengthOf(in, i);
            for (int place = 0; place < count; place++) {
                Lists.appendOrNull(
                        arrays.elements(),
                        place < length ? arrays.start(in.id(i)) + place : -1,
                        rows.members().get(i));
            }
        }
        rows.extend(count);
    }

    private static int lengthOf(ArgumentRow in, int argument) {
        return in.isNull(argument) ? 0 : ((ListVector) in.vector(argument)).length(in.id(argument));
    }
}
