package dev.tarn.internal.storage.paimon.append;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.TableColumn;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;

/** Rows of every type, in which each column has its own share of NULLs, repeats, runs and extremes. */
public final class RandomRows {
    public static final String COLUMNS =
            "id BIGINT NOT NULL; part INT; flag BOOLEAN; tiny TINYINT; small SMALLINT; num INT NOT NULL; big BIGINT; f FLOAT; d DOUBLE; "
                    + "d9 DECIMAL(9, 2); d18 DECIMAL(18, 4); d19 DECIMAL(19, 0); d38 DECIMAL(38, 10); day DATE; clock TIME(3); ms TIMESTAMP(3); us TIMESTAMP(6); "
                    + "ns TIMESTAMP(9); instant TIMESTAMP(3) WITH LOCAL TIME ZONE; text STRING; code CHAR(3); bytes VARBINARY(300)";

    /** Paimon's writer gives nanoseconds before 1970 a form of its own, so its files could not judge ours. */
    private static final List<String> LEAVES = Stream.of(COLUMNS.split("; ", -1))
            .map(column -> column.split(" ", 2)[1])
            .filter(type -> !type.endsWith("NOT NULL") && !type.equals("TIMESTAMP(9)") && !type.equals("CHAR(3)"))
            .toList();

    private static final List<String> TEXTS =
            List.of("", " ", "a", "首页", "😀", "\0", "z".repeat(200), "\uDBFF\uDFFF".repeat(40), "é".repeat(33));
    private static final double[] DOUBLES = {
        0.0,
        -0.0,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.MAX_VALUE,
        -Double.MAX_VALUE,
        Double.MIN_VALUE,
        Double.NaN
    };

    private final Random random;

    private RandomRows(Random random) {
        this.random = random;
    }

    /** Returns some columns to follow {@link #COLUMNS}: arrays, maps and rows of its types, each part of which may be NOT NULL. */
    public static String nestedColumns(int count, Random random) {
        return IntStream.range(0, count)
                .mapToObj(i -> "; nested%d %s".formatted(i, type(1 + random.nextInt(4), random)))
                .collect(Collectors.joining());
    }

    private static String type(int depth, Random random) {
        String type = switch (depth == 0 ? -1 : random.nextInt(3)) {
            case 0 -> "ARRAY<%s>".formatted(type(depth - 1, random));
            case 1 -> "MAP<%s, %s>".formatted(random.nextBoolean() ? "STRING" : "INT", type(depth - 1, random));
            case 2 -> "ROW<a %s, b %s>".formatted(type(random.nextInt(depth), random), type(depth - 1, random));
            default -> LEAVES.get(random.nextInt(LEAVES.size()));
        };
        return random.nextInt(4) == 0 ? type + " NOT NULL" : type;
    }

    public static List<List<Object>> of(List<TableColumn> columns, int count, Random random) {
        List<List<Object>> values = columns.stream()
                .map(column -> new RandomRows(random).column(column, count))
                .toList();
        return IntStream.range(0, count)
                .mapToObj(row -> values.stream().map(column -> column.get(row)).toList())
                .toList();
    }

    private List<Object> column(TableColumn column, int count) {
        if (column.name().equals("id")) {
            return LongStream.range(0, count).<Object>mapToObj(id -> id).toList();
        }
        int[] poolSizes = column.name().equals("part") ? new int[] {1, 2, 3} : new int[] {1, 3, 70, 700, 4 * count};
        boolean extremes = random.nextBoolean();
        DataType type = PaimonTypes.toPaimon(column);
        List<Object> pool = Stream.generate(() -> value(type, extremes))
                .limit(poolSizes[random.nextInt(poolSizes.length)])
                .toList();
        double nulls = column.nullable() ? new double[] {0, 0, 0.01, 0.5, 0.99, 1}[random.nextInt(6)] : 0;
        int longestRun = random.nextInt(3) == 0 ? 100 : 1;
        List<Object> values = new ArrayList<>();
        while (values.size() < count) {
            Object value = random.nextDouble() < nulls ? null : pool.get(random.nextInt(pool.size()));
            values.addAll(Collections.nCopies(1 + random.nextInt(longestRun), value));
        }
        return values;
    }

