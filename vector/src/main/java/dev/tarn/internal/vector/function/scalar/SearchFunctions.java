package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.text.MatchKind;
import dev.tarn.internal.vector.function.text.TermMatcher;
import dev.tarn.internal.vector.function.text.Tokenizer;

/** Searching text for words. */
final class SearchFunctions {
    private SearchFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Search");
        define(
                library,
                MatchKind.ANY,
                "Whether the text has any of the [words](search.md). `MATCH` is short for it.",
                "'Disk full' MATCH_ANY 'disk memory'");
        define(
                library,
                MatchKind.ALL,
                "Whether it has all the words, in any order.",
                "'Disk full' MATCH_ALL 'full disk'");
        define(
                library,
                MatchKind.PHRASE,
                "Whether it has the words one after another.",
                "'Error: disk full' MATCH_PHRASE 'error disk'");
        define(
                library,
                MatchKind.PHRASE_PREFIX,
                "The same, but the last need only begin a word.",
                "'Disk full' MATCH_PHRASE_PREFIX 'disk fu'");
        library.define("tokenize(text)", "The array of its words, in lower case.")
                .trait(NEVER_FAILS)
                .example("tokenize('Order#A17支付')", "[order, a17, 支, 付]")
                .form(returns(new Type.ArrayOf(VARCHAR), VARCHAR), site -> Tokenizer.kernel());
    }

    private static void define(Library<KernelFactory> library, MatchKind kind, String meaning, String example) {
        library.define(kind.function(), "text MATCH_" + kind + " words", meaning)
                .trait(NEVER_FAILS)
                .example(example, "true")
                .form(
                        returns(BOOLEAN, VARCHAR, VARCHAR),
                        site -> Kernels.compiling(1, words -> new TermMatcher(kind, words, site.environment())));
    }
}
