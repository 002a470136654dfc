package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;

/** The columns of a batch of records: the table's, a sequence number and a kind. */
final class Records {
    private Records() {}

    static List<Type> types(TableSchema schema) {
        return Stream.concat(
                        schema.fields().stream().map(field -> PaimonTypes.toTarn(field.type(), field.name())),
                        Stream.of(Type.Scalar.BIGINT, Type.Scalar.TINYINT))
                .toList();
    }

    /** Returns those that files are sorted by. */
    static List<Integer> keys(TableSchema schema) {
        return columns(schema, schema.trimmedPrimaryKeys());
    }

    static List<Integer> columns(TableSchema schema, List<String> names) {
        return names.stream().map(schema.fieldNames()::indexOf).toList();
    }

    /** Returns the order that {@code sequence.field} gives to columns at these places. NULL loses in either direction. */
    static List<SortKey> bySequenceField(CoreOptions options, List<Integer> places) {
        return places.stream()
                .map(place -> new SortKey(place, !options.sequenceFieldSortOrderIsAscending(), true))
                .toList();
    }
}
