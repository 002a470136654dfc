package dev.tarn.internal.storage.paimon.datafile;

import dev.tarn.internal.storage.format.parquet.writer.OutputColumn;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import java.util.List;
import java.util.OptionalInt;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;

/** Declares a table's fields as Paimon's Parquet writer does. */
final class PaimonColumns {
    private PaimonColumns() {}

    static List<OutputColumn> of(List<DataField> fields) {
        return fields.stream()
                .map(field -> column(field.name(), field.id(), field.type(), field, 1))
                .toList();
    }

    /** Elements, keys and values have no ids in a schema. Theirs follow from the nearest field above, and their depth below it. */
    private static OutputColumn column(String name, int id, DataType type, DataField field, int depth) {
        List<DataType> inner = PaimonTypes.members(type);
        List<OutputColumn> members = switch (type.getTypeRoot()) {
            case ROW -> of(((RowType) type).getFields());
            case ARRAY ->
                List.of(column(
                        OutputColumn.ELEMENT,
                        SpecialFields.getArrayElementFieldId(field.id(), depth),
                        inner.get(0),
                        field,
                        depth + 1));
            case MAP, MULTISET ->
                List.of(
                        column(
                                OutputColumn.KEY,
                                SpecialFields.getMapKeyFieldId(field.id(), depth),
                                inner.get(0).notNull(),
                                field,
                                depth + 1),
                        column(
                                OutputColumn.VALUE,
                                SpecialFields.getMapValueFieldId(field.id(), depth),
                                type.is(DataTypeRoot.MULTISET) ? inner.get(1).notNull() : inner.get(1),
                                field,
                                depth + 1));
            default -> List.of();
        };
        return new OutputColumn(
                name, OptionalInt.of(id), PaimonTypes.toTarn(type, field.name()), type.isNullable(), members);
    }
}
