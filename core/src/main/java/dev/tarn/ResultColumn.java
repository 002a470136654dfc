package dev.tarn;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import java.util.List;

/** The name and type of a column of a {@link Result}. */
public final class ResultColumn {
    private final Field field;

    ResultColumn(Field field) {
        this.field = field;
    }

    public String name() {
        return field.name();
    }

    /** Returns the type as SQL spells it, such as {@code DECIMAL(10, 2)}. */
    public String type() {
        return field.type().toString();
    }

    /** Returns the class of what {@link Row#get(int)} returns for this column. */
    public Class<?> javaClass() {
        return JavaValues.javaClass(field.type());
    }

    /** Returns what a nested type is made of: an ARRAY's {@code element}, a MAP's {@code key} and {@code value}, or a ROW's members. Other types have none. */
    public List<ResultColumn> children() {
        Type type = field.type();
        List<Field> children = List.of();
        if (type instanceof Type.ArrayOf array) {
            children = List.of(new Field("element", array.element()));
        } else if (type instanceof Type.MapOf map) {
            children = List.of(new Field("key", map.key()), new Field("value", map.value()));
        } else if (type instanceof Type.RowOf row) {
            children = row.fields();
        }
        return children.stream().map(ResultColumn::new).toList();
    }

    @Override
    public String toString() {
        return name() + " " + type();
    }
}
