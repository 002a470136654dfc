package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTEGER;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARBINARY;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.list.Lists;
import dev.tarn.internal.vector.function.list.Picks;
import dev.tarn.internal.vector.function.text.Graphemes;
import dev.tarn.internal.vector.function.text.LetterCase;
import dev.tarn.internal.vector.function.text.LikePattern;
import dev.tarn.internal.vector.function.text.Needle;
import dev.tarn.internal.vector.function.text.TextBuilder;
import dev.tarn.internal.vector.function.text.Texts;
import dev.tarn.internal.vector.function.text.Translation;
import dev.tarn.internal.vector.function.text.Utf8;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of text. Positions and lengths count code points, from 1. */
final class StringFunctions {
    private static final Type TEXTS = new Type.ArrayOf(VARCHAR);
    private static final Pattern MARKS = Pattern.compile("\\p{M}+");

    private StringFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Text");
        defineJoining(library);
        defineMeasures(library);
        defineSlices(library);
        defineTrimming(library);
        defineSearches(library);
        defineSplitting(library);
        defineChanges(library);
        definePadding(library);
    }

    private static void defineJoining(Library<KernelFactory> library) {
        KernelFactory concatenate = site -> TextBuilder.kernel(Texts::concatenate);
        library.define("||", "a || b", "Joins two texts, binaries or arrays; other values are cast to text.")
                .example("'a' || 1", "a1")
                .form(
                        taking(
                                2,
                                arguments -> arguments.types().stream().anyMatch(Type::isNested)
                                        ? null
                                        : allText(arguments)),
                        concatenate)
                .form(returns(VARBINARY, VARBINARY, VARBINARY), concatenate)
                .form(taking(2, Lists::likeArrays), site -> ArrayBuildingFunctions.concatenate());
        library.define("concat(value, …)", "Joins values as text, or arrays, skipping NULLs.")
                .trait(SEES_NULLS)
                .example("concat('a', NULL, 1)", "a1")
                .form(Lists::likeArrays, site -> ArrayBuildingFunctions.concatenate())
                .form(StringFunctions::allText, concatenate);
        library.define(
                        "concat_ws(separator, value, …)",
                        "Joins values, and the elements of arrays, as text with a separator, skipping NULLs.")
                .trait(SEES_NULLS)
                .example("concat_ws('-', 'a', NULL, 1)", "a-1")
                .form(
                        arguments -> arguments.count() < 2 ? null : joined(arguments),
                        site -> TextBuilder.kernel(Texts::join));
    }

    private static void defineMeasures(Library<KernelFactory> library) {
        library.define("length(text)", "The number of characters, or of an array's elements.")
                .alias("len", "char_length", "character_length")
                .trait(NEVER_FAILS)
                .example("length('首页')", "2")
                .form(returns(BIGINT, VARCHAR), site -> Kernels.longs(Texts::codePoints))
                .form(taking(1, Lists::sized), site -> Lists.size());
        library.define("octet_length(text)", "The number of bytes.")
                .alias("strlen")
                .trait(NEVER_FAILS)
                .example("strlen('首页')", "6")
                .form(returns(BIGINT, VARCHAR), site -> Kernels.longs(in -> in.length(0)))
                .form(returns(BIGINT, VARBINARY), site -> Kernels.longs(in -> in.length(0)));
        library.define("bit_length(text)", "The number of bits.")
                .trait(NEVER_FAILS)
                .example("bit_length('ab')", "16")
                .form(returns(BIGINT, VARCHAR), site -> Kernels.longs(in -> (long) Byte.SIZE * in.length(0)));
        library.define("ascii(text)", "The code point of the first character, or 0.")
                .trait(NEVER_FAILS)
                .example("ascii('A')", "65")
                .form(returns(INTEGER, VARCHAR), site -> Kernels.longs(in -> Texts.firstCodePoint(in, 0)));
        library.define("unicode(text)", "The code point of the first character, or -1.")
                .alias("ord")
                .trait(NEVER_FAILS)
                .example("unicode('首')", "39318")
                .form(returns(INTEGER, VARCHAR), site -> Kernels.longs(in -> Texts.firstCodePoint(in, -1)));
        library.define("chr(code_point)", "The character with a code point.")
                .example("chr(65)", "A")
                .form(returns(VARCHAR, BIGINT), site -> TextBuilder.kernel(StringFunctions::character));
        library.define("char(code)", "As `chr`, up to 255. Beyond that engines disagree, and it is an error.")
                .example("char(77)", "M")
                .form(
                        returns(VARCHAR, BIGINT),
                        site -> TextBuilder.kernel((in, out) -> {
                            if (in.getLong(0) > 0xFF) {
                                throw new TarnException(
                                        ErrorKind.OUT_OF_RANGE,
                                        "char takes at most 255. For the character with a code point, use chr.");
                            }
                            character(in, out);
                        }));
    }

    private static void defineSlices(Library<KernelFactory> library) {
        library.define("substring(text, start[, length])", "A part of the text. A negative start counts from the end.")
                .alias("substr")
                .trait(NEVER_FAILS)
                .example("substring('20260301', 5, 2)", "03")
                .form(
                        returns(VARCHAR, VARCHAR, BIGINT),
                        site -> Kernels.eachRow((in, out) ->
                                Texts.substring(in, Math.max(-Limits.VALUE_BYTES, in.getLong(1)), Long.MAX_VALUE, out)))
                .form(
                        returns(VARCHAR, VARCHAR, BIGINT, BIGINT),
                        site -> Kernels.eachRow((in, out) -> Texts.substring(in, in.getLong(1), in.getLong(2), out)));
        library.define("left(text, count)", "The first characters; with a negative count, all but the last.")
                .trait(NEVER_FAILS)
                .example("left('tarn', 2)", "ta")
                .form(
                        returns(VARCHAR, VARCHAR, BIGINT),
                        site -> Kernels.eachRow((in, out) -> Texts.slice(
                                in, 0, in.getLong(1) + (in.getLong(1) < 0 ? Texts.codePoints(in) : 0), out)));
        library.define("right(text, count)", "The last characters; with a negative count, all but the first.")
                .trait(NEVER_FAILS)
                .example("right('tarn', 2)", "rn")
                .form(
                        returns(VARCHAR, VARCHAR, BIGINT),
                        site -> Kernels.eachRow((in, out) ->
                                Texts.last(in, in.getLong(1) + (in.getLong(1) < 0 ? Texts.codePoints(in) : 0), out)));
        library.define("strleft(text, count)", "As `left`, but a negative count gives the empty string.")
                .trait(NEVER_FAILS)
                .example("length(strleft('tarn', -1))", "0")
                .form(
                        returns(VARCHAR, VARCHAR, BIGINT),
                        site -> Kernels.eachRow((in, out) -> Texts.slice(in, 0, in.getLong(1), out)));
        library.define("strright(text, count)", "The same for `right`.")
                .trait(NEVER_FAILS)
                .example("strright('tarn', 2)", "rn")
                .form(
                        returns(VARCHAR, VARCHAR, BIGINT),
                        site -> Kernels.eachRow((in, out) -> Texts.last(in, in.getLong(1), out)));
    }

    private static void defineTrimming(Library<KernelFactory> library) {
        trimming(
                library.define(
                                "trim(text[, characters])",
                                "Removes spaces, or any of the given characters, from both ends.")
                        .example("trim('xxaxx', 'x')", "a"),
                true,
                true,
                StringFunctions::isSpace);
        trimming(
                library.define("btrim(text[, characters])", "As `trim`, but only U+0020 counts as a space.")
                        .example("btrim(' a ')", "a"),
                true,
                true,
                c -> c == ' ');
        trimming(
                library.define("ltrim(text[, characters])", "As `trim`, at the start only.")
                        .example("ltrim('007', '0')", "7"),
                true,
                false,
                StringFunctions::isSpace);
        trimming(
                library.define("rtrim(text[, characters])", "As `trim`, at the end only.")
                        .example("rtrim('a//', '/')", "a"),
                false,
                true,
                StringFunctions::isSpace);
    }

    private static void defineSearches(Library<KernelFactory> library) {
        library.define("strpos(text, part)", "Where the part first occurs, or 0.")
                .alias("instr")
                .trait(NEVER_FAILS)
                .example("strpos('tarn', 'r')", "3")
                .form(
                        returns(BIGINT, VARCHAR, VARCHAR),
                        searching(needle -> Kernels.longs(in -> Texts.position(in, 0, needle.set(in, 1), 1))));
        library.define(
                        "locate(part, text[, start])",
                        "As `strpos`, with the arguments in MySQL's order, and perhaps from a start on.")
                .alias("position")
                .trait(NEVER_FAILS)
                .example("locate('a', 'banana', 3)", "4")
                .form(
                        returns(BIGINT, VARCHAR, VARCHAR),
                        searching(needle -> Kernels.longs(in -> Texts.position(in, 1, needle.set(in, 0), 1))))
                .form(
                        returns(BIGINT, VARCHAR, VARCHAR, BIGINT),
                        searching(needle ->
                                Kernels.longs(in -> Texts.position(in, 1, needle.set(in, 0), in.getLong(2)))));
        library.define("find_in_set(item, list)", "The place of an item among those parted by commas, or 0.")
                .trait(NEVER_FAILS)
                .example("find_in_set('b', 'a,b,c')", "2")
                .form(returns(INTEGER, VARCHAR, VARCHAR), site -> Kernels.longs(Texts::placeInList));
        library.define("contains(text, part)", "Whether the part occurs, or an array holds a value.")
                .form(arguments -> Lists.searched(arguments, BOOLEAN), site -> ArrayFunctions.contains())
                .trait(NEVER_FAILS)
                .example("contains('tarn', 'ar')", "true")
                .form(returns(BOOLEAN, VARCHAR, VARCHAR), site -> LikePattern.contains(site.environment()));
        library.define("starts_with(text, prefix)", "Whether the text begins so.")
                .alias("prefix")
                .trait(NEVER_FAILS)
                .example("starts_with('tarn', 'ta')", "true")
                .form(returns(BOOLEAN, VARCHAR, VARCHAR), site -> Kernels.booleans(in -> holdsAt(in, 0)));
        library.define("ends_with(text, suffix)", "Whether the text ends so.")
                .alias("suffix")
                .trait(NEVER_FAILS)
                .example("ends_with('tarn', 'ta')", "false")
                .form(
                        returns(BOOLEAN, VARCHAR, VARCHAR),
                        site -> Kernels.booleans(in -> holdsAt(in, in.length(0) - in.length(1))));
    }

    private static void defineSplitting(Library<KernelFactory> library) {
        library.define("split(text, separator)", "The array of the parts between separators.")
                .alias("string_split", "str_split", "string_to_array")
                .trait(NEVER_FAILS)
                .example("split('a,b', ',')", "[a, b]")
                .form(
                        returns(TEXTS, VARCHAR, VARCHAR),
                        searching(needle -> Kernels.lists((in, parts) -> Texts.split(in, needle.set(in, 1), parts))));
        library.define(
                        "split_part(text, separator, n)",
                        "The n-th part, counted from the end if negative, or the empty string.")
                .trait(NEVER_FAILS)
                .example("split_part('a,b,c', ',', 2)", "b")
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR, BIGINT),
                        searching(needle ->
                                Kernels.eachRow((in, out) -> Texts.part(in, needle.set(in, 1), in.getLong(2), out))));
        library.define(
                        "substring_index(text, separator, n)",
                        "The first n parts with their separators, or the last if negative.")
                .trait(NEVER_FAILS)
                .example("substring_index('a.b.c', '.', -2)", "b.c")
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR, BIGINT),
                        searching(needle ->
                                Kernels.eachRow((in, out) -> Texts.parts(in, needle.set(in, 1), in.getLong(2), out))));
    }

    private static void defineChanges(Library<KernelFactory> library) {
        library.define("lower(text)", "In lower case.")
                .alias("lcase")
                .trait(NEVER_FAILS)
                .example("lower('ÄB')", "äb")
                .form(returns(VARCHAR, VARCHAR), site -> LetterCase.lower());
        library.define("upper(text)", "In upper case.")
                .alias("ucase")
                .trait(NEVER_FAILS)
                .example("upper('äb')", "ÄB")
                .form(returns(VARCHAR, VARCHAR), site -> LetterCase.upper());
        library.define("initcap(text)", "With each word's first letter in upper case, and the others in lower case.")
                .trait(NEVER_FAILS)
                .example("initcap('hello wORLD')", "Hello World")
                .form(returns(VARCHAR, VARCHAR), site -> TextBuilder.kernel(LetterCase::capitalize));
        library.define("replace(text, part, replacement)", "Replaces every occurrence.")
                .example("replace('a-b-c', '-', '+')", "a+b+c")
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR, VARCHAR),
                        searching(
                                needle -> TextBuilder.kernel((in, out) -> Texts.replace(in, needle.set(in, 1), out))));
        library.define(
                        "translate(text, from, to)",
                        "Replaces each character of `from` by the one at its place in `to`, or removes it.")
                .example("translate('12345', '143', 'ax')", "a2x5")
                .form(returns(VARCHAR, VARCHAR, VARCHAR, VARCHAR), site -> new Translation());
        library.define(
                        "overlay(text, replacement, start[, length])",
                        "Replaces so many characters from a start on, or as many as the replacement has.")
                .example("overlay('4111 1111', '****', 1)", "**** 1111")
                .form(returns(VARCHAR, VARCHAR, VARCHAR, BIGINT), site -> TextBuilder.kernel(StringFunctions::overlay))
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT),
                        site -> TextBuilder.kernel(StringFunctions::overlay));
        library.define("strip_accents(text)", "Without accents and other combining marks.")
                .trait(NEVER_FAILS)
                .example("strip_accents('crème')", "creme")
                .form(
                        returns(VARCHAR, VARCHAR),
                        site -> unlessAscii(
                                text -> composed(MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD))
                                        .replaceAll(""))));
        library.define("nfc_normalize(text)", "In Unicode's composed form.")
                .example("length(nfc_normalize('e' || chr(769)))", "1")
                .form(returns(VARCHAR, VARCHAR), site -> unlessAscii(StringFunctions::composed));
        library.define("regexp_escape(text)", "A regular expression that matches just this text.")
                .example("regexp_escape('a.b')", "a\\.b")
                .form(returns(VARCHAR, VARCHAR), site -> TextBuilder.kernel(StringFunctions::escapeForRegex));
        library.define("reverse(text)", "The graphemes, or an array's elements, in reverse order.")
                .form(taking(1, Lists::likeArrays), site -> ArrayBuildingFunctions.reverse())
                .trait(NEVER_FAILS)
                .example("reverse('tarn')", "nrat")
                .form(returns(VARCHAR, VARCHAR), site -> TextBuilder.kernel(new Graphemes()::reverse));
    }

    private static void definePadding(Library<KernelFactory> library) {
        library.define("repeat(text, count)", "Text, bytes or the elements of an array, so many times over.")
                .example("repeat('ab', 2)", "abab")
                .form(returns(VARCHAR, VARCHAR, BIGINT), site -> TextBuilder.kernel(Texts::repeat))
                .form(returns(VARBINARY, VARBINARY, BIGINT), site -> TextBuilder.kernel(Texts::repeat))
                .form(Lists.reshaping(BIGINT), site -> Picks.kernel(ArrayBuildingFunctions::repeat));
        padding(
                library.define(
                                "lpad(text, length[, filler])",
                                "Fills the text from the left, with spaces unless told otherwise, or cuts it, to a length.")
                        .example("lpad('7', 3, '0')", "007"),
                true);
        padding(
                library.define("rpad(text, length[, filler])", "As `lpad`, from the right.")
                        .example("rpad('7', 3, '0')", "700"),
                false);
    }

    private static void padding(Definition<KernelFactory> function, boolean left) {
        KernelFactory kernel = site -> TextBuilder.kernel((in, out) -> Texts.pad(in, left, out));
        function.form(returns(VARCHAR, VARCHAR, BIGINT), kernel)
                .form(returns(VARCHAR, VARCHAR, BIGINT, VARCHAR), kernel);
    }

    private static void trimming(Definition<KernelFactory> function, boolean left, boolean right, IntPredicate space) {
        function.trait(NEVER_FAILS)
                .form(
                        returns(VARCHAR, VARCHAR),
                        site -> Kernels.eachRow((in, out) -> Texts.trim(in, space, left, right, out)))
                .form(
                        returns(VARCHAR, VARCHAR, VARCHAR),
                        site -> Kernels.compiling(1, characters -> {
                            int[] sorted = characters.codePoints().sorted().toArray();
                            IntPredicate unwanted = c -> Arrays.binarySearch(sorted, c) >= 0;
                            return Kernels.eachRow((in, out) -> Texts.trim(in, unwanted, left, right, out));
                        }));
    }

    private static void overlay(ArgumentRow in, TextBuilder out) {
        long start = in.getLong(2);
        long length =
                in.count() > 3 ? in.getLong(3) : Utf8.codePoints(in.data(1), in.start(1), in.start(1) + in.length(1));
        if (start < 1 || length < 0) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, "overlay takes a start from 1 and a length from 0");
        }
        long end = in.start(0) + in.length(0);
        long cut = Utf8.skip(in.data(0), in.start(0), end, start - 1);
        out.append(in.data(0), in.start(0), cut);
        out.append(in, 1);
        out.append(in.data(0), Utf8.skip(in.data(0), cut, end, length), end);
    }

    private static Kernel unlessAscii(UnaryOperator<String> change) {
        return TextBuilder.kernel((in, out) -> {
            if (Texts.codePoints(in) == in.length(0)) {
                out.append(in, 0);
            } else {
                out.append(change.apply(in.getString(0)));
            }
        });
    }

    private static String composed(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    private static void escapeForRegex(ArgumentRow in, TextBuilder out) {
        for (int i = 0; i < in.length(0); i++) {
            byte b = in.data(0).byteAt(in.start(0) + i);
            if (b == 0) {
                out.append("\\x00");
            } else if (b < 0 || b == '_' || Character.isLetterOrDigit(b)) {
                out.append(b);
            } else {
                out.append('\\').append(b);
            }
        }
    }

    private static boolean isSpace(int codePoint) {
        return Character.getType(codePoint) == Character.SPACE_SEPARATOR;
    }

    private static @Nullable Shape allText(Arguments arguments) {
        return arguments.count() == 0 ? null : new Shape(Collections.nCopies(arguments.count(), VARCHAR), VARCHAR);
    }

    private static Shape joined(Arguments arguments) {
        return new Shape(
                IntStream.range(0, arguments.count())
                        .mapToObj(i -> i > 0 && arguments.type(i) instanceof Type.ArrayOf ? TEXTS : VARCHAR)
                        .toList(),
                VARCHAR);
    }

    /** Gives each kernel a needle of its own, to fill from an argument. */
    private static KernelFactory searching(Function<Needle, Kernel> kernel) {
        return site -> kernel.apply(new Needle());
    }

    /** Returns whether the second argument lies at a byte offset of the first. */
    private static boolean holdsAt(ArgumentRow in, int offset) {
        int length = in.length(1);
        return length <= in.length(0) && in.data(0).isEqual(in.start(0) + offset, in.data(1), in.start(1), length);
    }

    private static void character(ArgumentRow in, TextBuilder out) {
        long codePoint = in.getLong(0);
        if (codePoint < 0
                || codePoint > Character.MAX_CODE_POINT
                || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, codePoint + " is not the code point of a character");
        }
        out.appendCodePoint((int) codePoint);
    }
}
