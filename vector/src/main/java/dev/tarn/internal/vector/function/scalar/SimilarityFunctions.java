package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.text.Similarity;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Functions that measure how alike two texts are. */
final class SimilarityFunctions {
    private SimilarityFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Likeness of texts");
        Typing distance = returns(BIGINT, VARCHAR, VARCHAR);
        Typing likeness = returns(DOUBLE, VARCHAR, VARCHAR);
        library.define(
                        "levenshtein(a, b)",
                        "How many bytes must be added, removed or replaced to make one of the other. Each may have 10,000.")
                .alias("editdist3")
                .example("levenshtein('tarn', 'train')", "2")
                .form(distance, site -> Kernels.longs(new Similarity()::levenshtein));
        library.define("damerau_levenshtein(a, b)", "The same, where swapping two neighbours counts once.")
                .example("damerau_levenshtein('tarn', 'tran')", "1")
                .form(distance, site -> Kernels.longs(new Similarity()::damerauLevenshtein));
        library.define("hamming(a, b)", "At how many bytes two equally long texts differ.")
                .alias("mismatches")
                .example("hamming('tarn', 'torn')", "1")
                .form(distance, site -> Kernels.longs(Similarity::hamming));
        library.define("jaccard(a, b)", "Of the distinct bytes in either, the share that is in both.")
                .example("jaccard('tarn', 'torn')", "0.6")
                .form(likeness, site -> Kernels.doubles(new Similarity()::jaccard));
        cutOff(
                library.define(
                                "jaro_similarity(a, b[, least])",
                                "Jaro's measure of their bytes, from 0 to 1; or 0 if it is below `least`. Each may have 10,000.")
                        .example("round(jaro_similarity('tarn', 'torn'), 2)", "0.83"),
                () -> new Similarity()::jaro);
        cutOff(
                library.define("jaro_winkler_similarity(a, b[, least])", "The same, raised for a common beginning.")
                        .example("round(jaro_winkler_similarity('tarn', 'torn'), 2)", "0.85"),
                () -> new Similarity()::jaroWinkler);
    }

    private static void cutOff(Definition<KernelFactory> function, Supplier<ToDoubleFunction<ArgumentRow>> measures) {
        KernelFactory kernel = site -> {
            ToDoubleFunction<ArgumentRow> measure = measures.get();
            return Kernels.doubles(in -> {
                double likeness = measure.applyAsDouble(in);
                return in.count() > 2 && likeness < in.getDouble(2) ? 0 : likeness;
            });
        };
        function.form(returns(DOUBLE, VARCHAR, VARCHAR), kernel)
                .form(returns(DOUBLE, VARCHAR, VARCHAR, DOUBLE), kernel);
    }
}
