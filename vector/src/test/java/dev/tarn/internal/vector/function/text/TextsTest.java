package dev.tarn.internal.vector.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.type.Bytes;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the functions that work on bytes, a word at a time, with Java's strings, on batches of generated text. */
class TextsTest {
    private static final int ROWS = 400;
    private static final List<String> PIECES =
            List.of("a", "b", "ab", "abababab", "Z", "@[`{", " ", ",", "\1", "\0", "É", "ı", "Ⱥ", "首", "𐐀", "~*");

    /** After appendix B of RFC 3986. */
    private static final Pattern URL = Pattern.compile(
            "(?:(?<PROTOCOL>[^:/?#]+):)?(?://(?<AUTHORITY>(?:(?<USERINFO>[^/?#@]*)@)?(?<HOST>\\[[^/?#\\]]*]|[^:/?#]*)"
                    + "(?::(?<PORT>[^/?#]*))?[^/?#]*))?(?<FILE>(?<PATH>[^?#]*)(?:\\?(?<QUERY>[^#]*))?)(?:#(?<REF>.*))?");

    private final Calls calls = new Calls();
    private final Random random = new Random(1);
    private final List<String> texts = generate(PIECES, 20);
    private final List<Long> counts = random.longs(ROWS, 0, 45).boxed().toList();

    @AfterEach
    void close() {
        calls.close();
    }

    @ParameterizedTest
    @CsvSource({"'', 0, 0", "'', 2, 2", "'', 4, 4", "'', 5, 0", "c, 3, 3", "c, 4, 0"})
    void locateFindsNothingBeforeItsStart(String part, long start, long expected) {
        assertThat(calls.call("locate", 1, part, "abc", start)).containsExactly(expected);
    }

    @Test
    void positionsCountCodePoints() {
        check("length", row -> length(texts.get(row)), texts);
        check("left", row -> first(texts.get(row), counts.get(row)), texts, counts);
        check("right", row -> reverse(first(reverse(texts.get(row)), counts.get(row))), texts, counts);
        check("reverse", row -> reverse(texts.get(row)), texts);
        check("repeat", row -> texts.get(row).repeat(counts.get(row).intValue()), texts, counts);
        check("rpad", row -> first(texts.get(row) + "é-".repeat(30), counts.get(row)), texts, counts, "é-");
        check("rpad", row -> first(texts.get(row) + " ".repeat(50), counts.get(row)), texts, counts);
        check("trim", row -> texts.get(row).replaceAll("^[ab𐐀首]+|[ab𐐀首]+$", ""), texts, "ab𐐀首");
    }

    @Test
    void caseChangesReadMalformedBytesAsJavaDoes() {
        List<Bytes> damaged = texts.stream()
                .map(text -> random.nextBoolean() ? Calls.damage(random, text) : Bytes.utf8(text))
                .toList();
        check("lower", row -> map(new String(damaged.get(row).array(), UTF_8), Character::toLowerCase), damaged);
        check("upper", row -> map(new String(damaged.get(row).array(), UTF_8), Character::toUpperCase), damaged);
    }

    @Test
    void eachRowMayHaveItsOwnNeedle() {
        List<String> parts = texts.stream()
                .map(text -> text.isEmpty() || random.nextInt(4) == 0
                        ? "ab"
                        : reverse(first(reverse(text), 1 + random.nextInt(random.nextBoolean() ? 2 : 40))))
                .toList();
        check("contains", row -> texts.get(row).contains(parts.get(row)), texts, parts);
        check("contains", row -> texts.get(row).contains("ba"), texts, "ba");
        check("replace", row -> texts.get(row).replace(parts.get(row), "é"), texts, parts, "é");
        check("split", row -> List.of(texts.get(row).split(Pattern.quote(parts.get(row)), -1)), texts, parts);
    }

    @Test
    void eachRowMayHaveItsOwnTranslation() {
        List<String> from = generate(PIECES, 12);
        List<String> to = generate(PIECES, 4);
        check("translate", row -> translate(texts.get(row), from.get(row), to.get(row)), texts, from, to);
        check("translate", row -> translate(texts.get(row), "首a首a𐐀b", "é1xy"), texts, "首a首a𐐀b", "é1xy");
    }

    @ParameterizedTest
    @CsvSource({"',', b", "ab, 首", "' ', ' '", "'', a", "Z, ''"})
    void aMapKeepsTheFirstPlaceAndTheLastValueOfAKey(String pairSeparator, String keySeparator) {
        List<String> lines = generate(List.of("a", "b", "ab", ",", ",", " ", "Z", "首", "é"), 60);
        check(
                "str_to_map",
                row -> entries(lines.get(row), pairSeparator, keySeparator),
                lines,
                pairSeparator,
                keySeparator);
    }

