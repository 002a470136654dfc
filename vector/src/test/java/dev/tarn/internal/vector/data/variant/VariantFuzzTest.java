package dev.tarn.internal.vector.data.variant;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARIANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.cast.Conversions;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import dev.tarn.internal.vector.expression.cast.VariantPrinter;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.scalar.Functions;
import dev.tarn.internal.vector.testing.RandomJson;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whatever bytes a VARIANT has, reading it gives a value or a clear error. The usual build tries a fixed number of mutations. To
 * search for longer:
 *
 * <pre>
 * mvn test -Dquick -pl vector -Dtest=VariantFuzzTest -Dtarn.fuzz.seconds=1200
 * </pre>
 */
class VariantFuzzTest {
    private static final long SEED = Long.getLong("tarn.seed", 1);
    private static final Duration SEARCH = Duration.ofSeconds(Long.getLong("tarn.fuzz.seconds", 0));
    private static final int ROUNDS = 150;
    private static final int MUTATIONS = 8;
    private static final String NO_KEYS = "010000";
    private static final Set<ErrorKind> CLEAR =
            EnumSet.of(ErrorKind.INVALID_DATA, ErrorKind.UNSUPPORTED, ErrorKind.LIMIT_EXCEEDED, ErrorKind.OUT_OF_RANGE);

    private final MemoryBudget budget = new MemoryBudget(256 << 20);
    private final Arena arena = budget.newArena();
    private final Random random = new Random(SEED);

    /** A kernel, with the arguments that follow the VARIANT. */
    private record Use(Kernel kernel, List<Column> others, Vector out) {
        void apply(BytesVector variant) {
            List<Column> arguments = new ArrayList<>(others);
            arguments.add(0, Column.flat(variant));
            out.clear();
            kernel.apply(arguments, 1, out);
        }
    }

    @AfterEach
    void close() {
        arena.close();
        budget.close();
    }

