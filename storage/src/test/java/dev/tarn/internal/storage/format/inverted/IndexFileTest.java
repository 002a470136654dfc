package dev.tarn.internal.storage.format.inverted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.ExprCondition;
import dev.tarn.internal.vector.function.text.MatchKind;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.TermQuery.Term;
import dev.tarn.internal.vector.testing.Batches;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** Builds index files, and compares the rows that they give with those that pass a condition. */
class IndexFileTest {
    private static final Type TEXT = Type.Scalar.VARCHAR;
    private static final Expr COLUMN = new Expr.ColumnRef(0, TEXT);
    private static final Environment ENVIRONMENT = new Environment(ZoneOffset.UTC, Instant.EPOCH);
    private static final long ROOMY = 64 << 20;
    private static final List<String> PIECES = List.of(
            ("a~A~b~ab~k~\u212A~İ~ı~7~é~É~\u0301~ι~Ι~\u0345~ς~支~付~，~𐐀~😀~\uFFFD~%~_~!~ ~ ~ ~ ~-~" + "x".repeat(63))
                    .split("~"));

    private final BlockCache cache = new BlockCache(ROOMY, Runnable::run);
    private final ScanRequest request = new ScanRequest(List.of(), List.of(), null, Shortcut.all(), new ScanMetrics());

    @TempDir
    Path scratch;

    @AfterEach
    void close() {
        cache.close();
    }

    @Test
    void anIndexKeepsEveryRowThatPassesAndNoOtherIfItSettlesTheCondition() {
        Random random = new Random(Long.getLong("tarn.seed", 1));
        int settled = 0;
        int narrowed = 0;
        for (int round = 0; round < Integer.getInteger("tarn.rounds", 30); round++) {
            List<String> pieces = new ArrayList<>(List.of(" "));
            random.ints(2 + random.nextInt(6), 0, PIECES.size()).forEach(i -> pieces.add(PIECES.get(i)));
            List<@Nullable Bytes> texts =
                    Stream.generate(() -> stored(random, pieces)).limit(300).toList();
            IndexFile index = open(build(texts, ROOMY), texts.size());
            try (MemoryBudget budget = new MemoryBudget(ROOMY);
                    Arena arena = budget.newArena()) {
                Batch batch = batchOf(texts, arena);
                for (int i = 0; i < 150; i++) {
                    Expr expr = condition(random, pieces, 2);
                    Condition condition = ExprCondition.of(expr, ENVIRONMENT);
                    int[] positions = new int[Batch.MAX_ROWS];
                    RoaringBitmap passing = new RoaringBitmap();
                    passing.addN(positions, 0, condition.newFilter(arena).select(batch, positions));
                    Selection selection = select(index, texts.size(), condition);
                    if (selection.settles(condition)) {
                        assertThat(selection.rows()).as("%s", expr).isEqualTo(passing);
                        settled++;
                    } else if (selection.rows() != null) {
                        assertThat(RoaringBitmap.andNot(passing, selection.rows()).stream()
                                        .mapToObj(texts::get))
                                .as("rows lost by %s", expr)
                                .isEmpty();
                        narrowed += passing.isEmpty() ? 0 : 1;
                    }
                }
            }
        }
        assertThat(settled).isGreaterThan(300);
        assertThat(narrowed).isGreaterThan(100);
    }

    /** Only in capitals is the combining iota a letter. */
    @Test
    void aWordThatUpperCaseMakesIsNotLookedUp() {
        Condition condition =
                ExprCondition.of(call("ilike", new Expr.Call("upper", List.of(COLUMN), TEXT), "aι"), ENVIRONMENT);
        assertThat(select(open(build(List.of(Bytes.utf8("a\u0345")), ROOMY), 1), 1, condition)
                        .rows())
                .isNull();
    }

