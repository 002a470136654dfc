package dev.tarn.internal.vector.data.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.testing.RandomJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Damaged documents are refused with a reason exactly where Jackson refuses them, and the others are written back as Jackson writes them.
 *
 * <p>The usual build tries a fixed set, in about a second. To go on from there:
 *
 * <pre>
 * mvn test -Dquick -pl vector -Dtest=JsonFuzzTest -Dtarn.fuzz.seconds=1200
 * </pre>
 */
class JsonFuzzTest {
    private static final int USUAL_SEEDS = 600;
    private static final int MUTANTS = 12;
    private static final Duration SEARCH = Duration.ofSeconds(Long.getLong("tarn.fuzz.seconds", 0));
    private static final JsonFactory JACKSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    private static final List<String> SPLINTERS = List.of(
            "\"",
            "\\",
            ",",
            ":",
            "[",
            "]",
            "{",
            "}",
            " ",
            "\n",
            "\0",
            "-",
            "+",
            "0",
            "7",
            ".",
            "e",
            "E-",
            "\\u",
            "\\ud800",
            "\\udc00",
            "null",
            "true",
            "NaN",
            "Infinity",
            "INF",
            "-INF",
            "\ufeff",
            "/*",
            "'",
            "[]",
            ",1");

    /** Jackson looks at only the low byte of a character where it expects a hexadecimal digit. */
    private static final Pattern WIDE_DIGIT = Pattern.compile("\\\\u\\p{XDigit}{0,3}[^\\x00-\\xff]");

    private final MemoryBudget budget = new MemoryBudget(64 << 20);
    private final Arena arena = budget.newArena();
    private final JsonDocument json = new JsonDocument(arena);
    private final JsonWriter writer = new JsonWriter(arena);
    private final BytesVector written = new BytesVector(arena);
    private final Buffer room = arena.newBuffer();
    private long accepted;
    private long refused;
    private long guessed;

    @AfterEach
    void close() {
        arena.close();
        budget.close();
    }

    @Test
    void mutantsAreReadAsJacksonReadsThem() {
        long deadline = System.nanoTime() + SEARCH.toNanos();
        for (long seed = 0; seed < USUAL_SEEDS || System.nanoTime() < deadline; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            byte[] document = new RandomJson(random).document().getBytes(UTF_8);
            byte[] mutant = document;
            try (Arena scratch = arena.newChild()) {
                JsonDocument guessing = new JsonDocument(scratch, true);
                for (int i = 0; i <= MUTANTS; i++) {
                    // The original keeps its shape the guess.
                    checkGuess(guessing, document);
                    checkGuess(guessing, mutant);
                    check(mutant);
                    mutant = mutate(random.nextInt(3) == 0 ? mutant : document, random);
                }
            }
        }
        if (!SEARCH.isZero()) {
            System.out.printf("%d documents were accepted, and %d refused.%n", accepted, refused);
        }
        assertThat(accepted).isGreaterThan(2 * USUAL_SEEDS);
        assertThat(guessed).isGreaterThan(USUAL_SEEDS);
        assertThat(refused).isGreaterThan(2 * USUAL_SEEDS);
    }

    @Test
    void limitsAreJacksons() {
        for (int over = 0; over <= 1; over++) {
            check("[".repeat(1000 + over) + "]".repeat(1000 + over));
            check("[-" + "1".repeat(1000 + over) + "]");
            check("[1." + "1".repeat(997 + over) + "e-10]");
            check("{\"" + "中".repeat(50_000 + over) + "\":1}");
            check("{\"" + "😀\\n\\u00e9".repeat(12_500) + "x".repeat(over) + "\":1}");
        }
        assertThat(List.of(accepted, refused)).containsExactly(5L, 5L);
    }

    private static byte[] mutate(byte[] text, Random random) {
        int from = random.nextInt(text.length + 1);
        int left = text.length - from;
        ByteArrayOutputStream mutant = new ByteArrayOutputStream();
        mutant.write(text, 0, from);
        switch (random.nextInt(5)) {
            case 0 -> mutant.write(random.nextInt(256));
            case 1 -> mutant.write(text, from / 2, random.nextInt(Math.min(20, left) + 1));
            case 2, 3 ->
                mutant.writeBytes(
                        SPLINTERS.get(random.nextInt(SPLINTERS.size())).getBytes(UTF_8));
            default -> {}
        }
        int dropped = random.nextInt(10) == 0 ? left : Math.min(left, random.nextInt(3));
        mutant.write(text, from + dropped, left - dropped);
        return mutant.toByteArray();
    }

    /** The text is followed by more JSON, as in a vector, and must give the tokens that walking it gives. */
    private void checkGuess(JsonDocument guessing, byte[] bytes) {
        byte[] following = "1\"]}]}]}]}".getBytes(UTF_8);
        room.ensure((long) bytes.length + following.length);
        room.write(0, bytes, 0, bytes.length);
        room.write(bytes.length, following, 0, following.length);
        int root = json.parse(room, 0, bytes.length);
        assertThat(guessing.parse(room, 0, bytes.length)).isEqualTo(root);
        if (root != JsonDocument.NONE && guessing.shape(root) != 0) {
            guessed++;
            assertThat(tokens(guessing, root)).isEqualTo(tokens(json, root));
        }
    }

    private static List<List<?>> tokens(JsonDocument json, int root) {
        return IntStream.rangeClosed(root, json.last(root))
                .<List<?>>mapToObj(token -> List.of(
                        json.kind(token),
                        json.start(token),
                        json.length(token),
                        json.isEscaped(token),
                        json.last(token)))
                .toList();
    }

    private void check(String text) {
        check(text.getBytes(UTF_8));
    }

    private void check(byte[] bytes) {
        // The view ends with the document, so that reading any further fails.
        room.ensure(bytes.length + 1L);
        room.write(1, bytes, 0, bytes.length);
        int root = json.parse(room.slice(0, bytes.length + 1L), 1, bytes.length);
        String ours = null;
        if (root == JsonDocument.NONE) {
            assertThat(json.problem()).matches(".+ at byte \\d+");
            refused++;
        } else {
            written.clear();
            writer.append(json, root, written);
            ours = written.getString(0);
            accepted++;
        }
        String text = new String(bytes, UTF_8);
        if (ours != null || !WIDE_DIGIT.matcher(text).find()) {
            assertThat(ours)
                    .as(() -> text + " = " + HexFormat.of().formatHex(bytes))
                    .isEqualTo(byJackson(text));
        }
    }

    private static @Nullable String byJackson(String text) {
        StringWriter compact = new StringWriter();
        try (JsonParser parser = JACKSON.createParser(text);
                JsonGenerator generator = JACKSON.createGenerator(compact)) {
            do {
                if (parser.nextToken() == null) {
                    return null;
                } else if (parser.currentToken().isNumeric()) {
                    generator.writeNumber(parser.getText());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            } while (!parser.getParsingContext().inRoot());
            generator.flush();
            return parser.nextToken() == null ? new String(compact.toString().getBytes(UTF_8), UTF_8) : null;
        } catch (IOException e) {
            return null;
        }
    }
}
