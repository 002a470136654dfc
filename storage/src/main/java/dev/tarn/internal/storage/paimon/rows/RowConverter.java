package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.variant.VariantReader;
import java.time.LocalTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.TimeType;
import org.jspecify.annotations.Nullable;

/** Turns a batch's rows into Paimon's, and holds them to the NOT NULL and the lengths that the table declares, and to what Paimon can store. */
public final class RowConverter {
    private static final String NULL_KEY = "cannot take a NULL key";

    private final List<DataField> fields;

    private final boolean orc;
    private final boolean checksLengths;

    /** The columns that may refuse a value. */
    private final int[] constrained;

    public RowConverter(RowType table, String fileFormat) {
        this(table, fileFormat.equals("orc"), true);
    }

    private RowConverter(RowType table, boolean orc, boolean checksLengths) {
        this.fields = table.getFields();
        this.orc = orc;
        this.checksLengths = checksLengths;
        this.constrained = IntStream.range(0, fields.size())
                .filter(column -> {
                    DataType type = table.getTypeAt(column);
                    return orc
                            || !type.isNullable()
                            || !PaimonTypes.isScalar(type)
                            || type instanceof TimeType
                            || PaimonTypes.maxLength(type) < Integer.MAX_VALUE;
                })
                .toArray();
    }

    /** Returns a converter for rows that the table has already, which other engines may have let exceed a length. */
    public static RowConverter ofStoredRows(RowType table) {
        return new RowConverter(table, false, false);
    }

    /** Returns a converter for the records of a primary-key table, whose retractions may be NULL in any column. */
    public static RowConverter ofRecords(RowType table) {
        return ofStoredRows(new RowType(table.getFields().stream()
                .map(field -> field.newType(field.type().copy(true)))
                .toList()));
    }

    /** Refuses what {@link #convert} would, converting only the values that look wrong. */
    public void check(Batch batch) {
        for (int i = 0; i < fields.size(); i++) {
            check(batch.column(i), batch.rows(), fields.get(i).type(), fields.get(i));
        }
    }

    private void check(Column values, int count, DataType type, DataField column) {
        if (!mayRefuse(values.values(), type)) {
            return;
        }
        if (type.is(DataTypeRoot.VARIANT)) {
            checkVariants(values, count, column);
        }
        int maxLength = PaimonTypes.maxLength(type);
        for (int row = 0; row < count; row++) {
            if (values.isNull(row)
                    || (maxLength < Integer.MAX_VALUE && values.bytes().length(values.id(row)) > maxLength)
                    || (type instanceof TimeType && isFine(values.longs().get(values.id(row))))) {
                convert(values.getValue(row), type, column);
            }
        }
        List<DataType> members = PaimonTypes.members(type);
        if (values.values() instanceof StructVector) {
            checkMembers(values, count, members, column);
        } else if (type.is(DataTypeRoot.ARRAY)) {
            ListVector.visitElements(
                    values, count, (elements, taken) -> check(elements, taken, members.get(0), column));
        } else if (values.values() instanceof ListVector) {
            ListVector.visitElements(values, count, (entries, taken) -> checkEntries(entries, taken, members, column));
        }
    }

    private static void checkVariants(Column values, int count, DataField column) {
        VariantReader reader = new VariantReader();
        for (int row = 0; row < count; row++) {
            if (!values.isNull(row)) {
                checkVariant(reader, reader.read(values.bytes(), values.id(row)), column);
            }
        }
    }

    private static void checkVariant(VariantReader reader, int at, DataField column) {
        if (!PaimonVariants.isReadable(reader, at, 0)) {
            throw violation(
                    column,
                    "cannot take a VARIANT that holds a TIME or a TIMESTAMP finer than microseconds, which Paimon cannot read. CAST those to VARCHAR.");
        }
    }

    private void checkEntries(Column entries, int count, List<DataType> keyAndValue, DataField column) {
        Vector keys = ((StructVector) entries.values()).members().get(0);
        if (IntStream.range(0, count).map(entries::id).anyMatch(keys::isNull)) {
            throw violation(column, NULL_KEY);
        }
        checkMembers(entries, count, keyAndValue, column);
    }

    /** The members of a row that is NULL mean nothing. */
    private void checkMembers(Column rows, int count, List<DataType> types, DataField column) {
        StructVector struct = (StructVector) rows.values();
        int[] present = IntStream.range(0, count)
                .map(rows::id)
                .filter(id -> !struct.isNull(id))
                .toArray();
        for (int i = 0; i < types.size(); i++) {
            check(new Column(struct.members().get(i), present), present.length, types.get(i), column);
        }
    }

