package dev.tarn.internal.vector.data.batch;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Arrays and maps. To add one, append its elements to {@link #elements()} and call {@link #endList}. */
public final class ListVector extends Vector {
    private final Buffer offsets;
    private final Vector elements;

    ListVector(Vector elements, Arena arena) {
        super(arena);
        this.offsets = arena.newBuffer();
        this.elements = elements;
    }

    public Vector elements() {
        return elements;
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
        endListAt(elements.size());
    }

    /** Adds a list of the elements from the end of the last one up to {@code end}, which may be appended later. */
    public void endListAt(int end) {
        offsets.ensure((size + 2L) * Integer.BYTES);
        if (size == 0) {
            offsets.setInt(0, 0);
        }
        offsets.setInt(++size, end);
    }

    /** Shows a visitor the elements of those of the first {@code count} lists of a column that are not NULL, a batch at a time. */
    public static void visitElements(Column lists, int count, ObjIntConsumer<Column> visitor) {
        ListVector source = (ListVector) lists.values();
        long total = 0;
        for (int row = 0; row < count; row++) {
            total += source.lengthOrZero(lists.id(row));
        }
        int[] ids = new int[(int) Math.min(total, Batch.MAX_ROWS)];
        Column elements = new Column(source.elements, ids);
        int taken = 0;
        for (int row = 0; row < count; row++) {
            int next = source.start(lists.id(row));
            for (int end = next + source.lengthOrZero(lists.id(row)); next < end; next++) {
                ids[taken++] = next;
                if (taken == ids.length) {
                    visitor.accept(elements, taken);
                    taken = 0;
                }
            }
        }
        if (taken > 0) {
            visitor.accept(elements, taken);
        }
    }

    private int lengthOrZero(int index) {
        return isNull(index) ? 0 : length(index);
    }

    @Override
    public void append(Column from, int count) {
        ListVector source = (ListVector) from.values();
        int first = size;
        int end = elements.size();
        for (int row = 0; row < count; row++) {
            end = Math.addExact(end, source.lengthOrZero(from.id(row)));
            endListAt(end);
        }
        visitElements(from, count, elements::append);
        copyNulls(from, count, first);
    }

    @Override
    public void clear() {
        super.clear();
        elements.clear();
    }

    @Override
    public long byteSize() {
        return (long) size * Integer.BYTES + elements.byteSize();
    }

    @Override
    void appendBlank() {
        endListAt(size == 0 ? 0 : start(size));
    }

    @Override
    void appendBoxed(Object value) {
        ((List<?>) value).forEach(elements::appendValue);
        endList();
    }

    @Override
    void appendPresent(Vector from, int index) {
        ListVector source = (ListVector) from;
        for (int i = source.start(index); i < source.start(index + 1); i++) {
            elements.append(source.elements, i);
        }
        endList();
    }

    @Override
    Object box(int index) {
        return IntStream.range(start(index), start(index + 1))
                .mapToObj(elements::getValue)
                .toList();
    }

    @Override
    int comparePresent(int index, Vector other, int otherIndex) {
        ListVector that = (ListVector) other;
        int shared = Math.min(length(index), that.length(otherIndex));
        for (int i = 0; i < shared; i++) {
            int order = elements.compare(start(index) + i, that.elements, that.start(otherIndex) + i);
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
            hash = Hashes.combine(hash, elements.hash(i));
        }
        return hash;
    }

    @Override
    public void close() {
        super.close();
        offsets.close();
        elements.close();
    }
}
