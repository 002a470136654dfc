package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.types.DataType;

/** Copies one field of Paimon's rows or arrays to the end of a vector. */
@FunctionalInterface
public interface Appender {
    void append(DataGetters from, int position);

    static Appender of(DataType type, Vector into) {
        Appender present = ofPresent(type, into);
        return (from, position) -> {
            if (from.isNullAt(position)) {
                into.appendNull();
            } else {
                present.append(from, position);
            }
        };
    }

    private static Appender ofPresent(DataType type, Vector into) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR ->
                (from, position) -> appendBytes(from.getString(position).toBytes(), into);
            case BINARY, VARBINARY -> (from, position) -> appendBytes(from.getBinary(position), into);
            case FLOAT -> (from, position) -> ((DoubleVector) into).append(from.getFloat(position));
            case DOUBLE -> (from, position) -> ((DoubleVector) into).append(from.getDouble(position));
            case DECIMAL, VARIANT -> (from, position) -> into.appendValue(PaimonValues.get(from, position, type));
            case ARRAY -> ofArray(PaimonTypes.members(type).get(0), (ListVector) into);
            case MAP, MULTISET -> ofMap(PaimonTypes.members(type), (ListVector) into);
            case ROW -> ofRow(PaimonTypes.members(type), (StructVector) into);
            default -> (from, position) -> ((LongVector) into).append(PaimonValues.getLong(from, position, type));
        };
    }

    static List<Appender> ofAll(List<DataType> types, List<Vector> into) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> of(types.get(i), into.get(i)))
                .toList();
    }

    static void appendRow(List<Appender> fields, InternalRow row) {
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).append(row, i);
        }
    }

    private static void appendBytes(byte[] bytes, Vector into) {
        ((BytesVector) into).append(bytes, 0, bytes.length);
    }

    private static void appendElements(Appender element, InternalArray array) {
        for (int i = 0; i < array.size(); i++) {
            element.append(array, i);
        }
    }

    private static Appender ofArray(DataType elementType, ListVector into) {
        Appender element = of(elementType, into.elements());
        return (from, position) -> {
            appendElements(element, from.getArray(position));
            into.endList();
        };
    }

    private static Appender ofMap(List<DataType> types, ListVector into) {
        StructVector entries = (StructVector) into.elements();
        List<Appender> members = ofAll(types, entries.members());
        return (from, position) -> {
            InternalMap map = from.getMap(position);
            appendElements(members.get(0), map.keyArray());
            appendElements(members.get(1), map.valueArray());
            entries.extend(map.size());
            into.endList();
        };
    }

    private static Appender ofRow(List<DataType> types, StructVector into) {
        List<Appender> members = ofAll(types, into.members());
        return (from, position) -> {
            appendRow(members, from.getRow(position, members.size()));
            into.extend(1);
        };
    }
}