    /** The rows span three windows. With little memory they make many chunks, whose pieces are sorted on disk. */
    @ParameterizedTest
    @ValueSource(longs = {ROOMY, 6 << 20})
    void postingsOfEveryDensityComeBack(long memory) {
        Random random = new Random(2);
        int rows = 2 * IndexFormat.WINDOW_ROWS + 1000;
        Map<String, RoaringBitmap> expected = new HashMap<>();
        List<@Nullable Bytes> texts = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            List<String> words = List.of(
                    "all",
                    "skewed" + Integer.numberOfTrailingZeros(random.nextInt()),
                    "run" + row / 700 % 40,
                    "all",
                    "rare%05dofthemall".formatted(random.nextInt(100_000)));
            for (String word : words) {
                expected.computeIfAbsent(word, key -> new RoaringBitmap()).add(row);
            }
            texts.add(Bytes.utf8(String.join(" ", words)));
        }
        IndexFile index = open(build(texts, memory), rows);
        assertThat(Files.exists(scratch.resolve("spill"))).as("spilled").isEqualTo(memory < ROOMY);
        expected.forEach((word, having) -> {
            if (!word.startsWith("rare") || having.first() % 40 == 0) {
                assertThat(rowsOf(index, word, false)).as(word).isEqualTo(having);
                assertThat(rowsOf(index, word + "z", false).isEmpty()).isTrue();
            }
        });
        for (String prefix : List.of("a", "b", "run1", "rare1", "rare424", "rare9999", "s", "z")) {
            RoaringBitmap having = new RoaringBitmap();
            expected.keySet().stream()
                    .filter(word -> word.startsWith(prefix))
                    .forEach(word -> having.or(expected.get(word)));
            assertThat(rowsOf(index, prefix, true)).as(prefix).isEqualTo(having);
        }
    }

    @Test
    void aFileWithoutWordsHasAnIndexToo() {
        assertThat(rowsOf(open(build(List.of(), ROOMY), 0), "a", true).isEmpty())
                .isTrue();
        assertThat(rowsOf(open(build(List.of(Bytes.utf8("--")), ROOMY), 1), "a", false)
                        .isEmpty())
                .isTrue();
    }

    /** The search reads every section, so none of the damage can go unnoticed. */
    @Test
    void aFileThatIsChangedOrCutAtAnyByteIsRefused() {
        List<@Nullable Bytes> texts = IntStream.range(0, 200)
                .mapToObj(row -> Bytes.utf8("wé w%d wide%d".formatted(row % 30, row % 2)))
                .toList();
        byte[] sound = build(texts, ROOMY);
        assertThat(rowsOf(open(sound, 200), "w", true).getCardinality()).isEqualTo(200);
        for (int at = 0; at < sound.length; at++) {
            byte[] changed = sound.clone();
            changed[at] ^= (byte) (1 << at % Byte.SIZE);
            for (byte[] file :
                    List.of(changed, Arrays.copyOf(sound, at), Arrays.copyOfRange(sound, at + 1, sound.length))) {
                assertThatThrownBy(() -> rowsOf(open(file, 200), "w", true), "byte %d", at)
                        .isInstanceOf(CompletionException.class);
            }
        }
        assertThatThrownBy(() -> open(sound, 201)).hasMessageContaining("the index of another file");
    }

    @Test
    void aFileWhoseJdkReadACharacterOtherwiseIsRefused() {
        byte[] file = build(List.of(Bytes.utf8("a\u00D7b")), ROOMY);
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        int trailer = file.length - IndexFormat.TRAILER_BYTES;
        int footer = trailer - bytes.getInt(trailer + Integer.BYTES);
        // The code point as a varint, and then its reading.
        file[new String(file, StandardCharsets.ISO_8859_1).indexOf("\u00D7\1\0", footer) + 2] = 1;
        CRC32C checksum = new CRC32C();
        checksum.update(file, footer, trailer - footer);
        bytes.putInt(trailer, (int) checksum.getValue());
        assertThatThrownBy(() -> open(file, 1)).hasMessageContaining("another version of Unicode");
    }

    private static @Nullable Bytes stored(Random random, List<String> pieces) {
        byte[] bytes = text(random, pieces, 7).getBytes(StandardCharsets.UTF_8);
        if (bytes.length > 0 && random.nextInt(10) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) (0x80 | random.nextInt());
        }
        return random.nextInt(12) == 0 ? null : new Bytes(bytes);
    }

    private static String text(Random random, List<String> pieces, int most) {
        return random.ints(random.nextInt(most + 1), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }

    private static Expr condition(Random random, List<String> pieces, int depth) {
        Supplier<Expr> part = () -> condition(random, pieces, depth - 1);
        Supplier<String> words = () -> text(random, pieces, 3);
        Supplier<String> pattern = () -> Stream.generate(() -> words.get() + pick(random, "", "%", "%", "_"))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining());
        Expr text =
                random.nextBoolean() ? COLUMN : new Expr.Call(pick(random, "lower", "upper"), List.of(COLUMN), TEXT);
        return switch (random.nextInt(depth == 0 ? 8 : 13)) {
            case 0, 1, 2 -> call(pick(random, MatchKind.values()).function(), text, words.get());
            case 3 -> call(pick(random, "like", "ilike"), text, pattern.get());
            case 4 ->
                call(pick(random, "like", "ilike"), text, pattern.get() + "--", pick(random, "!", "a", "A", " ", "%"));
            case 5 -> call(pick(random, "contains", "starts_with", "ends_with"), text, words.get());
            case 6 -> new Expr.Compare(pick(random, Comparison.values()), text, literal(words.get()));
            case 7 ->
                new Expr.In(text, List.of(literal(words.get()), literal(random.nextInt(4) == 0 ? null : words.get())));
            case 8, 9 -> new Expr.Not(part.get());
            case 10 -> new Expr.And(List.of(part.get(), part.get()));
            case 11 -> new Expr.Or(List.of(part.get(), part.get()));
            default ->
                new Expr.Compare(
                        pick(
                                random,
                                Comparison.EQUAL,
                                Comparison.NOT_EQUAL,
                                Comparison.DISTINCT,
                                Comparison.NOT_DISTINCT),
                        part.get(),
                        pick(random, Expr.Literal.TRUE, Expr.Literal.FALSE));
        };
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Expr call(String function, Expr text, String... constants) {
        return new Expr.Call(
                function,
                Stream.concat(Stream.of(text), Stream.of(constants).map(IndexFileTest::literal))
                        .toList(),
                Type.Scalar.BOOLEAN);
    }

    private static Expr literal(@Nullable String text) {
        return new Expr.Literal(text == null ? null : Bytes.utf8(text), TEXT);
    }

    private static Batch batchOf(List<@Nullable Bytes> texts, Arena arena) {
        return Batches.of(
                List.of(TEXT), texts.stream().map(Collections::singletonList).toList(), arena);
    }

    private byte[] build(List<@Nullable Bytes> texts, long memory) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (MemoryBudget budget = new MemoryBudget(memory, spare -> {}, scratch.resolve("spill"));
                Arena arena = budget.newArena()) {
            Batches.drain(
                    IndexBuilder.start(new IndexSubject("t", texts.size()), owner -> reader(texts, owner), out, arena));
        }
        return out.toByteArray();
    }

    private static BatchReader reader(List<@Nullable Bytes> texts, Arena arena) {
        Iterator<@Nullable Bytes> rest = texts.iterator();
        BytesVector values = new BytesVector(arena);
        return () -> {
            values.clear();
            while (rest.hasNext() && values.size() < 1000) {
                values.appendValue(rest.next());
            }
            return values.size() == 0 ? Poll.Done.DONE : new Poll.Ready(Batch.flat(List.of(values), values.size()));
        };
    }

    private IndexFile open(byte[] file, int rows) {
        return IndexFile.open(cache, new InMemory(file), new IndexSubject("t", rows), request)
                .join();
    }

    private Selection select(IndexFile index, int rows, Condition condition) {
        return new IndexSearch(Map.of(0, index), rows, request)
                .select(Map.of(condition, condition.terms()))
                .join();
    }

    private RoaringBitmap rowsOf(IndexFile index, String word, boolean prefix) {
        List<Term> terms = List.of(new Term(0, Bytes.utf8(word), prefix));
        return index.rowsOf(terms, index.lookUp(terms, request).join(), request)
                .join()
                .get(terms.get(0));
    }

    /** An array is equal only to itself, so the cache tells any two apart. */
    private record InMemory(byte[] identity) implements ByteSource {
        @Override
        public String name() {
            return "index";
        }

        @Override
        public long size() {
            return identity.length;
        }

        @Override
        public void read(long position, byte[] into, int at, int length) {
            System.arraycopy(identity, (int) position, into, at, length);
        }
    }
}
