package dev.tarn.internal.vector.data.batch;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.List;

/** ROW values. Each member has a value, NULL or not, for every row, including the rows that are NULL themselves. */
public final class StructVector extends Vector {
    private final List<Vector> members;

    StructVector(List<Vector> members, Arena arena) {
        super(arena);
        this.members = members;
    }

    public List<Vector> members() {
        return members;
    }

    /** Adds {@code count} rows whose values the caller appends to each member. */
    public void extend(int count) {
        size += count;
    }

    @Override
    public void append(Column from, int count) {
        List<Vector> sources = ((StructVector) from.values()).members;
        for (int i = 0; i < members.size(); i++) {
            members.get(i).append(new Column(sources.get(i), from.ids()), count);
            members.get(i).copyNulls(from, count, size);
        }
        copyNulls(from, count, size);
        size += count;
    }

    @Override
    public void clear() {
        super.clear();
        members.forEach(Vector::clear);
    }

    @Override
    public long byteSize() {
        return members.stream().mapToLong(Vector::byteSize).sum();
    }

    @Override
    void appendBlank() {
        members.forEach(Vector::appendNull);
        size++;
    }

    @Override
    void appendBoxed(Object value) {
        for (int i = 0; i < members.size(); i++) {
            members.get(i).appendValue(((List<?>) value).get(i));
        }
        size++;
    }

    @Override
    @PerValue
    void appendPresent(Vector from, int index) {
        for (int i = 0; i < members.size(); i++) {
            members.get(i).append(((StructVector) from).members.get(i), index);
        }
        size++;
    }

    @Override
    Object box(int index) {
        return members.stream().map(member -> member.getValue(index)).toList();
    }

    @Override
    int comparePresent(int index, Vector other, int otherIndex) {
        for (int i = 0; i < members.size(); i++) {
            int order = members.get(i).compare(index, ((StructVector) other).members.get(i), otherIndex);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    @Override
    long hashPresent(int index) {
        long hash = 0;
        for (int i = 0; i < members.size(); i++) {
            hash = Hashes.combine(hash, members.get(i).hash(index));
        }
        return hash;
    }

    @Override
    public void close() {
        super.close();
        members.forEach(Vector::close);
    }
}
