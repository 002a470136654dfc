package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.text.Graphemes;

/** Functions that count in graphemes. They go on with the manual's section on text. */
final class GraphemeFunctions {
    private GraphemeFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.define(
                        "length_grapheme(text)",
                        "The number of graphemes, in which a letter is one with its accents, and an emoji with its modifiers.")
                .trait(NEVER_FAILS)
                .example("length_grapheme('ne' || chr(769))", "2")
                .form(returns(BIGINT, VARCHAR), site -> Kernels.longs(new Graphemes()::length));
        library.define("substring_grapheme(text, start[, length])", "As `substring`, in graphemes.")
                .trait(NEVER_FAILS)
                .example("substring_grapheme('e' || chr(769) || 'te', 2, 1)", "t")
                .form(returns(VARCHAR, VARCHAR, BIGINT), site -> substring())
                .form(returns(VARCHAR, VARCHAR, BIGINT, BIGINT), site -> substring());
        library.define("left_grapheme(text, count)", "As `left`, in graphemes.")
                .trait(NEVER_FAILS)
                .example("left_grapheme('ne' || chr(769), -1)", "n")
                .form(returns(VARCHAR, VARCHAR, BIGINT), site -> end(true));
        library.define("right_grapheme(text, count)", "As `right`, in graphemes.")
                .trait(NEVER_FAILS)
                .example("right_grapheme('e' || chr(769) || 't', -1)", "t")
                .form(returns(VARCHAR, VARCHAR, BIGINT), site -> end(false));
    }

    private static Kernel substring() {
        Graphemes graphemes = new Graphemes();
        return Kernels.eachRow((in, out) ->
                graphemes.substring(in, in.getLong(1), in.count() > 2 ? in.getLong(2) : Long.MAX_VALUE, out));
    }

    private static Kernel end(boolean left) {
        Graphemes graphemes = new Graphemes();
        return Kernels.eachRow((in, out) -> graphemes.end(in, left, out));
    }
}