    @Test
    void likeMatchesAsARegularExpressionWould() {
        List<String> words = generate(List.of("a", "b", "A", "首", "ababababa"), 5);
        List<String> patterns = generate(List.of("a", "b", "首", "%", "%", "%", "_"), 6);
        check("like", row -> isLike(words.get(row), patterns.get(row)), words, patterns);
        check("ilike", row -> isLike(words.get(row).toLowerCase(Locale.ROOT), patterns.get(row)), words, patterns);
        for (String pattern : patterns.subList(0, 60)) {
            check("like", row -> isLike(words.get(row), pattern), words, pattern);
            check("ilike", row -> isLike(words.get(row).toLowerCase(Locale.ROOT), pattern), words, pattern);
        }
    }

    @Test
    void ilikeFindsEveryLetterWhoseLowerCaseIsAscii() {
        List<String> letters = IntStream.rangeClosed(0x80, Character.MAX_CODE_POINT)
                .filter(c -> Character.toLowerCase(c) < 0x80)
                .mapToObj(Character::toString)
                .toList();
        assertThat(letters).isNotEmpty().allSatisfy(letter -> {
            String pattern = "%ab" + map(letter, Character::toLowerCase) + "%";
            assertThat(calls.call("ilike", 2, List.of("ab", "AB" + letter), pattern))
                    .containsExactly(0L, 1L);
        });
    }

    @Test
    void urlsComeApartAsTheirGrammarSays() {
        List<String> urls = generate(List.of("http://", "//", "/", ":", "@", "[", "]", "?", "#", "a", "首页.example"), 8);
        for (Urls.Part part : Urls.Part.values()) {
            check(
                    "parse_url",
                    row -> {
                        Matcher matcher = URL.matcher(urls.get(row));
                        return matcher.matches() ? matcher.group(part.name()) : "no match";
                    },
                    urls,
                    part.name());
        }
    }

    @Test
    void encodingsAreThoseOfTheJdk() {
        List<String> hex = texts.stream()
                .map(text -> HexFormat.of().withUpperCase().formatHex(text.getBytes(UTF_8)))
                .toList();
        List<String> base64 = texts.stream()
                .map(text -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)))
                .toList();
        List<String> escaped = texts.stream()
                .map(text -> URLEncoder.encode(text, UTF_8)
                        .replace("+", "%20")
                        .replace("*", "%2A")
                        .replace("%7E", "~"))
                .toList();
        List<Long> numbers = random.longs(ROWS).map(n -> n >>> n).boxed().toList();
        check("hex", hex::get, texts);
        check("unhex", texts::get, hex);
        check("to_base64", base64::get, texts);
        check("from_base64", texts::get, base64);
        check("url_encode", escaped::get, texts);
        check("url_decode", texts::get, escaped);
        check("hex", row -> "%X".formatted(numbers.get(row)), numbers);
        check("md5", row -> DigestUtils.md5Hex(texts.get(row)), texts);
    }

    @Test
    void uuidsAreDistinctAndOfVersionFour() {
        assertThat(calls.call("uuid", ROWS)).doesNotHaveDuplicates().allSatisfy(value -> {
            UUID uuid = UUID.fromString(new String(((Bytes) value).array(), UTF_8));
            assertThat(value).isEqualTo(Bytes.utf8(uuid.toString()));
            assertThat(List.of(uuid.version(), uuid.variant())).containsExactly(4, 2);
        });
    }

    private void check(String function, IntFunction<@Nullable Object> expected, Object... arguments) {
        List<?> results = calls.call(function, ROWS, arguments);
        for (int row = 0; row < ROWS; row++) {
            assertThat(results.get(row)).as("%s, row %d", function, row).isEqualTo(Calls.physical(expected.apply(row)));
        }
    }

    private List<String> generate(List<String> pieces, int most) {
        return Stream.generate(() -> Calls.text(random, pieces, most))
                .limit(ROWS)
                .toList();
    }

    private static String translate(String text, String from, String to) {
        List<Integer> sources = from.codePoints().boxed().toList();
        int[] targets = to.codePoints().toArray();
        return text.codePoints()
                .filter(c -> sources.indexOf(c) < targets.length)
                .mapToObj(c -> Character.toString(sources.contains(c) ? targets[sources.indexOf(c)] : c))
                .collect(Collectors.joining());
    }

    private static List<List<String>> entries(String text, String pairSeparator, String keySeparator) {
        Map<String, List<String>> entries = new LinkedHashMap<>();
        for (String pair : text.split(Pattern.quote(pairSeparator), -1)) {
            int at = pair.indexOf(keySeparator);
            String key = at < 0 ? pair : pair.substring(0, at);
            entries.put(key, Arrays.asList(key, at < 0 ? null : pair.substring(at + keySeparator.length())));
        }
        return List.copyOf(entries.values());
    }

    private static boolean isLike(String text, String pattern) {
        return text.matches(pattern.replace("%", ".*").replace('_', '.'));
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static String first(String text, long count) {
        return text.substring(0, text.offsetByCodePoints(0, (int) Math.min(count, length(text))));
    }

    private static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    private static String map(String text, IntUnaryOperator change) {
        return text.codePoints().map(change).mapToObj(Character::toString).collect(Collectors.joining());
    }
}
