package dev.tarn.internal.vector.data.arrow;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.Ticks;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;

/**
 * Builds the buffers of an Arrow vector and of its children, and hands them over whole. The elements of lists arrive a batch at a
 * time, so that the heap it takes does not grow with them.
 *
 * <p>Beneath a NULL of ours may lie anything, even what another statement left there. Here it is zeros, no bytes, no elements, or
 * members that are NULL too.
 */
abstract sealed class ArrowColumn implements AutoCloseable {
    final List<ArrowColumn> children;
    int size;

    private final FieldVector target;
    private final List<ArrowBytes> buffers = new ArrayList<>();
    private final ArrowBits validity;

    private ArrowColumn(FieldVector target) {
        this.target = target;
        this.validity = new ArrowBits(nextBuffer());
        this.children =
                target.getChildrenFromFields().stream().map(ArrowColumn::of).toList();
    }

    static ArrowColumn of(FieldVector target) {
        if (target instanceof BitVector) {
            return new Booleans(target);
        } else if (target instanceof IntervalMonthDayNanoVector) {
            return new Intervals(target);
        } else if (target instanceof BaseFixedWidthVector numbers) {
            return new Numbers(numbers);
        } else if (target instanceof BaseVariableWidthVector) {
            return new Strings(target);
        }
        return target instanceof org.apache.arrow.vector.complex.ListVector ? new Lists(target) : new Rows(target);
    }

    /** Adds a buffer, in the order of Arrow's layout. */
    final ArrowBytes nextBuffer() {
        ArrowBytes buffer = new ArrowBytes(target.getAllocator());
        buffers.add(buffer);
        return buffer;
    }

    /** @param absent the rows that are NULL whatever the column has, if there are any */
    final void append(Column from, int count, boolean @Nullable [] absent) {
        if (count == 0) {
            return;
        }
        int end = checked((long) size + count);
        boolean[] nulls = from.values().mayHaveNulls() ? nullsOf(from, count, absent) : absent;
        validity.append(nulls, count);
        appendValues(from, count, nulls);
        size = end;
    }

    private static boolean[] nullsOf(Column from, int count, boolean @Nullable [] absent) {
        Vector values = from.values();
        int[] ids = from.ids();
        boolean[] nulls = absent == null ? new boolean[count] : absent.clone();
        for (int row = 0; row < count; row++) {
            nulls[row] |= values.isNull(ids[row]);
        }
        return nulls;
    }

    abstract void appendValues(Column from, int count, boolean @Nullable [] nulls);