    /** Returns false if no value of a vector can be wrong, without looking at any. */
    private static boolean mayRefuse(Vector values, DataType type) {
        if ((!type.isNullable() && values.mayHaveNulls())
                || PaimonTypes.maxLength(type) < Integer.MAX_VALUE
                || type.is(DataTypeRoot.VARIANT)
                || type instanceof TimeType) {
            return true;
        }
        List<DataType> members = PaimonTypes.members(type);
        Vector inner = values instanceof ListVector lists ? lists.elements() : values;
        if (type.is(DataTypeRoot.ARRAY)) {
            return mayRefuse(inner, members.get(0));
        }
        if (!(inner instanceof StructVector struct)) {
            return false;
        }
        boolean nullKeys =
                values instanceof ListVector && struct.members().get(0).mayHaveNulls();
        return nullKeys
                || IntStream.range(0, members.size())
                        .anyMatch(i -> mayRefuse(struct.members().get(i), members.get(i)));
    }

    /** Refuses what {@link #convert} would in a row of physical values. */
    public void check(@Nullable Object[] row) {
        for (int column : constrained) {
            convert(row[column], fields.get(column).type(), fields.get(column));
        }
    }

    public GenericRow convert(Batch batch, int row) {
        GenericRow converted = new GenericRow(fields.size());
        for (int i = 0; i < fields.size(); i++) {
            DataField field = fields.get(i);
            converted.setField(i, convert(batch.column(i).getValue(row), field.type(), field));
        }
        return converted;
    }

    private @Nullable Object convert(@Nullable Object value, DataType type, DataField column) {
        if (value == null) {
            if (!type.isNullable()) {
                throw violation(column, "cannot take NULL");
            }
            return null;
        }
        if (value instanceof List<?> nested) {
            return convertNested(nested, type, column);
        }
        if (type.is(DataTypeRoot.VARIANT)) {
            VariantReader reader = new VariantReader();
            checkVariant(reader, reader.read((Bytes) value), column);
        }
        Object converted = PaimonValues.toPaimon(value, type);
        if (checksLengths && value instanceof Bytes bytes && bytes.array().length > PaimonTypes.maxLength(type)) {
            int length = converted instanceof BinaryString text ? text.numChars() : bytes.array().length;
            if (length > PaimonTypes.maxLength(type)) {
                throw violation(column, "cannot take a value of length " + length);
            }
        }
        if (value instanceof Long nanos && type instanceof TimeType && isFine(nanos)) {
            throw violation(
                    column,
                    "cannot take %s, since Paimon stores a time to the millisecond. CAST the value to TIME(3)."
                            .formatted(LocalTime.ofNanoOfDay(nanos)));
        }
        // ORC rounds seconds towards zero, so it would give these back a second later.
        if (orc && converted instanceof Timestamp time && time.getMillisecond() > -1000 && time.getMillisecond() < 0) {
            throw violation(column, "ORC cannot store a time within the last second of 1969. Use Parquet.");
        }
        return converted;
    }

    private static boolean isFine(long nanos) {
        return nanos % PaimonValues.NANOS_PER_MILLI != 0;
    }

    private Object convertNested(List<?> values, DataType type, DataField column) {
        List<DataType> members = PaimonTypes.members(type);
        if (type instanceof RowType) {
            GenericRow row = new GenericRow(members.size());
            for (int i = 0; i < members.size(); i++) {
                row.setField(i, convert(values.get(i), members.get(i), column));
            }
            return row;
        }
        if (type.is(DataTypeRoot.ARRAY)) {
            return convertAll(values.stream(), members.get(0), column);
        }
        if (member(values, 0).anyMatch(Objects::isNull)) {
            throw violation(column, NULL_KEY);
        }
        return new Entries(
                convertAll(member(values, 0), members.get(0), column),
                convertAll(member(values, 1), members.get(1), column));
    }

    private static Stream<?> member(List<?> entries, int index) {
        return entries.stream().map(entry -> ((List<?>) entry).get(index));
    }

    private InternalArray convertAll(Stream<?> values, DataType type, DataField column) {
        return new GenericArray(
                values.map(value -> convert(value, type, column)).toArray());
    }

    private static TarnException violation(DataField column, String problem) {
        return new TarnException(
                ErrorKind.CONSTRAINT,
                "Column '%s' is %s, and %s"
                        .formatted(column.name(), column.type().asSQLString(), problem));
    }

    /** A map that keeps its entries' order. */
    private record Entries(InternalArray keyArray, InternalArray valueArray) implements InternalMap {
        @Override
        public int size() {
            return keyArray.size();
        }
    }
}
