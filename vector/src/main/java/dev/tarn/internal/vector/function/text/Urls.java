package dev.tarn.internal.vector.function.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Takes apart the URL in a first argument, after appendix B of RFC 3986. Every text is a URL to it, unlike to {@link URI},
 * since logs are full of unescaped ones.
 */
public final class Urls {
    /** The parts of {@code PROTOCOL://USERINFO@HOST:PORT/PATH?QUERY#REF}. FILE is the path with the query. */
    public enum Part {
        PROTOCOL,
        AUTHORITY,
        USERINFO,
        HOST,
        PORT,
        FILE,
        PATH,
        QUERY,
        REF;

        public static Part named(String name) {
            String upper = name.toUpperCase(Locale.ROOT);
            return Arrays.stream(values())
                    .filter(part -> part.name().equals(upper))
                    .findFirst()
                    .orElseThrow(() -> new TarnException(
                            ErrorKind.INVALID_DATA,
                            "'%s' is not a part of a URL. Use one of %s."
                                    .formatted(
                                            upper,
                                            Arrays.stream(values())
                                                    .map(Part::name)
                                                    .collect(Collectors.joining(", ")))));
        }
    }

    /** A span is its start in the URL, in the high half of a long, and its end in the low. This is none. */
    private static final long ABSENT = -1;

    /** How each byte is written, with the length of that in the high half. */
    private static final long[] ENCODED = IntStream.range(0, 256)
            .mapToLong(b -> (b < 0x80 && Character.isLetterOrDigit(b)) || "-._~".indexOf(b) >= 0
                    ? 1L << Integer.SIZE | b
                    : 3L << Integer.SIZE | (Hex.digits(b, 'A') & 0xFFFF) << Byte.SIZE | '%')
            .toArray();

    private Urls() {}

    /** Gives a part, or NULL if the URL lacks it. */
    public static void part(ArgumentRow in, Part part, TextBuilder out) {
        append(in, find(in.data(0), in.start(0), in.start(0) + in.length(0), part), out);
    }

    /** Gives the first value of the query parameter that the second argument names, as it is written, or NULL. */
    public static void parameter(ArgumentRow in, TextBuilder out) {
        append(in, findParameter(in), out);
    }

    /** As {@link #parameter}, but decoded as a form's field. Bytes that are no UTF-8 become U+FFFD. */
    public static void decodedParameter(ArgumentRow in, TextBuilder out) {
        long span = findParameter(in);
        if (span == ABSENT) {
            out.setNull();
        } else {
            unescape(in.data(0), in.start(0) + startOf(span), in.start(0) + endOf(span), ' ', out);
            out.repair();
        }
    }

    /** Escapes all but the unreserved characters of RFC 3986. */
    public static void encode(ArgumentRow in, TextBuilder out) {
        Buffer data = in.data(0);
        long end = in.start(0) + in.length(0);
        for (long at = in.start(0); at < end; at++) {
            long encoded = ENCODED[data.byteAt(at) & 0xFF];
            out.appendWord(encoded, (int) (encoded >>> Integer.SIZE));
        }
    }

    /** Undoes percent escapes. A plus, and a percent sign that begins no escape, stay as they are. */
    public static void decode(ArgumentRow in, TextBuilder out) {
        unescape(in.data(0), in.start(0), in.start(0) + in.length(0), '+', out);
        if (!out.isWellFormed()) {
            throw Texts.notUtf8();
        }
    }

    private static void unescape(Buffer data, long from, long end, char plus, TextBuilder out) {
        long at = from;
        while (at < end) {
            long word = Words.at(data, at);
            long marks = Words.zeros(word ^ Words.repeat('%')) | Words.zeros(word ^ Words.repeat('+'));
            int plain = (int) Math.min(end - at, Words.first(marks));
            out.appendWord(word, plain);
            at += plain;
            if (plain < Long.BYTES && at < end) {
                long mark = Words.at(data, at);
                boolean percent = (byte) mark == '%';
                int escaped = percent && at + 2 < end ? Hex.value((byte) (mark >>> 8), (byte) (mark >>> 16)) : -1;
                out.append((byte) (escaped >= 0 ? escaped : percent ? '%' : plus));
                at += escaped >= 0 ? 3 : 1;
            }
        }
    }

    private static long findParameter(ArgumentRow in) {
        Buffer data = in.data(0);
        long url = in.start(0);
        long query = find(data, url, url + in.length(0), Part.QUERY);
        int name = in.length(1);
        long end = url + endOf(query);
        long pair = url + startOf(query);
        while (query != ABSENT && pair <= end) {
            long pairEnd = Words.find(data, pair, end, '&');
            if (pairEnd - pair >= name
                    && (pair + name == pairEnd || data.byteAt(pair + name) == '=')
                    && data.isEqual(pair, in.data(1), in.start(1), name)) {
                return span(url, Math.min(pairEnd, pair + name + 1), pairEnd);
            }
            pair = pairEnd + 1;
        }
        return ABSENT;
    }

    private static long find(Buffer data, long url, long end, Part part) {
        long fragment = Words.find(data, url, end, '#');
        if (part == Part.REF) {
            return fragment == end ? ABSENT : span(url, fragment + 1, end);
        }
        long query = Words.find(data, url, fragment, '?');
        if (part == Part.QUERY) {
            return query == fragment ? ABSENT : span(url, query + 1, fragment);
        }
        long slash = Words.find(data, url, query, '/');
        long colon = Words.find(data, url, slash, ':');
        boolean hasProtocol = colon > url && colon < slash;
        long rest = hasProtocol ? colon + 1 : url;
        boolean hasAuthority = rest == slash && slash + 1 < query && data.byteAt(slash + 1) == '/';
        long path = hasAuthority ? Words.find(data, rest + 2, query, '/') : rest;
        return switch (part) {
            case PROTOCOL -> hasProtocol ? span(url, url, colon) : ABSENT;
            case FILE -> span(url, path, fragment);
            case PATH -> span(url, path, query);
            default -> hasAuthority ? findInAuthority(data, url, rest + 2, path, part) : ABSENT;
        };
    }

    private static long findInAuthority(Buffer data, long url, long from, long end, Part part) {
        long sign = Words.find(data, from, end, '@');
        long host = sign == end ? from : sign + 1;
        long bracket = host < end && data.byteAt(host) == '[' ? Words.find(data, host, end, ']') : end;
        long hostEnd = bracket < end ? bracket + 1 : Words.find(data, host, end, ':');
        return switch (part) {
            case USERINFO -> sign == end ? ABSENT : span(url, from, sign);
            case HOST -> span(url, host, hostEnd);
            case PORT -> hostEnd < end && data.byteAt(hostEnd) == ':' ? span(url, hostEnd + 1, end) : ABSENT;
            default -> span(url, from, end);
        };
    }

    private static void append(ArgumentRow in, long span, TextBuilder out) {
        if (span == ABSENT) {
            out.setNull();
        } else {
            out.append(in.data(0), in.start(0) + startOf(span), in.start(0) + endOf(span));
        }
    }

    private static long span(long url, long start, long end) {
        return (start - url) << Integer.SIZE | (end - url);
    }

    private static int startOf(long span) {
        return (int) (span >> Integer.SIZE);
    }

    private static int endOf(long span) {
        return (int) span;
    }
}
