package dev.tarn.internal.vector.data.batch;

import static java.util.Objects.checkIndex;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Values;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A growable sequence of values of one {@link Layout}, with an Arrow validity bitmap. One writer at a time. */
public abstract sealed class Vector implements AutoCloseable
        permits FixedWidthVector, BytesVector, ListVector, StructVector {
    private static final AtomicLong STAMPS = new AtomicLong();

    /** Written only as far as the last NULL: values past {@code validityWords} words are all present. */
    private final Buffer validity;

    private int validityWords;
    private long stamp;
    int size;

    Vector(Arena arena) {
        this.validity = arena.newBuffer();
    }

    public static Vector create(Type type, Arena arena) {
        return switch (type.layout()) {
            case LONG -> new LongVector(arena);
            case DOUBLE -> new DoubleVector(arena);
            case INT128 -> new Int128Vector(arena);
            case BYTES -> new BytesVector(arena);
            case LIST ->
                new ListVector(
                        create(type instanceof Type.MapOf map ? map.entry() : ((Type.ArrayOf) type).element(), arena),
                        arena);
            case STRUCT -> new StructVector(createAll(Field.types(((Type.RowOf) type).fields()), arena), arena);
        };
    }

    public static List<Vector> createAll(List<Type> types, Arena arena) {
        return types.stream().map(type -> create(type, arena)).toList();
    }

    public final int size() {
        return size;
    }

    /** Returns false only when no value is NULL. */
    public final boolean mayHaveNulls() {
        return validityWords > 0;
    }

    public final boolean isNull(int index) {
        int word = index >>> 6;
        return word < validityWords && (validity.getLong(word) & (1L << index)) == 0;
    }

    /** Makes an existing value NULL. Whatever lies beneath it means nothing from then on. */
    @PerValue
    public final void setNull(int index) {
        int word = index >>> 6;
        if (word >= validityWords) {
            validity.ensure((word + 1L) * Long.BYTES);
            while (validityWords <= word) {
                validity.setLong(validityWords++, -1L);
            }
        }
        validity.setLong(word, validity.getLong(word) & ~(1L << index));
    }

    /** Undoes {@link #setNull}. */
    public final void setPresent(int index) {
        int word = index >>> 6;
        if (word < validityWords) {
            validity.setLong(word, validity.getLong(word) | (1L << index));
        }
    }

    /**
     * Promises that the values stay as they are until {@link #clear}, as a dictionary's do. Consumers may then
     * remember what they worked out per value, under the {@link #stamp}.
     */
    public final void freeze() {
        stamp = STAMPS.incrementAndGet();
    }

    /** Returns a number that no other contents ever had if the vector is frozen, else 0. */
    public final long stamp() {
        return stamp;
    }

    /** Empties the vector, keeping its memory. */
    public void clear() {
        size = 0;
        validityWords = 0;
        stamp = 0;
    }

    public final void appendNull() {
        appendBlank();
        setNull(size - 1);
    }

    /** Appends a physical value. */
    public final void appendValue(@Nullable Object value) {
        if (value == null) {
            appendNull();
        } else {
            appendBoxed(value);
        }
    }

    /** Appends one value of another vector of the same layout. */
    public final void append(Vector from, int index) {
        if (from.isNull(index)) {
            appendNull();
        } else {
            appendPresent(from, index);
        }
    }

    /** Appends the first {@code count} rows of a column of the same layout. */
    public void append(Column from, int count) {
        for (int row = 0; row < count; row++) {
            append(from.values(), from.id(row));
        }
    }

    /** Returns a physical value. For edges and tests: kernels use the typed getters. */
    public final @Nullable Object getValue(int index) {
        return isNull(checkIndex(index, size)) ? null : box(index);
    }

    /** Orders two values as {@link Values} does, with NULL equal to itself and last. */
    public final int compare(int index, Vector other, int otherIndex) {
        boolean missing = isNull(index);
        boolean otherMissing = other.isNull(otherIndex);
        return missing || otherMissing
                ? Boolean.compare(missing, otherMissing)
                : comparePresent(index, other, otherIndex);
    }

    /** Returns a well-mixed hash on which values that {@link #compare} equal agree. */
    public final long hash(int index) {
        return isNull(index) ? Hashes.NULL : hashPresent(index);
    }

    /** Returns the bytes that the values take, without spare capacity. */
    public abstract long byteSize();

    abstract void appendBlank();

    abstract void appendBoxed(Object value);

    abstract void appendPresent(Vector from, int index);

    abstract Object box(int index);

    abstract int comparePresent(int index, Vector other, int otherIndex);

    abstract long hashPresent(int index);

    /** Marks the NULLs among {@code count} rows of {@code from}, which were just copied to {@code start}. */
    final void copyNulls(Column from, int count, int start) {
        Vector values = from.values();
        if (values.mayHaveNulls()) {
            for (int row = 0; row < count; row++) {
                if (values.isNull(from.id(row))) {
                    setNull(start + row);
                }
            }
        }
    }

    /** Frees the memory ahead of the arena, leaving an empty vector. */
    @Override
    public void close() {
        clear();
        validity.close();
    }

    /** Returns whether two of its values would tie in a sort. */
    @PerValue
    public final boolean isSame(int index, int other) {
        if (!mayHaveNulls() && this instanceof BytesVector bytes) {
            return bytes.isEqual(index, bytes, other);
        }
        if (!mayHaveNulls() && this instanceof LongVector longs) {
            return longs.get(index) == longs.get(other);
        }
        return compare(index, this, other) == 0;
    }
}
