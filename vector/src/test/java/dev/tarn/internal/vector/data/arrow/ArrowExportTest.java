package dev.tarn.internal.vector.data.arrow;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DATE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.FLOAT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTEGER;
import static dev.tarn.internal.vector.data.type.Type.Scalar.SMALLINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TINYINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARBINARY;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.util.Text;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;
import org.apache.arrow.vector.validate.ValidateVectorDataVisitor;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Arrow's own getters, validator and loader judge the buffers. Its allocator fails a test that leaves any behind. */
class ArrowExportTest {
    private static final Type.RowOf PAIR = Type.RowOf.positional(List.of(INTEGER, VARCHAR));

    private final Random random = new Random(1);
    private final MemoryBudget budget = new MemoryBudget(64 << 20);
    private final Arena arena = budget.newArena();
    private final RootAllocator allocator = new RootAllocator();

    @AfterEach
    void close() {
        arena.close();
        budget.close();
        allocator.close();
    }

    static Stream<Type> types() {
        return Stream.of(
                BOOLEAN,
                TINYINT,
                SMALLINT,
                INTEGER,
                BIGINT,
                FLOAT,
                DOUBLE,
                DATE,
                Type.Timestamp.ZONED,
                new Type.Decimal(18, 2),
                new Type.Decimal(38, 2),
                VARCHAR,
                VARBINARY,
                new Type.ArrayOf(new Type.ArrayOf(BOOLEAN)),
                new Type.MapOf(VARCHAR, new Type.ArrayOf(SMALLINT)),
                Type.RowOf.positional(List.of(DOUBLE, new Type.ArrayOf(PAIR), PAIR)));
    }

    @ParameterizedTest
    @MethodSource("types")
    void givesTheValuesOfEveryFormOfColumn(Type type) {
        // Lists then have more elements than a batch has rows.
        int size = type.layout() == Layout.LIST ? 2500 : 200;
        try (VectorSchemaRoot root = rootOf(type)) {
            for (boolean withNulls : new boolean[] {true, false}) {
                Vector values = Vector.create(type, arena);
                for (int i = 0; i < size; i++) {
                    values.appendValue(value(type, withNulls));
                    if (withNulls && random.nextInt(5) == 0) {
                        values.setNull(i);
                    }
                }
                assertExported(Column.flat(values), size, root);
                assertExported(new Column(values, Column.range(67, 128)), 128, root);
                assertExported(new Column(values, random.ints(130, 0, size).toArray()), 130, root);
                assertExported(Column.constant(values), 3, root);
            }
        }
    }

    @Test
    void givesListsThatAreAllEmptyOrNull() {
        Type type = new Type.MapOf(VARCHAR, new Type.ArrayOf(PAIR));
        Vector values = Vector.create(type, arena);
        values.appendValue(List.of());
        values.appendNull();
        try (VectorSchemaRoot root = rootOf(type)) {
            assertExported(Column.flat(values), 2, root);
        }
    }

    @Test
    void showsNothingOfWhatLayBeneathANull() {
        Vector values = Vector.create(PAIR, arena);
        values.appendValue(List.of(7L, Bytes.utf8("hidden")));
        values.setNull(0);
        try (VectorSchemaRoot root = rootOf(PAIR)) {
            ArrowExport.write(Batch.flat(List.of(values), 1), root);
            List<FieldVector> members = root.getVector(0).getChildrenFromFields();
            assertThat(members).allMatch(member -> member.isNull(0));
            assertThat(((BaseFixedWidthVector) members.get(0)).getDataBuffer().getInt(0))
                    .isZero();
            assertThat(((VarCharVector) members.get(1)).getEndOffset(0)).isZero();
        }
    }

    @Test
    void refusesMoreBytesThanArrowsOffsetsReach() {
        Vector value = Vector.create(VARCHAR, arena);
        value.appendValue(Bytes.utf8("x".repeat(1 << 20)));
        try (VectorSchemaRoot root = rootOf(VARCHAR)) {
            assertThatThrownBy(() -> ArrowExport.write(new Batch(List.of(Column.constant(value)), 2048), root))
                    .isInstanceOf(TarnException.class)
                    .hasMessageContaining("an Arrow vector holds at most");
        }
    }

