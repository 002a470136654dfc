package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARBINARY;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARIANT;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.VariantMaker;
import dev.tarn.internal.vector.expression.cast.VariantParser;
import dev.tarn.internal.vector.expression.cast.VariantPrinter;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.json.JsonEntries;
import dev.tarn.internal.vector.function.variant.VariantKernels;
import dev.tarn.internal.vector.function.variant.VariantKernels.Answer;
import dev.tarn.internal.vector.function.variant.VariantKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Functions that make and read VARIANTs, and the forms that the JSON functions have for them. */
final class VariantFunctions {
    private VariantFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("VARIANT");
        defineOwn(library);
        extendExtraction(library);
        extendInspection(library);
    }

    private static void defineOwn(Library<KernelFactory> library) {
        library.define("parse_json(text)", "The [VARIANT](variant.md) that JSON text spells. Other text is an error.")
                .example("parse_json('{\"b\": [1], \"a\": 2.50}')", "{\"a\":2.50,\"b\":[1]}")
                .form(returns(VARIANT, VARCHAR), site -> new VariantParser(site.arena(), false))
                .form(ofVariant(VARIANT), site -> Kernels.identity());
        library.define("try_parse_json(text)", "As `parse_json`, but text that is not JSON gives NULL.")
                .example("try_parse_json('oops')", "NULL")
                .form(returns(VARIANT, VARCHAR), site -> new VariantParser(site.arena(), true))
                .form(ofVariant(VARIANT), site -> Kernels.identity());
        library.define("to_variant(value)", "A VARIANT of any value. Text is not parsed, but becomes a string.")
                .example("to_json(to_variant('[1]'))", "\"[1]\"")
                .form(
                        taking(1, arguments -> new Typing.Shape(arguments.types(), VARIANT)),
                        site -> VariantMaker.kernel(site.parameter(0), site.zone()));
        library.define(
                        "variant_type(variant)",
                        "What it holds: `OBJECT`, `ARRAY`, `NULL`, `BOOLEAN`, `BIGINT` for any integer of up to 64 bits, `DECIMAL`, `FLOAT`, `DOUBLE`, `VARCHAR`, `VARBINARY`, `DATE`, `TIME`, `TIMESTAMP`, `TIMESTAMPTZ` or `UUID`.")
                .trait(NEVER_FAILS)
                .example("variant_type(parse_json('[1.5]')[0])", "DECIMAL")
                .form(returns(VARCHAR, VARIANT), atRoot(VariantKernels::storedType));
        library.define("variant_normalize(variant)", "The one spelling of all equal VARIANTs, which GROUP BY gives.")
                .trait(NEVER_FAILS)
                .example("variant_normalize(parse_json('[1.50, 1e2]'))", "[1.5,100]")
                .form(returns(VARIANT, VARIANT), site -> VariantKeys.normalForm(site.arena()));
        library.define(
                        "variant_sort_key(variant)",
                        "Bytes that compare as the VARIANTs do. They may differ between releases.")
                .example("variant_sort_key(parse_json('9')) < variant_sort_key(parse_json('10'))", "true")
                .form(returns(VARBINARY, VARIANT), site -> VariantKeys.sortKey(site.arena()));
    }

    private static void extendExtraction(Library<KernelFactory> library) {
        KernelFactory child = site -> new VariantKernels(site).child();
        library.extend("subscript").form(ofVariant(VARIANT, VARCHAR), child).form(ofVariant(VARIANT, BIGINT), child);
        atPath(library.extend("json_extract"), VARIANT, kernels -> kernels.cast(VARIANT))
                .form(ofVariant(VARIANT, BIGINT), child);
        atPath(library.extend("json_extract_string"), VARCHAR, kernels -> kernels.cast(VARCHAR))
                .form(ofVariant(VARCHAR, BIGINT), child);
        atPath(library.extend("get_json_string"), VARCHAR, kernels -> kernels.cast(VARCHAR));
        atPath(library.extend("get_json_int"), BIGINT, kernels -> kernels.forgiving(BIGINT));
        atPath(library.extend("get_json_double"), DOUBLE, kernels -> kernels.forgiving(DOUBLE));
        atPath(library.extend("get_json_bool"), BOOLEAN, kernels -> kernels.forgiving(BOOLEAN));
        Type entries = new Type.ArrayOf(JsonEntries.ROW);
        library.extend("json_entries")
                .form(ofVariant(entries), VariantFunctions::entries)
                .form(ofVariant(entries, VARCHAR), VariantFunctions::entries);
    }

    private static void extendInspection(Library<KernelFactory> library) {
        library.extend("json_exists").form(withPath(BOOLEAN), site -> new VariantKernels(site).exists());
        library.extend("json_valid").form(ofVariant(BOOLEAN), site -> Kernels.booleans(in -> true));
        inspecting(library.extend("json_array_length"), BIGINT, VariantKernels::arrayLength);
        inspecting(library.extend("json_length"), BIGINT, VariantKernels::length);
        inspecting(library.extend("json_keys"), new Type.ArrayOf(VARCHAR), VariantKernels::keys);
        inspecting(library.extend("json_type"), VARCHAR, VariantKernels::jsonType);
    }

    private static void inspecting(
            Definition<KernelFactory> function, Type result, Function<VariantKernels, Answer> answer) {
        atPath(function, result, answer).form(ofVariant(result), atRoot(answer));
    }

    private static KernelFactory atRoot(Function<VariantKernels, Answer> answer) {
        return site -> {
            VariantKernels kernels = new VariantKernels(site);
            return kernels.atRoot(answer.apply(kernels));
        };
    }

    private static Definition<KernelFactory> atPath(
            Definition<KernelFactory> function, Type result, Function<VariantKernels, Answer> answer) {
        return function.form(withPath(result), site -> {
            VariantKernels kernels = new VariantKernels(site);
            return kernels.atPath(result, answer.apply(kernels));
        });
    }

    /** Most of an entry is JSON text, so the entries are made from that. */
    private static Kernel entries(KernelFactory.Site site) {
        Kernel print = VariantPrinter.kernel(site.zone());
        Kernel ofText = JsonEntries.kernel(site);
        BytesVector texts = new BytesVector(site.arena());
        return (arguments, rows, out) -> {
            texts.clear();
            print.apply(arguments, rows, texts);
            List<Column> printed = new ArrayList<>(arguments);
            printed.set(0, Column.flat(texts));
            ofText.apply(printed, rows, out);
        };
    }

    /** A constant path with a wildcard gives an array of results. */
    private static Typing withPath(Type result) {
        return arguments -> {
            boolean many = arguments.constant(1) instanceof Bytes path && JsonPath.hasWildcard(path.toString());
            return ofVariant(many ? new Type.ArrayOf(result) : result, VARCHAR).apply(arguments);
        };
    }

    /** Takes a VARIANT first, and not text that could be read as one. */
    private static Typing ofVariant(Type result, Type... others) {
        Type[] parameters = new Type[1 + others.length];
        parameters[0] = VARIANT;
        System.arraycopy(others, 0, parameters, 1, others.length);
        Typing typing = returns(result, parameters);
        return arguments -> arguments.count() > 0 && arguments.type(0) == VARIANT ? typing.apply(arguments) : null;
    }
}