    private Object value(DataType type, boolean extremes) {
        List<DataType> members = PaimonTypes.members(type);
        if (members.isEmpty()) {
            return scalar(type, extremes && random.nextInt(4) == 0);
        }
        if (type.is(DataTypeRoot.ROW)) {
            return members.stream().map(member -> part(member, extremes)).toList();
        }
        int length = random.nextInt(random.nextInt(100) == 0 ? 30 : 4);
        if (type.is(DataTypeRoot.ARRAY)) {
            return Stream.generate(() -> part(members.get(0), extremes))
                    .limit(length)
                    .toList();
        }
        return Stream.generate(() -> value(members.get(0), extremes))
                .limit(length)
                .distinct()
                .map(key -> Arrays.asList(key, part(members.get(1), extremes)))
                .toList();
    }

    private Object part(DataType type, boolean extremes) {
        return type.isNullable() && random.nextInt(5) == 0 ? null : value(type, extremes);
    }

    private Object scalar(DataType declared, boolean extreme) {
        Type type = PaimonTypes.toTarn(declared, "random");
        if (type instanceof Type.Decimal decimal) {
            BigInteger largest = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
            BigInteger size = extreme ? largest : new BigInteger(random.nextInt(largest.bitLength()), random);
            BigInteger value = random.nextBoolean() ? size : size.negate();
            return decimal.layout() == Layout.LONG ? (Object) value.longValueExact() : value;
        }
        if (type instanceof Type.Timestamp time) {
            return switch (time.precision()) {
                case 3 -> between(-62_135_596_800_000L, 253_402_300_799_999L, extreme) * 1000;
                case 6 -> between(-62_135_596_800_000_000L, 253_402_300_799_999_999L, extreme);
                default -> between(-9_000_000_000_000_000_000L, 9_000_000_000_000_000_000L, extreme);
            };
        }
        double floating = extreme ? DOUBLES[random.nextInt(DOUBLES.length)] : random.nextGaussian() * 1000;
        return switch ((Type.Scalar) type) {
            case BOOLEAN -> between(0, 1, extreme);
            case TINYINT -> between(Byte.MIN_VALUE, Byte.MAX_VALUE, extreme);
            case SMALLINT -> between(Short.MIN_VALUE, Short.MAX_VALUE, extreme);
            case INTEGER -> between(Integer.MIN_VALUE, Integer.MAX_VALUE, extreme);
            case BIGINT -> between(Long.MIN_VALUE, Long.MAX_VALUE, extreme);
            case FLOAT -> (double) (float) floating;
            case DOUBLE -> floating;
            case DATE -> between(-719_162, 2_932_896, extreme);
            case TIME -> between(0, 86_399_999, extreme) * 1_000_000;
            case VARCHAR -> Bytes.utf8(declared.is(DataTypeRoot.CHAR) ? "é" + random.nextInt(100) : text(extreme));
            default -> bytes(extreme);
        };
    }

    private long between(long low, long high, boolean extreme) {
        return extreme || high == 1 ? (random.nextBoolean() ? low : high) : random.nextLong(low, high);
    }

    private String text(boolean extreme) {
        return TEXTS.get(random.nextInt(extreme ? TEXTS.size() : 5))
                + (extreme ? "" : Long.toString(random.nextLong() >>> random.nextInt(64), 36));
    }

    private Bytes bytes(boolean extreme) {
        byte[] bytes = new byte[random.nextInt(extreme ? 300 : 12)];
        random.nextBytes(bytes);
        if (extreme) {
            Arrays.fill(bytes, (byte) -1);
        }
        return new Bytes(bytes);
    }
}
