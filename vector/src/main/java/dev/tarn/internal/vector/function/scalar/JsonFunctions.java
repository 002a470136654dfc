package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS_ON_FIRST;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.json.JsonReader;
import dev.tarn.internal.vector.data.json.JsonReaders;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.JsonScalars;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.json.JsonEntries;
import dev.tarn.internal.vector.function.json.JsonFormatter;
import dev.tarn.internal.vector.function.json.JsonKernels;
import dev.tarn.internal.vector.function.json.JsonKernels.Invalid;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of JSON text. */
final class JsonFunctions {
    private JsonFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("JSON");
        defineExtraction(library);
        defineInspection(library);
        defineForgiving(library);
        defineWriting(library);
    }

    private static void defineExtraction(Library<KernelFactory> library) {
        library.define(
                        "json_extract(json, path), json -> path",
                        "The value at a [path](sql.md#json) such as `$.items[0].name` or `/items/0/name`, as JSON, or NULL. A wildcard gives an array. Text that is not JSON is an error.")
                .example("json_extract('{\"a\": [\"x\"]}', '$.a[0]')", "\"x\"")
                .alias("json_query")
                .form(atPath(VARCHAR), site -> strict(site).atPath(VARCHAR, JsonReaders.json(site.arena())))
                .form(returns(VARCHAR, VARCHAR, BIGINT), site -> strict(site).atIndex(JsonReaders.json(site.arena())));
        library.define(
                        "json_extract_string(json, path), json ->> path",
                        "As `json_extract`, but a string loses its quotes.")
                .example("json_extract_string('{\"a\": \"x\"}', '$.a')", "x")
                .example("json_extract_string('[{\"a\": 1}, {\"a\": 2}]', '$[*].a')", "[1, 2]")
                .form(atPath(VARCHAR), site -> strict(site).atPath(VARCHAR, JsonReaders.text(site.arena())))
                .form(returns(VARCHAR, VARCHAR, BIGINT), site -> strict(site).atIndex(JsonReaders.text(site.arena())));
        Type entries = new Type.ArrayOf(JsonEntries.ROW);
        library.define("json_entries(json[, path])", "The rows of [`json_each`](sql.md#json), as an array.")
                .example("json_entries('{\"a\": 7}')[1].fullkey", "$.a")
                .form(returns(entries, VARCHAR), JsonEntries::kernel)
                .form(returns(entries, VARCHAR, VARCHAR), JsonEntries::kernel);
    }

    private static void defineInspection(Library<KernelFactory> library) {
        library.define("json_exists(json, path)", "Whether there is a value at the path.")
                .example("json_exists('{\"a\": null}', '$.a')", "true")
                .form(atPath(BOOLEAN), site -> strict(site).atPath(BOOLEAN, JsonReaders.TRUE, JsonReaders.FALSE));
        inspecting(
                library.define("json_array_length(json[, path])", "The number of an array's elements.")
                        .example("json_array_length('[1, [2, 3]]')", "2"),
                BIGINT,
                JsonReaders.ARRAY_LENGTH);
        inspecting(
                library.define(
                                "json_length(json[, path])",
                                "The number of an array's elements or an object's members, and 1 for any other value.")
                        .example("json_length('{\"a\": 1, \"b\": [2, 3]}')", "2"),
                BIGINT,
                JsonReaders.LENGTH);
        inspecting(
                library.define("json_keys(json[, path])", "The array of an object's keys.")
                        .example("json_keys('{\"a\": 1, \"b\": 2}')", "[a, b]"),
                new Type.ArrayOf(VARCHAR),
                JsonReaders.KEYS);
        inspecting(
                library.define(
                                "json_type(json[, path])",
                                "`OBJECT`, `ARRAY`, `VARCHAR`, `BOOLEAN` or `NULL`. An integer of 64 bits is `BIGINT` with a sign and `UBIGINT` without, and any other number `DOUBLE`.")
                        .example("json_type('[1.5]', '$[0]')", "DOUBLE"),
                VARCHAR,
                JsonReaders.TYPE);
        library.define("json_valid(text)", "Whether the text is JSON.")
                .trait(NEVER_FAILS)
                .example("json_valid('{')", "false")
                .form(returns(BOOLEAN, VARCHAR), JsonKernels::validity);
    }

    private static void defineForgiving(Library<KernelFactory> library) {
        forgiving(
                library.define(
                                "get_json_string(json, path)",
                                "As `json_extract_string`, but text that is not JSON gives NULL.")
                        .alias("get_json_object")
                        .example("get_json_string('oops', '$.a')", "NULL"),
                VARCHAR);
        forgiving(
                library.define(
                                "get_json_int(json, path)",
                                "As `get_json_string`, then TRY_CAST to BIGINT, but a fraction is cut off, and a boolean is 1 or 0.")
                        .alias("get_json_bigint")
                        .example("get_json_int('{\"a\": 7}', '$.a')", "7"),
                BIGINT);
        forgiving(
                library.define(
                                "get_json_double(json, path)",
                                "As `get_json_string`, then TRY_CAST to DOUBLE. A boolean is 1 or 0.")
                        .example("get_json_double('{\"a\": 7}', '$.a')", "7.0"),
                DOUBLE);
        forgiving(
                library.define(
                                "get_json_bool(json, path)",
                                "As `get_json_string`, then TRY_CAST to BOOLEAN. Any number but 0 is true.")
                        .example("get_json_bool('[true]', '$[0]')", "true"),
                BOOLEAN);
    }

    private static void defineWriting(Library<KernelFactory> library) {
        library.define("to_json(value)", "Writes a value as JSON. Maps and rows become objects.")
                .example("to_json(MAP['a', ARRAY[1, NULL]])", "{\"a\":[1,null]}")
                .form(taking(1, arguments -> new Typing.Shape(arguments.types(), VARCHAR)), JsonFormatter::value);
        library.define(
                        "json_object(key, value, …)",
                        "An object of the pairs, each value as `to_json` writes it. A key is text, and not NULL. [Calls nest](sql.md#json).")
                .trait(SEES_NULLS)
                .example("json_object('id', 7, 'tags', json_array('a'))", "{\"id\":7,\"tags\":[\"a\"]}")
                .form(JsonFunctions::pairs, JsonFormatter::object);
        library.define("json_array(value, …)", "An array of the values, written as in `json_object`.")
                .trait(SEES_NULLS)
                .example("json_array(1, 'a', NULL)", "[1,\"a\",null]")
                .form(arguments -> new Typing.Shape(arguments.types(), VARCHAR), JsonFormatter::array);
    }

    private static void inspecting(Definition<KernelFactory> function, Type result, JsonReader reader) {
        function.form(returns(result, VARCHAR), site -> strict(site).atRoot(reader))
                .form(atPath(result), site -> strict(site).atPath(result, reader));
    }

    private static void forgiving(Definition<KernelFactory> function, Type result) {
        function.trait(NEVER_FAILS_ON_FIRST).form(atPath(result), site -> {
            JsonReader reader =
                    result == VARCHAR ? JsonReaders.text(site.arena()) : JsonScalars.forgiving(result, site.zone());
            return new JsonKernels(site, Invalid.IS_NULL).atPath(result, reader);
        });
    }

    private static JsonKernels strict(KernelFactory.Site site) {
        return new JsonKernels(site, Invalid.FAILS);
    }

    /** Takes JSON and a path. A constant path with a wildcard gives an array of results. */
    private static Typing atPath(Type result) {
        return arguments -> {
            boolean many = arguments.constant(1) instanceof Bytes path && JsonPath.hasWildcard(path.toString());
            return returns(many ? new Type.ArrayOf(result) : result, VARCHAR, VARCHAR)
                    .apply(arguments);
        };
    }

    private static Typing.@Nullable Shape pairs(Arguments arguments) {
        List<Type> parameters = new ArrayList<>(arguments.types());
        for (int key = 0; key < parameters.size(); key += 2) {
            if (!Typing.accepts(VARCHAR, parameters.set(key, VARCHAR))) {
                return null;
            }
        }
        return parameters.size() % 2 == 0 ? new Typing.Shape(parameters, VARCHAR) : null;
    }
}
