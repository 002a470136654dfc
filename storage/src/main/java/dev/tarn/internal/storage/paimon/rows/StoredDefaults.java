package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.table.ColumnDefault;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.utils.DefaultValueUtils;
import org.jspecify.annotations.Nullable;

/**
 * A column's default as Paimon stores it: text that its writers cast to the column's type. That cast is the one meaning
 * of the text, so a default is stored only if it comes back through the cast as it was.
 */
public final class StoredDefaults {
    private StoredDefaults() {}

    static @Nullable ColumnDefault read(DataField field, Type type) {
        String text = field.defaultValue();
        if (text == null) {
            return null;
        }
        Object value = cast(text, field.type());
        return value == null ? new ColumnDefault(text, null) : ColumnDefault.of(value, type);
    }

    /** Returns the text to store, or null for no default. */
    public static @Nullable String write(String column, DataType stored, @Nullable ColumnDefault declared) {
        if (declared == null) {
            return null;
        }
        Object value = declared.value();
        Type type = PaimonTypes.toTarn(stored, column);
        if (isZoned(stored)) {
            throw refusal(column, declared, "each of Paimon's writers would read it in its own time zone");
        }
        // Spark reads the text as SQL, so that form comes first. There a backslash would be an escape.
        return Stream.of(text(value, type, true), text(value, type, false))
                .filter(text -> value != null && text.indexOf('\\') < 0 && value.equals(cast(text, stored)))
                .findFirst()
                .orElseThrow(() -> refusal(
                        column,
                        declared,
                        "Paimon stores a default as text, and other engines would read it as another value of "
                                + PaimonTypes.spell(stored.copy(true))));
    }

    /** Returns a schema under which Paimon's writer stores NULL as it is. With a default, it would store that instead. */
    public static TableSchema hiddenIn(TableSchema schema) {
        if (schema.fields().stream().allMatch(field -> field.defaultValue() == null)) {
            return schema;
        }
        return new TableSchema(
                schema.version(),
                schema.id(),
                schema.fields().stream()
                        .map(field -> field.newDefaultValue(null))
                        .toList(),
                schema.highestFieldId(),
                schema.partitionKeys(),
                schema.primaryKeys(),
                schema.options(),
                schema.comment(),
                schema.timeMillis());
    }

    private static boolean isZoned(DataType type) {
        return type.is(DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                || PaimonTypes.members(type).stream().anyMatch(StoredDefaults::isZoned);
    }

    private static String text(@Nullable Object value, Type type, boolean quoted) {
        if (value instanceof List<?> items) {
            return nestedText(items, type, quoted);
        }
        if (value == null) {
            return "null";
        }
        String text = ValueText.format(value, type, ZoneOffset.UTC);
        return !quoted || type.isNumeric() || type == Type.Scalar.BOOLEAN ? text : "'" + text + "'";
    }

    private static String nestedText(List<?> items, Type type, boolean quoted) {
        StringJoiner text = new StringJoiner(", ");
        for (int i = 0; i < items.size(); i++) {
            if (type instanceof Type.ArrayOf array) {
                text.add(text(items.get(i), array.element(), quoted));
            } else if (type instanceof Type.MapOf map) {
                List<?> entry = (List<?>) items.get(i);
                text.add(text(entry.get(0), map.key(), quoted)).add(text(entry.get(1), map.value(), quoted));
            } else {
                text.add(text(items.get(i), ((Type.RowOf) type).fields().get(i).type(), quoted));
            }
        }
        return (type instanceof Type.ArrayOf ? "ARRAY" : type instanceof Type.MapOf ? "MAP" : "STRUCT") + "(" + text
                + ")";
    }

    /** Returns null where Paimon's cast fails, which it does with any kind of exception. */
    private static @Nullable Object cast(String text, DataType type) {
        try {
            return physical(GenericRow.of(DefaultValueUtils.convertDefaultValue(type, text)), 0, type);
        } catch (RuntimeException e) {
            return null;
        }
    }

    private static @Nullable Object physical(DataGetters values, int position, DataType type) {
        if (values.isNullAt(position) || PaimonTypes.isScalar(type)) {
            return PaimonValues.get(values, position, type);
        }
        List<DataType> members = PaimonTypes.members(type);
        if (type.is(DataTypeRoot.ROW)) {
            InternalRow row = values.getRow(position, members.size());
            return listOf(members.size(), i -> physical(row, i, members.get(i)));
        }
        if (type.is(DataTypeRoot.ARRAY)) {
            InternalArray array = values.getArray(position);
            return listOf(array.size(), i -> physical(array, i, members.get(0)));
        }
        InternalMap map = values.getMap(position);
        return listOf(
                map.size(),
                i -> Arrays.asList(
                        physical(map.keyArray(), i, members.get(0)), physical(map.valueArray(), i, members.get(1))));
    }

    private static List<@Nullable Object> listOf(int size, IntFunction<@Nullable Object> item) {
        return IntStream.range(0, size).<@Nullable Object>mapToObj(item).toList();
    }

    private static TarnException refusal(String column, ColumnDefault declared, String reason) {
        return new TarnException(
                ErrorKind.UNSUPPORTED,
                "Column '%s' cannot have DEFAULT %.100s: %s.".formatted(column, declared.sql(), reason));
    }
}
