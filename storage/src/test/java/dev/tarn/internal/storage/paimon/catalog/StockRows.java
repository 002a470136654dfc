package dev.tarn.internal.storage.paimon.catalog;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataType;

/** The oracle: reads a table with Paimon's own planner and reader, as physical values. */
public final class StockRows {
    private StockRows() {}

    public static List<List<Object>> of(Table table) throws IOException {
        ReadBuilder builder = table.newReadBuilder();
        List<DataType> types = builder.readType().getFieldTypes();
        List<List<Object>> rows = new ArrayList<>();
        builder.newRead().createReader(builder.newScan().plan()).forEachRemaining(row -> rows.add(members(row, types)));
        return rows;
    }

    private static Object value(DataGetters parent, int position, DataType type) {
        if (parent.isNullAt(position)) {
            return null;
        }
        List<DataType> inner = PaimonTypes.members(type);
        return switch (type.getTypeRoot()) {
            case ROW -> members(parent.getRow(position, inner.size()), inner);
            case ARRAY -> elements(parent.getArray(position), inner.get(0));
            case MAP, MULTISET -> {
                List<Object> keys = elements(parent.getMap(position).keyArray(), inner.get(0));
                List<Object> values = elements(parent.getMap(position).valueArray(), inner.get(1));
                yield IntStream.range(0, keys.size())
                        .mapToObj(i -> Arrays.asList(keys.get(i), values.get(i)))
                        .toList();
            }
            default -> PaimonValues.get(parent, position, type);
        };
    }

    private static List<Object> members(InternalRow row, List<DataType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> value(row, i, types.get(i)))
                .toList();
    }

    private static List<Object> elements(InternalArray array, DataType type) {
        return IntStream.range(0, array.size())
                .mapToObj(i -> value(array, i, type))
                .toList();
    }
}