    /** Returns a count of values or bytes, if Arrow's offsets reach that far. */
    final int checked(long count) {
        if (count > Integer.MAX_VALUE) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "One batch of '%s' has %,d bytes or elements, and an Arrow vector holds at most %,d. Read the result as rows."
                            .formatted(target.getName(), count, Integer.MAX_VALUE));
        }
        return (int) count;
    }

    /** Replaces the contents of the vector by what was appended. */
    final void load() {
        children.forEach(ArrowColumn::load);
        target.loadFieldBuffers(
                new ArrowFieldNode(size, validity.zeros()),
                buffers.stream().map(ArrowBytes::memory).toList());
    }

    @Override
    public final void close() {
        buffers.forEach(ArrowBytes::close);
        children.forEach(ArrowColumn::close);
    }

    private static final class Booleans extends ArrowColumn {
        private final ArrowBits bits = new ArrowBits(nextBuffer());

        Booleans(FieldVector target) {
            super(target);
        }

        @Override
        void appendValues(Column from, int count, boolean @Nullable [] nulls) {
            LongVector values = from.longs();
            boolean[] clear = nulls == null ? new boolean[count] : nulls.clone();
            for (int row = 0; row < count; row++) {
                clear[row] |= values.get(from.id(row)) == 0;
            }
            bits.append(clear, count);
        }
    }

    private static final class Numbers extends ArrowColumn {
        private final ArrowBytes data = nextBuffer();
        private final int width;

        Numbers(BaseFixedWidthVector target) {
            super(target);
            this.width = target.getTypeWidth();
        }

        @Override
        void appendValues(Column from, int count, boolean @Nullable [] nulls) {
            Buffer room = data.ensure((long) (size + count) * width).slice((long) size * width, (long) count * width);
            ArrowNumbers.copy(from, count, width, room);
            if (nulls != null) {
                ArrowNumbers.erase(nulls, count, width, room);
            }
        }
    }

    private static final class Intervals extends ArrowColumn {
        private static final int WIDTH = 2 * Long.BYTES;

        private final ArrowBytes data = nextBuffer();

        Intervals(FieldVector target) {
            super(target);
        }

        @Override
        void appendValues(Column from, int count, boolean @Nullable [] nulls) {
            Buffer room = data.ensure((long) (size + count) * WIDTH).slice((long) size * WIDTH, (long) count * WIDTH);
            for (int row = 0; row < count; row++) {
                MixedInterval value = nulls != null && nulls[row]
                        ? new MixedInterval(0, 0, 0)
                        : MixedInterval.read(from.values(), from.id(row));
                if (Math.abs(value.micros()) > Long.MAX_VALUE / Ticks.NANOS_PER_MICRO) {
                    throw new TarnException(
                            ErrorKind.OUT_OF_RANGE,
                            "The hours of an INTERVAL exceed the 292 years that Arrow holds. Read the result as rows.");
                }
                room.setInt(4 * row, (int) value.months());
                room.setInt(4 * row + 1, (int) value.days());
                room.setLong(2 * row + 1, value.micros() * Ticks.NANOS_PER_MICRO);
            }
        }
    }

    /** Values that each span from one offset to the next. */
    private abstract static sealed class Spans extends ArrowColumn {
        private final ArrowBytes offsets = nextBuffer();

        Spans(FieldVector target) {
            super(target);
        }

        /** Returns the offsets of some more rows, of which the first is set. */
        final Buffer moreOffsets(int count) {
            Buffer all = offsets.ensure((size + count + 1L) * Integer.BYTES);
            all.setInt(0, 0);
            return all.slice((long) size * Integer.BYTES, (count + 1L) * Integer.BYTES);
        }
    }

    private static final class Strings extends Spans {
        private final ArrowBytes data = nextBuffer();

        Strings(FieldVector target) {
            super(target);
        }

        @Override
        void appendValues(Column from, int count, boolean @Nullable [] nulls) {
            BytesVector values = from.bytes();
            int[] ids = from.ids();
            Buffer offsets = moreOffsets(count);
            int start = offsets.getInt(0);
            int end = checked(measure(values, ids, count, nulls, offsets));
            Buffer bytes = data.ensure(end);
            long first = values.start(ids[0]);
            if (from.isRange(count) && values.start(ids[0] + count) - first == end - start) {
                bytes.write(start, values.data(), first, end - start);
            } else {
                gather(values, ids, count, offsets, bytes);
            }
        }

        private static long measure(
                BytesVector values, int[] ids, int count, boolean @Nullable [] nulls, Buffer offsets) {
            long end = offsets.getInt(0);
            for (int row = 0; row < count; row++) {
                end += nulls != null && nulls[row] ? 0 : values.length(ids[row]);
                offsets.setInt(row + 1, (int) end);
            }
            return end;
        }

        private static void gather(BytesVector values, int[] ids, int count, Buffer offsets, Buffer bytes) {
            for (int row = 0; row < count; row++) {
                int start = offsets.getInt(row);
                bytes.writeLast(start, values.data(), values.start(ids[row]), offsets.getInt(row + 1) - start);
            }
        }
    }

    private static final class Lists extends Spans {
        Lists(FieldVector target) {
            super(target);
        }

        @Override
        void appendValues(Column from, int count, boolean @Nullable [] nulls) {
            ListVector values = (ListVector) from.values();
            Buffer offsets = moreOffsets(count);
            int[] present = new int[count];
            int found = 0;
            long end = offsets.getInt(0);
            for (int row = 0; row < count; row++) {
                if (nulls == null || !nulls[row]) {
                    present[found++] = from.id(row);
                    end += values.length(from.id(row));
                }
                offsets.setInt(row + 1, checked(end));
            }
            ArrowColumn elements = children.get(0);
            ListVector.visitElements(
                    new Column(values, present), found, (some, taken) -> elements.append(some, taken, null));
        }
    }

    private static final class Rows extends ArrowColumn {
        Rows(FieldVector target) {
            super(target);
        }

        @Override
        void appendValues(Column from, int count, boolean @Nullable [] nulls) {
            List<Vector> members = ((StructVector) from.values()).members();
            for (int i = 0; i < members.size(); i++) {
                children.get(i).append(new Column(members.get(i), from.ids()), count, nulls);
            }
        }
    }
}
