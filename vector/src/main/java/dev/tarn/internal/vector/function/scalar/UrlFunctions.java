package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS_ON_FIRST;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.text.IpAddress;
import dev.tarn.internal.vector.function.text.TextBuilder;
import dev.tarn.internal.vector.function.text.Urls;
import dev.tarn.internal.vector.function.text.Urls.Part;

/** Functions of URLs and addresses. */
final class UrlFunctions {
    private static final int OCTETS = 4;

    private UrlFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("URLs and addresses");
        defineUrls(library);
        defineAddresses(library);
    }

    private static void defineUrls(Library<KernelFactory> library) {
        library.define(
                        "parse_url(url, part[, name])",
                        "A part of a URL, or NULL: `PROTOCOL`, `AUTHORITY`, `USERINFO`, `HOST`, `PORT`, `FILE`, `PATH`, `QUERY` or `REF`. `QUERY` with a name gives one parameter, still escaped.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("parse_url('https://example.com/cart?id=7', 'HOST')", "example.com")
                .form(returns(VARCHAR, VARCHAR, VARCHAR), site -> Kernels.compiling(1, name -> part(Part.named(name))))
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR, VARCHAR),
                        site -> Kernels.compiling(
                                1,
                                name -> TextBuilder.kernel(
                                        name.equalsIgnoreCase("QUERY")
                                                ? Urls::parameter
                                                : (in, out) -> out.setNull())));
        library.define("url_extract_host(url)", "The host of a URL, or NULL.")
                .trait(NEVER_FAILS)
                .example("url_extract_host('https://me@example.com:8443/')", "example.com")
                .form(returns(VARCHAR, VARCHAR), site -> part(Part.HOST));
        library.define("url_extract_path(url)", "The path of a URL.")
                .trait(NEVER_FAILS)
                .example("url_extract_path('/cart?id=7')", "/cart")
                .form(returns(VARCHAR, VARCHAR), site -> part(Part.PATH));
        library.define(
                        "url_extract_parameter(url, name)",
                        "The first value of a query parameter, with its escapes undone and `+` as a space, or NULL.")
                .trait(NEVER_FAILS)
                .example("url_extract_parameter('/cart?pq=1&q=red+%26+blue#top', 'q')", "red & blue")
                .form(returns(VARCHAR, VARCHAR, VARCHAR), site -> TextBuilder.kernel(Urls::decodedParameter));
        library.define("url_encode(text)", "Escapes text for use in a URL.")
                .example("url_encode('a b/ä')", "a%20b%2F%C3%A4")
                .form(returns(VARCHAR, VARCHAR), site -> TextBuilder.kernel(Urls::encode));
        library.define("url_decode(text)", "Undoes percent escapes.")
                .example("url_decode('a%20b')", "a b")
                .form(returns(VARCHAR, VARCHAR), site -> TextBuilder.kernel(Urls::decode));
    }

    private static void defineAddresses(Library<KernelFactory> library) {
        library.define("inet_aton(text)", "The number of an IPv4 address, or NULL if the text is none.")
                .trait(NEVER_FAILS)
                .example("inet_aton('192.0.2.1')", "3221225985")
                .form(
                        returns(BIGINT, VARCHAR),
                        site -> Kernels.eachRow((in, out) -> {
                            long number = IpAddress.v4Number(in.data(0), in.start(0), in.start(0) + in.length(0));
                            if (number < 0) {
                                out.appendNull();
                            } else {
                                ((LongVector) out).append(number);
                            }
                        }));
        library.define("inet_ntoa(number)", "The IPv4 address with a number, or NULL.")
                .trait(NEVER_FAILS)
                .example("inet_ntoa(3221225985)", "192.0.2.1")
                .form(returns(VARCHAR, BIGINT), site -> TextBuilder.kernel(UrlFunctions::addressText));
        library.define(
                        "ip_in_network(address, network)",
                        "Whether an IPv4 or IPv6 address lies in a network, or NULL if the text is no address. No IPv6 address lies in an IPv4 network, nor the other way round.")
                .alias("is_ip_address_in_range", "isipaddressinrange")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("ip_in_network('192.0.2.1', '192.0.2.0/24')", "true")
                .form(returns(BOOLEAN, VARCHAR, VARCHAR), site -> inNetwork());
    }

    private static Kernel part(Part part) {
        return TextBuilder.kernel((in, out) -> Urls.part(in, part, out));
    }

    private static Kernel inNetwork() {
        IpAddress address = new IpAddress();
        IpAddress network = new IpAddress();
        return (arguments, rows, out) -> {
            ArgumentRow in = new ArgumentRow(arguments);
            int lastNetwork = -1;
            for (int row = 0; row < rows; row++) {
                in.moveTo(row);
                if (in.id(1) != lastNetwork
                        && !network.readNetwork(in.data(1), in.start(1), in.start(1) + in.length(1))) {
                    throw new TarnException(
                            ErrorKind.INVALID_DATA,
                            ValueText.quote(in.getString(1))
                                    + " is not a network such as 192.0.2.0/24 or 2001:db8::/32");
                }
                lastNetwork = in.id(1);
                if (address.read(in.data(0), in.start(0), in.start(0) + in.length(0))) {
                    ((LongVector) out).append(network.contains(address) ? 1 : 0);
                } else {
                    out.appendNull();
                }
            }
        };
    }

    private static void addressText(ArgumentRow in, TextBuilder out) {
        long number = in.getLong(0);
        if (number >>> Integer.SIZE != 0) {
            out.setNull();
            return;
        }
        for (int octet = OCTETS - 1; octet >= 0; octet--) {
            out.appendNumber((number >> (octet * Byte.SIZE)) & 0xFF, 1);
            if (octet > 0) {
                out.append('.');
            }
        }
    }
}
