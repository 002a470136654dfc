package dev.tarn.internal.vector.function.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.simd.Loops;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares {@code tokenize} and the MATCH operators with a plain reading of their rules. */
class SearchWordsTest {
    private static final List<String> PIECES = List.of(
            ("a~b~A~B~ab~disk~DISK~dıſ\u212A~İ~i~k~s~0~17~@~[~`~{~/~:~_~\0~é~É~e\u0301~ß~ẞ~σ~ς~Σ~ι~\u0345~ǅ~я~Я~Ⱥ~ⱥ~٣~"
                            + "한~कि~支~付~々~の~カ~ー~ｶ~・~，~𠀀~𐐀~𐐨~😀~\uFFFD~Ⅷ~²~ ~ ~ ~" + "long".repeat(20))
                    .split("~"));

    private static final String ALONE =
            "[\\u4E00-\\u9FFF][\\p{IsAlphabetic}&&[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}ーｰﾞﾟ〆〱-〵〼]]";
    private static final Pattern WORD = Pattern.compile("[%s]|[\\p{L}\\p{Nd}&&[^[%<s]]]+".formatted(ALONE));

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, false"})
    void theOperatorsFindWhatReadingEveryWordDoes(boolean anchors, boolean simd) {
        Random random = new Random(simd ? 1 : 2);
        int matches = 0;
        try (Calls calls = new Calls(
                new Environment(ZoneOffset.UTC, Instant.EPOCH, Loops.get(simd), false, true, anchors, true))) {
            for (int round = 0; round < Integer.getInteger("tarn.rounds", 200); round++) {
                // A few pieces for both the query and its texts make matches likely.
                List<String> pieces = new ArrayList<>(List.of(" "));
                random.ints(1 + random.nextInt(6), 0, PIECES.size()).forEach(i -> pieces.add(PIECES.get(i)));
                List<Bytes> texts = texts(random, pieces);
                List<List<String>> words =
                        texts.stream().map(text -> words(text.toString())).toList();
                String query = Calls.text(random, pieces, random.nextInt(4) == 0 ? 14 : 4);
                List<String> wanted = words(query);
                for (MatchKind kind : MatchKind.values()) {
                    List<Boolean> expected = words.stream()
                            .map(text -> matches(kind, text, wanted))
                            .toList();
                    assertThat(calls.call(kind.function(), texts.size(), texts, query))
                            .as("%s '%s' in %s", kind, query, texts)
                            .isEqualTo(Calls.physical(expected));
                    matches += Collections.frequency(expected, true);
                }
            }
        }
        assertThat(matches).isGreaterThan(3_000);
    }

    @Test
    void aTextAndAConstantAreCutIntoTheSameWords() {
        Random random = new Random(3);
        try (Calls calls = new Calls()) {
            for (int round = 0; round < 50; round++) {
                List<Bytes> texts = texts(random, PIECES);
                List<?> found = calls.call("tokenize", texts.size(), texts);
                for (int row = 0; row < texts.size(); row++) {
                    String text = texts.get(row).toString();
                    assertThat(found.get(row))
                            .as(text)
                            .isEqualTo(Calls.physical(words(text)))
                            .isEqualTo(Tokenizer.terms(text));
                }
            }
        }
        assertThat(Tokenizer.terms("a\uD801b\uDC00c")).map(Bytes::toString).containsExactly("a", "b", "c");
    }

    /** Quadratic work on these would not end. */
    @Test
    void longWordsAndTextsFullOfNearMatchesAreReadOnce() {
        String word = "a".repeat(100_000);
        List<String> texts = List.of(word.repeat(2), "é·aa·".repeat(100_000), "aa ".repeat(100_000) + word, word + "b");
        try (Calls calls = new Calls()) {
            assertThat(calls.call("match_any", 4, texts, "a")).containsExactly(0L, 0L, 0L, 0L);
            assertThat(calls.call("match_all", 4, texts, word)).containsExactly(0L, 0L, 1L, 0L);
            assertThat(calls.call("match_phrase_prefix", 4, texts, word)).containsExactly(1L, 0L, 1L, 1L);
            assertThat(calls.call("match_phrase", 4, texts, "aa ".repeat(50_000) + word))
                    .containsExactly(0L, 0L, 1L, 0L);
            assertThat(calls.call("tokenize", 1, List.of(word + " B")))
                    .isEqualTo(Calls.physical(List.of(List.of(word, "b"))));
        }
    }

    /** Anchors, and an index's answers for ILIKE, {@code lower} and {@code upper}, rest on these. Each JDK has its own Unicode. */
    @Test
    void everyCharacterKeepsItsMeaningInEveryCase() {
        IntPredicate breaksARule = c -> {
            int folded = WordCharacters.fold(c);
            boolean alone = WordCharacters.standsAlone(c);
            return WordCharacters.fold(Character.toLowerCase(c)) != folded
                    || (WordCharacters.fold(Character.toUpperCase(c)) != folded && c != 0x345)
                    || (folded != WordCharacters.SEPARATOR
                            && (WordCharacters.fold(folded) != folded
                                    || WordCharacters.standsAlone(folded) != alone
                                    || (c >= 0x80 && c != folded && WordCharacters.hasPlainSpelling(folded))));
        };
        assertThat(IntStream.rangeClosed(0, Character.MAX_CODE_POINT).filter(breaksARule))
                .isEmpty();
    }

    @Test
    void theLettersOfChineseAndJapaneseStandAlone() {
        Set<Character.UnicodeScript> scripts =
                Set.of(Character.UnicodeScript.HAN, Character.UnicodeScript.HIRAGANA, Character.UnicodeScript.KATAKANA);
        // Marks of length and repetition belong to no one script.
        assertThat(IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                        .filter(c -> Character.isAlphabetic(c)
                                && Character.UnicodeScript.of(c) != Character.UnicodeScript.COMMON)
                        .filter(c -> WordCharacters.standsAlone(c) != scripts.contains(Character.UnicodeScript.of(c))))
                .isEmpty();
    }

    private static List<Bytes> texts(Random random, List<String> pieces) {
        return Stream.generate(() -> Calls.text(random, random.nextInt(5) == 0 ? PIECES : pieces, 20))
                .map(text -> random.nextInt(8) == 0 ? Calls.damage(random, text) : Bytes.utf8(text))
                .limit(40)
                .toList();
    }

    private static List<String> words(String text) {
        return WORD.matcher(text)
                .results()
                .map(word -> word.group()
                        .codePoints()
                        .map(c -> Character.toLowerCase(Character.toUpperCase(c)))
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining()))
                .toList();
    }

    private static boolean matches(MatchKind kind, List<String> text, List<String> query) {
        int last = query.size() - 1;
        return last >= 0
                && switch (kind) {
                    case ANY -> !Collections.disjoint(text, query);
                    case ALL -> text.containsAll(query);
                    case PHRASE -> Collections.indexOfSubList(text, query) >= 0;
                    case PHRASE_PREFIX ->
                        IntStream.range(last, text.size())
                                .anyMatch(i -> text.get(i).startsWith(query.get(last))
                                        && text.subList(i - last, i).equals(query.subList(0, last)));
                };
    }
}
