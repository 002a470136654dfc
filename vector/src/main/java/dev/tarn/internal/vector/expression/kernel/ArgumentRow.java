package dev.tarn.internal.vector.expression.kernel;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.List;

/** One row of a kernel's arguments, which are numbered from 0. */
public final class ArgumentRow {
    private final Column[] columns;
    private int row;

    public ArgumentRow(List<Column> arguments) {
        this.columns = arguments.toArray(new Column[0]);
    }

    public ArgumentRow moveTo(int newRow) {
        row = newRow;
        return this;
    }

    /** Returns how many arguments there are. */
    public int count() {
        return columns.length;
    }

    public Vector vector(int argument) {
        return columns[argument].values();
    }

    /** Returns where in its {@link #vector} an argument lies. */
    public int id(int argument) {
        return columns[argument].id(row);
    }

    public boolean isNull(int argument) {
        return columns[argument].isNull(row);
    }

    public long getLong(int argument) {
        return columns[argument].longs().get(id(argument));
    }

    public double getDouble(int argument) {
        return columns[argument].doubles().get(id(argument));
    }

    public byte[] getBytes(int argument) {
        return columns[argument].bytes().get(id(argument));
    }

    public String getString(int argument) {
        return columns[argument].bytes().getString(id(argument));
    }

    /** Returns the physical value of an argument that is not NULL. */
    public Object getValue(int argument) {
        return requireNonNull(columns[argument].getValue(row));
    }

    /** Returns the buffer that holds a text or binary argument. */
    public Buffer data(int argument) {
        return columns[argument].bytes().data();
    }

    /** Returns where in its {@link #data} an argument begins. */
    public long start(int argument) {
        return columns[argument].bytes().start(id(argument));
    }

    /** Returns the length in bytes of a text or binary argument. */
    public int length(int argument) {
        return columns[argument].bytes().length(id(argument));
    }
}