    private VectorSchemaRoot rootOf(Type type) {
        return VectorSchemaRoot.create(ArrowExport.schema(List.of(new Field("v", type))), allocator);
    }

    private void assertExported(Column column, int rows, VectorSchemaRoot root) {
        List<Object> expected =
                IntStream.range(0, rows).mapToObj(column::getValue).toList();
        ArrowExport.write(new Batch(List.of(column), rows), root);
        root.getVector(0).accept(new ValidateVectorBufferVisitor(), null);
        root.getVector(0).accept(new ValidateVectorDataVisitor(), null);
        assertThat(read(root.getVector(0), 0, root.getRowCount())).isEqualTo(expected);

        try (ArrowRecordBatch sent = new VectorUnloader(root).getRecordBatch();
                VectorSchemaRoot received = VectorSchemaRoot.create(root.getSchema(), allocator)) {
            new VectorLoader(received).load(sent);
            assertThat(read(received.getVector(0), 0, rows)).isEqualTo(expected);
        }
    }

    private static List<Object> read(FieldVector vector, int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> physical(vector, i)).toList();
    }

    private static @Nullable Object physical(FieldVector vector, int index) {
        if (vector.isNull(index)) {
            return null;
        } else if (vector instanceof ListVector lists) {
            return read(lists.getDataVector(), lists.getElementStartIndex(index), lists.getElementEndIndex(index));
        } else if (vector instanceof StructVector) {
            return vector.getChildrenFromFields().stream()
                    .map(member -> physical(member, index))
                    .toList();
        }
        Object value = vector.getObject(index);
        if (value instanceof BigDecimal decimal) {
            BigInteger digits = decimal.unscaledValue();
            return digits.bitLength() < Long.SIZE ? (Object) digits.longValue() : digits;
        } else if (value instanceof Boolean flag) {
            return flag ? 1L : 0L;
        } else if (value instanceof Number number) {
            return value instanceof Float || value instanceof Double
                    ? (Object) number.doubleValue()
                    : number.longValue();
        }
        return value instanceof Text text ? Bytes.utf8(text.toString()) : new Bytes((byte[]) value);
    }

    private @Nullable Object orNull(Type type, boolean withNulls) {
        return withNulls && random.nextInt(5) == 0 ? null : value(type, withNulls);
    }

    private Object value(Type type, boolean withNulls) {
        if (type instanceof Type.ArrayOf array) {
            return Stream.generate(() -> orNull(array.element(), withNulls))
                    .limit(random.nextInt(6))
                    .toList();
        } else if (type instanceof Type.MapOf map) {
            return Stream.generate(() -> Stream.of(value(map.key(), false), orNull(map.value(), withNulls))
                            .toList())
                    .limit(random.nextInt(6))
                    .toList();
        } else if (type instanceof Type.RowOf row) {
            return row.fields().stream()
                    .map(member -> orNull(member.type(), withNulls))
                    .toList();
        }
        return switch (type.layout()) {
            case BYTES -> Bytes.utf8("页".repeat(random.nextInt(2)) + "abc".repeat(random.nextInt(15)));
            case DOUBLE -> type == FLOAT ? (double) random.nextFloat(-9, 9) : random.nextGaussian();
            case INT128 -> new BigInteger(120, random).setBit(100).subtract(BigInteger.ONE.shiftLeft(119));
            default -> type == BOOLEAN ? (long) random.nextInt(2) : random.nextLong() >> (Long.SIZE - bitsOf(type));
        };
    }

    private static int bitsOf(Type type) {
        if (type instanceof Type.Scalar scalar) {
            return switch (scalar) {
                case TINYINT -> Byte.SIZE;
                case SMALLINT -> Short.SIZE;
                case BIGINT -> Long.SIZE;
                default -> Integer.SIZE;
            };
        }
        return 56;
    }
}
