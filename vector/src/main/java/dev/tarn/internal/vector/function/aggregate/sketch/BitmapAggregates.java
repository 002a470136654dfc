package dev.tarn.internal.vector.function.aggregate.sketch;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BITMAP;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.aggregate.state.AccumulatorFactory;

/** The aggregates that gather ids. */
public final class BitmapAggregates {
    private BitmapAggregates() {}

    public static void define(Library<AccumulatorFactory> library) {
        library.section("Bitmap aggregates");
        library.define("bitmap_union(bitmap)", "The ids in any of the bitmaps.")
                .example("bitmap_union(to_bitmap(x))", "1,2,6")
                .form(returns(BITMAP, BITMAP), BitmapUnion::new);
        library.define("bitmap_union_count(bitmap)", "How many those are.")
                .example("bitmap_union_count(to_bitmap(x % 2))", "2")
                .form(returns(BIGINT, BITMAP), BitmapUnion::new);
        library.define("bitmap_agg(id)", "The bitmap of the ids.")
                .example("bitmap_agg(x)", "1,2,6")
                .form(returns(BITMAP, BIGINT), BitmapUnion::new);
        library.define("bitmap_union_int(id)", "How many different ids there are.")
                .example("bitmap_union_int(x % 2)", "2")
                .form(returns(BIGINT, BIGINT), BitmapUnion::new);
    }
}