    /** The bytes are written out from the specification. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            00                                   | null
            04                                   | true
            08                                   | false
            0c80                                 | -128
            100080                               | -32768
            14ffffff7f                           | 2147483647
            180000000000000080                   | -9223372036854775808
            1c000000000000f83f                   | 1.5
            200239300000                         | 123.45
            2412ffffffffffffffff                 | -0.000000000000000001
            280100000000000000000100000000000000 | 1844674407370955161.6
            2c01000000                           | "1970-01-02"
            300100000000000000                   | "1970-01-01 00:00:00.000001+00"
            340100000000000000                   | "1970-01-01 00:00:00.000001"
            380000c03f                           | 1.5
            3c0200000041ff                       | "A\\\\xFF"
            09c3a9                               | "é"
            440100000000000000                   | "00:00:00.000001"
            480100000000000000                   | "1970-01-01 00:00:00.000000001+00"
            4c0100000000000000                   | "1970-01-01 00:00:00.000000001"
            5000112233445566778899aabbccddeeff   | "00112233-4455-6677-8899-aabbccddeeff"
            03020001020400                       | [true,null]
            """)
    void everyPrimitiveIsReadAndWrittenAgain(String value, String json) {
        Bytes variant = hex(NO_KEYS + value);
        assertThat(VariantPrinter.format(variant, ZoneOffset.UTC)).isEqualTo(json);
        assertThat(copy(variant)).isEqualTo(variant);
    }

    @Test
    void anotherWritersChoicesAreRead() {
        // Keys b and a, unsorted. A large object with wide ids and offsets, whose values are in reverse, one a long
        // string.
        Bytes variant = hex("01020001026261" + "5602000000" + "01000000" + "060000000700" + "400100000078" + "04");
        assertThat(VariantPrinter.format(variant, ZoneOffset.UTC)).isEqualTo("{\"a\":true,\"b\":\"x\"}");
        assertThat(copy(variant)).isEqualTo(parse("{\"b\": \"x\", \"a\": true}"));
    }

    @Test
    void keysInTheOrderOfUtf16AreFound() {
        // U+1F600 stands before U+FFFD.
        VariantReader reader = new VariantReader();
        int root = reader.read(hex("0102000407f09f9880efbfbd" + "02020001000102" + "0408"));
        assertThat(reader.getLong(reader.field(root, Bytes.utf8("😀").array()))).isOne();
        assertThat(reader.getLong(reader.field(root, Bytes.utf8("\uFFFD").array())))
                .isZero();
    }

    @Test
    void sharedBytesAndEndlessDepthAreRefused() {
        String doubling = "00";
        for (int level = 0; level < 45; level++) {
            doubling = "03020000%02x".formatted(doubling.length() / 2) + doubling;
        }
        Bytes shared = hex(NO_KEYS + doubling);
        assertThatThrownBy(() -> copy(shared)).hasMessageContaining("values overlap");
        assertThatThrownBy(() -> VariantPrinter.format(shared, ZoneOffset.UTC)).hasMessageContaining("values overlap");
        StringBuilder nested = new StringBuilder(NO_KEYS);
        for (int inside = VariantEncoding.MAX_DEPTH; inside >= 0; inside--) {
            nested.append("07010000%02x%02x".formatted((6 * inside + 1) & 0xFF, (6 * inside + 1) >> 8));
        }
        Bytes deep = hex(nested + "00");
        assertThatThrownBy(() -> copy(deep)).hasMessageContaining("deeper than the limit of 1000");
        assertThatThrownBy(() -> VariantPrinter.format(deep, ZoneOffset.UTC)).hasMessageContaining("deeper than");
    }

    @Test
    void mutationsGiveOnlyClearErrors() {
        List<Use> uses = uses();
        RandomJson json = new RandomJson(random);
        BytesVector variant = new BytesVector(arena);
        long end = System.nanoTime() + SEARCH.toNanos();
        long[] outcomes = new long[2];
        for (long round = 0; round < ROUNDS || System.nanoTime() < end; round++) {
            byte[] intact = (round % 3 == 0 ? ofEveryKind() : parse(json.document())).array();
            for (int i = 0; i <= MUTATIONS; i++) {
                byte[] bytes = i == 0 ? intact : mutate(intact);
                variant.clear();
                variant.append(bytes, 0, bytes.length);
                for (Use use : uses) {
                    outcomes[isRefused(use, variant, i > 0) ? 1 : 0]++;
                }
            }
        }
        if (!SEARCH.isZero()) {
            long values = (outcomes[0] + outcomes[1]) / uses.size();
            System.out.printf("%d values were read in %d ways each: %d refusals.%n", values, uses.size(), outcomes[1]);
        }
        assertThat(outcomes[0]).as("read").isGreaterThan(ROUNDS * uses.size());
        assertThat(outcomes[1]).as("refused").isGreaterThan(ROUNDS);
    }

    private static boolean isRefused(Use use, BytesVector variant, boolean mutated) {
        try {
            use.apply(variant);
            return false;
        } catch (RuntimeException e) {
            if (mutated && e instanceof TarnException clear && CLEAR.contains(clear.kind())) {
                return true;
            }
            throw new AssertionError(HexFormat.of().formatHex(variant.get(0)), e);
        }
    }

    private List<Use> uses() {
        List<Use> uses = new ArrayList<>();
        for (String function : List.of("variant_normalize", "variant_sort_key", "to_json", "json_keys")) {
            uses.add(call(function));
        }
        uses.add(call("json_extract", "$.*[*]"));
        uses.add(call("json_extract_string", "$.a[-1]"));
        uses.add(call("json_type", "$.**"));
        uses.add(call("get_json_int", "$[*]"));
        uses.add(call("subscript", "订单 号"));
        Type row = new Type.RowOf(List.of(new Field("A", VARCHAR), new Field("b", new Type.ArrayOf(BIGINT))));
        List<Type> targets = new ArrayList<>(List.of(row, new Type.MapOf(VARCHAR, VARIANT)));
        List.of(Type.Scalar.DOUBLE, Type.Scalar.DATE, new Type.Decimal(38, 9), Type.Timestamp.ZONED_NANOS)
                .forEach(element -> targets.add(new Type.ArrayOf(element)));
        for (Type type : targets) {
            Kernel cast = new VariantAccess(VariantPath.ROOT, type, true).kernel(ZoneOffset.ofHours(8));
            uses.add(new Use(cast, List.of(), Vector.create(type, arena)));
        }
        return uses;
    }

    private Use call(String function, String... texts) {
        List<Type> types = new ArrayList<>(List.of(VARIANT));
        List<Object> constants = new ArrayList<>(Arrays.asList((Object) null));
        List<Column> others = new ArrayList<>();
        for (String text : texts) {
            BytesVector constant = new BytesVector(arena);
            constant.append(text);
            types.add(VARCHAR);
            constants.add(Bytes.utf8(text));
            others.add(Column.constant(constant));
        }
        var match = Functions.library().get(function).match(new Arguments(types, constants));
        Type result = match.signature().result();
        KernelFactory.Site site =
                new KernelFactory.Site(types, result, new Environment(ZoneOffset.UTC, Instant.EPOCH), arena);
        return new Use(match.implementation().create(site), others, Vector.create(result, arena));
    }

    private Bytes ofEveryKind() {
        VariantBuilder builder = new VariantBuilder();
        builder.beginArray();
        for (int i = random.nextInt(20) == 0 ? 300 : 6; i > 0; i--) {
            VariantKind kind = VariantKind.values()[random.nextInt(VariantKind.OBJECT.ordinal())];
            long bits = random.nextLong() >> random.nextInt(Long.SIZE);
            switch (kind) {
                case NULL -> builder.addNull();
                case BOOLEAN -> builder.addBoolean(bits > 0);
                case INTEGER -> builder.addLong(bits);
                case DECIMAL -> builder.addDecimal(bits >> 8, bits, random.nextInt(39));
                case FLOAT -> builder.addFloat(Float.intBitsToFloat((int) bits));
                case DOUBLE -> builder.addDouble(Double.longBitsToDouble(bits));
                case TIME -> builder.addTime(kind, Math.floorMod(bits, TimeUnit.DAYS.toMicros(1)));
                case STRING, BINARY, UUID ->
                    builder.addBytes(kind, new byte[80], 0, kind == VariantKind.UUID ? 16 : i % 80);
                default -> builder.addTime(kind, bits);
            }
        }
        builder.end();
        return builder.build();
    }

    private byte[] mutate(byte[] intact) {
        byte[] bytes = intact.clone();
        for (int changes = 1 + random.nextInt(3); changes > 0 && bytes.length > 0; changes--) {
            int at = random.nextInt(bytes.length);
            int other = random.nextInt(bytes.length);
            switch (random.nextInt(12)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at);
                case 1 -> System.arraycopy(bytes, other, bytes, at, bytes.length - Math.max(at, other));
                case 2 -> Arrays.fill(bytes, at, Math.min(bytes.length, at + 4), (byte) -random.nextInt(2));
                case 3, 4, 5 -> bytes[at] = (byte) random.nextInt();
                case 6, 7 -> bytes[at] = (byte) (bytes[at] + random.nextInt(-2, 3));
                default -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(Byte.SIZE)));
            }
        }
        return bytes;
    }

    private static Bytes parse(String json) {
        return (Bytes) Conversions.convert(Bytes.utf8(json), VARCHAR, VARIANT, ZoneOffset.UTC);
    }

    private static Bytes copy(Bytes variant) {
        VariantReader reader = new VariantReader();
        VariantBuilder builder = new VariantBuilder();
        builder.add(reader, reader.read(variant));
        return builder.build();
    }

    private static Bytes hex(String digits) {
        return new Bytes(HexFormat.of().parseHex(digits));
    }
}
