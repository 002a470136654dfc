package dev.tarn;

import dev.tarn.internal.host.Records;
import dev.tarn.internal.result.RowValues;
import org.jspecify.annotations.Nullable;

/**
 * One row of a {@link Result}. It is immutable, and stays valid after the result is closed.
 *
 * <p>Columns are numbered from 0, and their names ignore case. A getter that cannot give the value as it is, such as {@code getInt} of a NULL, of 1.5 or of 2<sup>40</sup>, throws a {@link dev.tarn.error.TarnException}.
 */
public final class Row {
    private final RowValues values;

    Row(RowValues values) {
        this.values = values;
    }

    RowValues values() {
        return values;
    }

    /** Returns the row as a record. Each component takes the column of its name, whatever its case and underscores; other columns are left out. */
    public <R extends Record> R as(Class<R> type) {
        return Records.mapper(type, values.columns()).apply(values);
    }

    /** Returns the number of columns. */
    public int size() {
        return values.size();
    }

    /** Returns a value as its column's {@link ResultColumn#javaClass}: a boxed primitive, {@code BigDecimal}, {@code String}, {@code byte[]}, a {@code java.time} class, or a {@code List} or {@code Map} of these. */
    public @Nullable Object get(int column) {
        return values.object(column);
    }

    public @Nullable Object get(String column) {
        return get(values.indexOf(column));
    }

    /** Returns a value as a given class, such as {@code LocalDate.class}. */
    public <T> @Nullable T get(int column, Class<T> type) {
        return values.as(column, type);
    }

    public <T> @Nullable T get(String column, Class<T> type) {
        return get(values.indexOf(column), type);
    }

    public boolean isNull(int column) {
        return values.isNull(column);
    }

    public boolean isNull(String column) {
        return isNull(values.indexOf(column));
    }

    /** Returns a value of any type as text to display, as {@code CAST(… AS VARCHAR)} writes it. */
    public @Nullable String getString(int column) {
        return values.text(column);
    }

    public @Nullable String getString(String column) {
        return getString(values.indexOf(column));
    }

    public boolean getBoolean(int column) {
        return values.required(column, Boolean.class);
    }

    public boolean getBoolean(String column) {
        return getBoolean(values.indexOf(column));
    }

    public int getInt(int column) {
        return values.required(column, Integer.class);
    }

    public int getInt(String column) {
        return getInt(values.indexOf(column));
    }

    public long getLong(int column) {
        return values.required(column, Long.class);
    }

    public long getLong(String column) {
        return getLong(values.indexOf(column));
    }

    /** Returns any number as the nearest double. */
    public double getDouble(int column) {
        return values.required(column, Double.class);
    }

    public double getDouble(String column) {
        return getDouble(values.indexOf(column));
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
