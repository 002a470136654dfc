package dev.tarn.internal.vector.data.batch;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Arrays and maps. To add one, append its elements to {@link #elements()} and call {@link #endList}.
 *
 * <p>Elements that come from a dictionary may be held as its ids. They are copied out only if someone asks for {@link #elements()}.
 */
public final class ListVector extends Vector {
    private final Buffer offsets;
    private final Vector elements;
    private final Buffer ids;
    private int idCount;
    /** What the ids point into. While there is one, {@code elements} is empty. */
    private @Nullable Vector dictionary;

    ListVector(Vector elements, Arena arena) {
        super(arena);
        this.offsets = arena.newBuffer();
        this.elements = elements;
        this.ids = arena.newBuffer();
    }

    public Vector elements() {
        if (dictionary != null) {
            decode();
        }
        return elements;
    }

    private void decode() {
        int[] indexes = new int[Math.min(idCount, Batch.MAX_ROWS)];
        for (int first = 0; first < idCount; first += indexes.length) {
            int from = first;
            int count = Math.min(indexes.length, idCount - first);
            Arrays.setAll(indexes, i -> from + i);
            elements.append(elementsAt(indexes, count), count);
        }
        dictionary = null;
        idCount = 0;
    }

    /** Returns the elements at some indexes, copying no value. The column keeps the array, and may have changed it. */
    public Column elementsAt(int[] indexes, int count) {
        if (dictionary == null) {
            return new Column(elements, indexes);
        }
        for (int i = 0; i < count; i++) {
            indexes[i] = ids.getInt(indexes[i]);
        }
        return new Column(dictionary, indexes);
    }

    /**
     * Appends elements, for {@link #endLists}. Those of a frozen vector are only pointed at. It must then last until this is cleared,
     * and begin with the values of any that came before.
     */
    public void appendElements(Column from, int count) {
        if (from.values().stamp() == 0 || elements.size() > 0) {
            elements().append(from, count);
            return;
        }
        int first = idCount;
        idCount = Math.addExact(first, count);
        ids.ensure((long) idCount * Integer.BYTES);
        int[] theirs = from.ids();
        for (int i = 0; i < count; i++) {
            ids.setInt(first + i, theirs[i]);
        }
        dictionary = from.values();
    }

    /** Adds lists of the next elements, given their lengths. A negative one makes a NULL. */
    public void endLists(int[] lengths, int count) {
        offsets.ensure((size + 1L + count) * Integer.BYTES);
        int end = size == 0 ? 0 : start(size);
        offsets.setInt(size, end);
        for (int i = 0; i < count; i++) {
            if (lengths[i] < 0) {
                setNull(size + i);
            } else {
                end += lengths[i];
            }
            offsets.setInt(size + i + 1, end);
        }
        size += count;
    }

    /** Returns the index of a list's first element. */
    public int start(int index) {
        return offsets.getInt(index);
    }

    public int length(int index) {
        return offsets.getInt(index + 1) - offsets.getInt(index);
    }

    /** Adds a list of the elements appended since the last one. */
    public void endList() {
        endListAt(elements().size());
    }

    /** Adds a list of the elements from the end of the last one up to {@code end}, which may be appended later. */
    public void endListAt(int end) {
        offsets.ensure((size + 2L) * Integer.BYTES);
        if (size == 0) {
            offsets.setInt(0, 0);
        }
        offsets.setInt(++size, end);
    }

    /** Adds lists as long as the first {@code count} of a column. Their elements are to be appended next. */
    public void endListsLike(Column lists, int count) {
        ListVector source = (ListVector) lists.values();
        int[] indexes = lists.ids();
        int end = elements().size();
        offsets.ensure((size + 1L + count) * Integer.BYTES);
        if (size == 0) {
            offsets.setInt(0, 0);
        }
        for (int row = 0; row < count; row++) {
            end = Math.addExact(end, source.lengthOrZero(indexes[row]));
            offsets.setInt(size + row + 1, end);
        }
        size += count;
    }

    /** Shows a visitor the elements of those of the first {@code count} lists of a column that are not NULL, a batch at a time. */
    public static void visitElements(Column lists, int count, ObjIntConsumer<Column> visitor) {
        ListVector source = (ListVector) lists.values();
        long total = 0;
        for (int row = 0; row < count; row++) {
            total += source.lengthOrZero(lists.id(row));
        }
        int[] ids = new int[(int) Math.min(total, Batch.MAX_ROWS)];
        int taken = 0;
        for (int row = 0; row < count; row++) {
            int next = source.start(lists.id(row));
            int end = next + source.lengthOrZero(lists.id(row));
            while (next < end) {
                int some = Math.min(end - next, ids.length - taken);
                Column.fillRange(ids, taken, next, some);
                next += some;
                taken += some;
                if (taken == ids.length) {
                    visitor.accept(source.elementsAt(ids, taken), taken);
                    taken = 0;
                }
            }
        }
        if (taken > 0) {
            visitor.accept(source.elementsAt(ids, taken), taken);
        }
    }

    private int lengthOrZero(int index) {
        return isNull(index) ? 0 : length(index);
    }

    @Override
    public void append(Column from, int count) {
        int first = size;
        endListsLike(from, count);
        visitElements(from, count, elements()::append);
        copyNulls(from, count, first);
    }

    @Override
    public void clear() {
        super.clear();
        elements.clear();
        dictionary = null;
        idCount = 0;
    }

    @Override
    public long byteSize() {
        return (long) size * Integer.BYTES + elements().byteSize();
    }

    @Override
    void appendBlank() {
        endListAt(size == 0 ? 0 : start(size));
    }

    @Override
    void appendBoxed(Object value) {
        ((List<?>) value).forEach(elements()::appendValue);
        endList();
    }

    @Override
    void appendPresent(Vector from, int index) {
        ListVector source = (ListVector) from;
        for (int i = source.start(index); i < source.start(index + 1); i++) {
            elements().append(source.elements(), i);
        }
        endList();
    }

    @Override
    Object box(int index) {
        return IntStream.range(start(index), start(index + 1))
                .mapToObj(elements()::getValue)
                .toList();
    }

    @Override
    int comparePresent(int index, Vector other, int otherIndex) {
        ListVector that = (ListVector) other;
        int shared = Math.min(length(index), that.length(otherIndex));
        for (int i = 0; i < shared; i++) {
            int order = elements().compare(start(index) + i, that.elements(), that.start(otherIndex) + i);
            if (order != 0) {
                return order;
            }
        }
        return length(index) - that.length(otherIndex);
    }

    @Override
    long hashPresent(int index) {
        long hash = Hashes.of(length(index));
        for (int i = start(index); i < start(index + 1); i++) {
            hash = Hashes.combine(hash, elements().hash(i));
        }
        return hash;
    }

    @Override
    public void close() {
        super.close();
        offsets.close();
        elements.close();
        ids.close();
    }
}
