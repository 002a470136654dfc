package dev.tarn.internal.vector.function.aggregate.sketch;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.Portable;
import dev.tarn.internal.vector.function.bitmap.Bitmaps;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/**
 * Gathers ids or bitmaps, and gives the bitmap or its count. Measuring a bitmap walks all of it, so a group's second word
 * adds up what it may have grown by, and it is measured again only once that could have doubled it.
 */
final class BitmapUnion extends SketchAggregate<Roaring64Bitmap> implements Portable {
    private static final int WORDS = 2;

    /** An id far from all others gets a container and a leaf of its own. */
    private static final int LONE_ID_BYTES = 150;

    private final boolean takesIds;
    private final boolean counts;

    BitmapUnion(Signature signature, Arena arena) {
        super(WORDS, arena);
        this.takesIds = signature.parameters().get(0) == Type.Scalar.BIGINT;
        this.counts = signature.result() == Type.Scalar.BIGINT;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column column = arguments.column(0);
        for (int row = 0; row < arguments.rows(); row++) {
            if (takesIds) {
                Roaring64Bitmap bitmap = bitmap(groups[row]);
                bitmap.addLong(Bitmaps.checkId(column.longs().get(column.id(row))));
                grown(groups[row], bitmap, LONE_ID_BYTES);
            } else {
                unite(groups[row], Bitmaps.decode(column.bytes().get(column.id(row))));
            }
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        Roaring64Bitmap theirs = ((BitmapUnion) other).find(from);
        if (theirs != null) {
            unite(into, theirs);
        }
    }

    @Override
    public @Nullable Object save(int group) {
        Roaring64Bitmap bitmap = find(group);
        return bitmap == null ? null : Bitmaps.encode(bitmap);
    }

    @Override
    public void load(int group, Object saved) {
        unite(group, Bitmaps.decode(((Bytes) saved).array()));
    }

    private void unite(int group, Roaring64Bitmap more) {
        Roaring64Bitmap bitmap = bitmap(group);
        bitmap.or(more);
        grown(group, bitmap, more.getLongSizeInBytes());
    }

    private Roaring64Bitmap bitmap(int group) {
        Roaring64Bitmap known = find(group);
        if (known != null) {
            return known;
        }
        Roaring64Bitmap empty = new Roaring64Bitmap();
        keep(group, empty, 2 * LONE_ID_BYTES);
        return empty;
    }

    private void grown(int group, Roaring64Bitmap bitmap, long bytes) {
        long unmeasured = state.getLong(group * WORDS + 1) + bytes;
        if (2 * unmeasured > state.getLong(group * WORDS)) {
            keep(group, bitmap, 2 * bitmap.getLongSizeInBytes());
            unmeasured = 0;
        }
        state.setLong(group * WORDS + 1, unmeasured);
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        Roaring64Bitmap bitmap = find(group);
        if (counts) {
            ((LongVector) into).append(bitmap == null ? 0 : bitmap.getLongCardinality());
        } else if (bitmap == null) {
            into.appendNull();
        } else {
            bitmap.runOptimize();
            into.appendValue(Bitmaps.encode(bitmap));
        }
    }
}
