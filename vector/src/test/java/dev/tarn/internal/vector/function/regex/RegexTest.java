package dev.tarn.internal.vector.function.regex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.simd.Loops;
import dev.tarn.internal.vector.function.regex.LazyDfa.Outcome;
import dev.tarn.internal.vector.function.text.Calls;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the functions of regular expressions with RE2/J. {@code -Dtarn.patterns} and {@code -Dtarn.seed} search further. */
class RegexTest {
    private static final List<String> PIECES = List.of(
            ("a~a~b~b~ab~abc~c~A~B~k~K~\u212A~s~ſ~0~17~ ~\n~" + "_~.~\\~é~É~ß~σ~ς~Σ~я~Я~首~页~首页~😀~𐐀~𐐨~\uFFFD~\0")
                    .split("~"));
    private static final List<String> ATOMS =
            List.of((".~.~[ab]~[^a]~[^ab\\n]~[a-c]~[k-s]~\\d~\\D~\\w~\\W~\\s~\\S~\\pL~\\PL~\\p{Han}~\\p{Greek}~\\p{Lu}~"
                            + "[[:upper:]]~[é-я]~[^首]~[😀-🙏]~\\x{9996}~\\x41~\\101~\\n~\\Qa.\\E~[^\\x00-\\x{10FFFF}]~(?:)~()")
                    .split("~"));
    private static final List<String> ASSERTIONS = List.of("^", "$", "\\b", "\\B", "\\A", "\\z", "(?m:^)", "(?m:$)");
    private static final List<String> REPEATS =
            List.of("*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,3}?", "{2,}");
    private static final List<String> GROUPS = List.of("(", "(", "(", "(?:", "(?i:", "(?s:", "(?U:");
    private static final String EXPLODING = "([ab]*)a([ab]{14})c";

    @Test
    void generatedPatternsMatchAsInRe2() {
        compareGenerated(1, 150, true);
    }

    @Test
    void theyMatchAlikeWithoutTheDfa() {
        compareGenerated(1, 25, false);
    }

    @Test
    @Tag("slow")
    void manyMoreGeneratedPatternsMatchAsInRe2() {
        compareGenerated(Long.getLong("tarn.seed", 2), Integer.getInteger("tarn.patterns", 2_000), true);
    }

    @Test
    void patternsWhoseDfaExplodesMatchAsInRe2() {
        Random random = new Random(3);
        List<Bytes> texts = Stream.generate(() -> Bytes.utf8(Calls.text(random, List.of("a", "b"), 400) + "c"))
                .limit(40)
                .toList();
        try (Calls calls = new Calls()) {
            compare(calls, EXPLODING, texts, 2);
        }
    }

    @Test
    void aMatchTooLongToTraceIsStillFound() {
        try (Calls calls = new Calls()) {
            assertThat(calls.call("regexp_extract", 2, List.of("a".repeat(40_000) + "é;", "ab;"), "(.)+;", 1L))
                    .containsExactly(Bytes.utf8("é"), Bytes.utf8("b"));
        }
    }

    @Test
    void theDfaGivesUpOnlyWhereItsStatesExplode() {
        Random random = new Random(4);
        String letters =
                random.ints(50_000, 'a', 'c').mapToObj(Character::toString).collect(Collectors.joining());
        try (MemoryBudget budget = new MemoryBudget(1 << 24);
                Arena arena = budget.newArena()) {
            BytesVector text = new BytesVector(arena);
            text.append(letters.repeat(4) + "aabc");
            int[] slots = new int[6];

            LazyDfa exploding = new LazyDfa(program(EXPLODING), Goal.GROUPS);
            assertThat(exploding.search(text.data(), 0, text.length(0), 0, slots))
                    .isEqualTo(Outcome.GAVE_UP);
            assertThat(exploding.isThrashing()).isTrue();

            // Many more attempts fail than the trace could hold.
            LazyDfa small = new LazyDfa(program("(a)(bc)"), Goal.GROUPS);
            assertThat(small.search(text.data(), 0, text.length(0), 0, slots)).isEqualTo(Outcome.MATCH);
            assertThat(slots).containsExactly(200_001, 200_004, 200_001, 200_002, 200_002, 200_004);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "(refused|Timeout).*host-1[0-9]+; refused Timeout; host-1",
                "id=(\\d+); id=; id=",
                "\\w+@example; ''; @example",
                "(?i)Timeout; timeout; timeout",
                "\\d+(失败)?; ''; ''",
                "\\d+(成功|失败); ''; 成功 失败",
                "abc|\\d; ''; ''"
            })
    void literalsAreThoseThatEveryMatchHolds(String pattern, String leading, String required) {
        assertThat(texts(Literals.leading(program(pattern)))).isEqualTo(leading);
        assertThat(texts(Literals.required(program(pattern)))).isEqualTo(required);
    }

