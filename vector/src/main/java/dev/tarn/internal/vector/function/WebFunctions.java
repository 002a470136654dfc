package dev.tarn.internal.vector.function;

import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS_ON_FIRST;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.type.Type.Scalar.VARCHAR;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.cast.Conversions;
import dev.tarn.internal.vector.cast.ValueText;
import dev.tarn.internal.vector.kernel.Kernel;
import dev.tarn.internal.vector.kernel.Kernels;
import dev.tarn.internal.vector.text.JsonPath;
import dev.tarn.internal.vector.text.Urls;
import dev.tarn.internal.vector.type.Bytes;
import dev.tarn.internal.vector.type.Type;
import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions of JSON and URLs, which are both just text. */
final class WebFunctions {
    private WebFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("JSON and URLs");
        defineJson(library);
        defineForgivingJson(library);
        defineUrls(library);
    }

    private static void defineJson(Library<KernelFactory> library) {
        library.define(
                        "json_extract(json, path)",
                        "The value at a path such as `$.items[0].name`, as JSON, or NULL. Text that is not JSON is an error.")
                .example("json_extract('{\"a\": [\"x\"]}', '$.a[0]')", "\"x\"")
                .form(returns(VARCHAR, VARCHAR, VARCHAR), site -> atPath(JsonPath::json, false));
        library.define("json_extract_string(json, path)", "As `json_extract`, but a string loses its quotes.")
                .example("json_extract_string('{\"a\": \"x\"}', '$.a')", "x")
                .form(returns(VARCHAR, VARCHAR, VARCHAR), site -> atPath(JsonPath::text, false));
        JsonPath root = new JsonPath("$");
        library.define("json_array_length(json[, path])", "The number of an array's elements.")
                .example("json_array_length('[1, [2, 3]]')", "2")
                .form(returns(BIGINT, VARCHAR), site -> reading(root, JsonPath::arrayLength, false))
                .form(returns(BIGINT, VARCHAR, VARCHAR), site -> atPath(JsonPath::arrayLength, false));
        Type texts = new Type.ArrayOf(VARCHAR);
        library.define("json_keys(json[, path])", "The array of an object's keys.")
                .example("json_keys('{\"a\": 1, \"b\": 2}')", "[a, b]")
                .form(returns(texts, VARCHAR), site -> reading(root, JsonPath::keys, false))
                .form(returns(texts, VARCHAR, VARCHAR), site -> atPath(JsonPath::keys, false));
        library.define("json_valid(text)", "Whether the text is JSON.")
                .trait(NEVER_FAILS)
                .example("json_valid('{')", "false")
                .form(
                        returns(BOOLEAN, VARCHAR),
                        site -> Kernels.booleans(in -> read(in.getString(0), root, value -> value, true) != null));
    }

    private static void defineForgivingJson(Library<KernelFactory> library) {
        forgiving(
                library.define(
                                "get_json_string(json, path)",
                                "As `json_extract_string`, but text that is not JSON gives NULL.")
                        .alias("get_json_object")
                        .example("get_json_string('oops', '$.a')", "NULL"),
                VARCHAR);
        forgiving(
                library.define("get_json_int(json, path)", "As `get_json_string`, then TRY_CAST to BIGINT.")
                        .alias("get_json_bigint")
                        .example("get_json_int('{\"a\": 7}', '$.a')", "7"),
                BIGINT);
        forgiving(
                library.define("get_json_double(json, path)", "As `get_json_string`, then TRY_CAST to DOUBLE.")
                        .example("get_json_double('{\"a\": 7}', '$.a')", "7.0"),
                DOUBLE);
    }

    private static void defineUrls(Library<KernelFactory> library) {
        library.define(
                        "parse_url(url, part[, name])",
                        "A part of a URL, or NULL: `PROTOCOL`, `AUTHORITY`, `USERINFO`, `HOST`, `PORT`, `FILE`, `PATH`, `QUERY` or `REF`. `QUERY` with a name gives one parameter.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("parse_url('https://example.com/cart?id=7', 'HOST')", "example.com")
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR),
                        site -> Kernels.strings(
                                in -> Urls.part(in.getString(0), in.getString(1).toUpperCase(Locale.ROOT))))
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR, VARCHAR),
                        site -> Kernels.strings(in -> in.getString(1).equalsIgnoreCase("QUERY")
                                ? Urls.parameter(in.getString(0), in.getString(2))
                                : null));
        library.define("url_extract_host(url)", "The host of a URL, or NULL.")
                .trait(NEVER_FAILS)
                .example("url_extract_host('https://me@example.com:8443/')", "example.com")
                .form(returns(VARCHAR, VARCHAR), site -> Kernels.strings(in -> Urls.part(in.getString(0), "HOST")));
        library.define("url_extract_path(url)", "The path of a URL.")
                .trait(NEVER_FAILS)
                .example("url_extract_path('/cart?id=7')", "/cart")
                .form(returns(VARCHAR, VARCHAR), site -> Kernels.strings(in -> Urls.part(in.getString(0), "PATH")));
        library.define(
                        "url_extract_parameter(url, name)",
                        "The first value of a query parameter, still escaped, or NULL.")
                .trait(NEVER_FAILS)
                .example("url_extract_parameter('/cart?pid=1&id=7#top', 'id')", "7")
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR),
                        site -> Kernels.strings(in -> Urls.parameter(in.getString(0), in.getString(1))));
        library.define("url_encode(text)", "Escapes text for use in a URL.")
                .example("url_encode('a b/ä')", "a%20b%2F%C3%A4")
                .form(returns(VARCHAR, VARCHAR), site -> Kernels.strings(in -> Urls.encode(in.getString(0))));
        library.define("url_decode(text)", "Undoes percent escapes.")
                .example("url_decode('a%20b')", "a b")
                .form(returns(VARCHAR, VARCHAR), site -> Kernels.strings(in -> Urls.decode(in.getBytes(0))));
    }

    private static void forgiving(Definition<KernelFactory> function, Type result) {
        function.trait(NEVER_FAILS_ON_FIRST)
                .form(
                        returns(result, VARCHAR, VARCHAR),
                        site -> atPath(
                                value -> {
                                    Bytes text = JsonPath.text(value);
                                    return text == null
                                            ? null
                                            : Conversions.tryConvert(text, VARCHAR, result, site.zone());
                                },
                                true));
    }

    private static Kernel atPath(JsonPath.Reader reader, boolean orNull) {
        return Kernels.compiling(1, path -> reading(new JsonPath(path), reader, orNull));
    }

    private static Kernel reading(JsonPath path, JsonPath.Reader reader, boolean orNull) {
        return Kernels.values(in -> read(in.getString(0), path, reader, orNull));
    }

    private static @Nullable Object read(String json, JsonPath path, JsonPath.Reader reader, boolean orNull) {
        try {
            return path.read(json, reader);
        } catch (IOException e) {
            if (orNull) {
                return null;
            }
            String reason =
                    e instanceof JsonProcessingException malformed ? malformed.getOriginalMessage() : e.getMessage();
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "%s is not JSON: %s. get_json_string gives NULL for such text."
                            .formatted(ValueText.quote(json), reason),
                    e);
        }
    }
}