    private static String texts(Literals literals) {
        return literals.choices().stream().map(Literals.Literal::text).collect(Collectors.joining(" "));
    }

    private static Program program(String pattern) {
        return requireNonNull(Re2Programs.of(Pattern.compile(pattern)));
    }

    private static void compareGenerated(long seed, int patterns, boolean dfa) {
        Random random = new Random(seed);
        try (Calls calls =
                new Calls(new Environment(ZoneOffset.UTC, Instant.EPOCH, Loops.get(true), false, dfa, true, true))) {
            for (int i = 0; i < patterns; i++) {
                // A few pieces for both the pattern and its texts make matches likely.
                List<String> pieces = Stream.generate(() -> pick(random, PIECES))
                        .limit(2 + random.nextInt(5))
                        .toList();
                String pattern = (random.nextInt(5) == 0 ? "(?i)" : "") + sequence(random, pieces, 3);
                List<Bytes> texts = Stream.generate(
                                () -> Calls.text(random, random.nextInt(4) == 0 ? PIECES : pieces, 24))
                        .map(text -> random.nextInt(10) == 0 ? Calls.damage(random, text) : Bytes.utf8(text))
                        .limit(40)
                        .toList();
                compare(
                        calls,
                        pattern,
                        texts,
                        random.nextInt(Pattern.compile(pattern).groupCount() + 1));
            }
        }
    }

    private static String sequence(Random random, List<String> pieces, int depth) {
        StringBuilder pattern = new StringBuilder();
        for (int i = random.nextInt(4); i >= 0; i--) {
            String item = switch (random.nextInt(depth > 0 ? 10 : 7)) {
                case 0, 1, 2, 3 -> Pattern.quote(pick(random, pieces));
                case 4, 5 -> pick(random, ATOMS);
                case 6 -> pick(random, ASSERTIONS);
                case 7 -> pick(random, GROUPS) + sequence(random, pieces, depth - 1) + ")";
                default ->
                    pick(random, GROUPS) + sequence(random, pieces, depth - 1) + "|"
                            + (random.nextInt(6) == 0 ? "" : sequence(random, pieces, depth - 1)) + ")";
            };
            pattern.append(item).append(random.nextInt(5) < 2 ? pick(random, REPEATS) : "");
        }
        return pattern.toString();
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void compare(Calls calls, String source, List<Bytes> texts, int group) {
        Pattern pattern = Pattern.compile(source);
        List<Re2Oracle> oracles = texts.stream()
                .map(text -> new Re2Oracle(pattern, new String(text.array(), UTF_8)))
                .toList();
        int groups = Math.min(10, pattern.groupCount() + 1);
        String rewrite =
                IntStream.range(0, groups).mapToObj(i -> "<\\" + i + ">").collect(Collectors.joining());
        record Case(String function, Function<Re2Oracle, Object> expected, List<Object> others) {}
        for (Case each : List.of(
                new Case("regexp_matches", Re2Oracle::isFound, List.of()),
                new Case("regexp_full_match", Re2Oracle::matchesWhole, List.of()),
                new Case("regexp_extract", oracle -> oracle.extract(group), List.of((long) group)),
                new Case("regexp_extract_all", oracle -> oracle.extractAll(group), List.of((long) group)),
                new Case("regexp_split_to_array", Re2Oracle::split, List.of()),
                new Case("regexp_replace", oracle -> oracle.replace(groups, false), List.of(rewrite)),
                new Case("regexp_replace", oracle -> oracle.replace(groups, true), List.of(rewrite, "g")))) {
            Object[] arguments = Stream.concat(Stream.of(texts, source), each.others().stream())
                    .toArray();
            List<?> results = calls.call(each.function(), texts.size(), arguments);
            for (int row = 0; row < texts.size(); row++) {
                assertThat(results.get(row))
                        .as("%s of %s in %s", each.function(), source, texts.get(row))
                        .isEqualTo(Calls.physical(each.expected().apply(oracles.get(row))));
            }
        }
    }
}
