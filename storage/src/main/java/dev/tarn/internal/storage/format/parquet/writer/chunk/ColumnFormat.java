package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.internal.storage.format.parquet.writer.encode.PageBytes;
import dev.tarn.internal.storage.format.parquet.writer.encode.PlainEncoder;
import dev.tarn.internal.storage.format.parquet.writer.encode.Ranks;
import dev.tarn.internal.storage.format.parquet.writer.encode.ShortBounds;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** How a file declares one leaf, and spells its values and bounds. */
public record ColumnFormat(
        Type type,
        SchemaElement element,
        List<String> path,
        int maxDefinition,
        int maxRepetition,
        ChunkOptions options,
        PlainEncoder plain) {
    public static ColumnFormat of(
            Type type,
            SchemaElement element,
            List<String> path,
            int maxDefinition,
            int maxRepetition,
            ChunkOptions options) {
        return new ColumnFormat(type, element, path, maxDefinition, maxRepetition, options, new PlainEncoder(element));
    }

    boolean isRepeated() {
        return maxRepetition > 0;
    }

    boolean hasValue(byte definition) {
        return definition == (byte) maxDefinition;
    }

    boolean isFloating() {
        return type.layout() == Layout.DOUBLE;
    }

    boolean isBoolean() {
        return type == Type.Scalar.BOOLEAN;
    }

    /** Returns the type in which values are held while they are written. */
    Type heldAs() {
        return isFloating() ? Type.Scalar.BIGINT : type;
    }

    /** The format gives INT96 no order, and readers disagree on the place of NaN. */
    boolean canBound(Extremes values) {
        return element.type != org.apache.parquet.format.Type.INT96 && !hasNaN(values);
    }

    private boolean hasNaN(Extremes values) {
        return isFloating() && Objects.equals(values.max(), Ranks.NAN);
    }

    Statistics statistics(Extremes values, int boundBytes, PageBytes scratch) {
        Statistics statistics = new Statistics().setNull_count(values.nulls());
        Object min = values.min();
        Object max = values.max();
        if (min == null || max == null || !canBound(values)) {
            return statistics;
        }
        if (isFloating()) {
            // A bound of zero must cover both signs.
            min = Ranks.toDouble((Long) min) == 0 ? Ranks.of(-0.0) : min;
            max = Ranks.toDouble((Long) max) == 0 ? Ranks.of(0.0) : max;
            statistics.setNan_count(0);
        }
        byte[] low = plain.spell(min, scratch);
        byte[] high = plain.spell(max, scratch);
        if (type.layout() != Layout.BYTES) {
            return statistics
                    .setIs_min_value_exact(true)
                    .setIs_max_value_exact(true)
                    .setMin_value(low)
                    .setMax_value(high);
        }
        boolean text = type == Type.Scalar.VARCHAR;
        return statistics
                .setIs_min_value_exact(low.length <= boundBytes)
                .setIs_max_value_exact(high.length <= boundBytes)
                .setMin_value(ShortBounds.lower(low, boundBytes, text))
                .setMax_value(ShortBounds.upper(high, boundBytes, text));
    }

    public ColumnSummary summary(Extremes values) {
        return hasNaN(values)
                ? new ColumnSummary(null, null, values.nulls())
                : new ColumnSummary(physical(values.min()), physical(values.max()), values.nulls());
    }

    private @Nullable Object physical(@Nullable Object held) {
        return isFloating() && held instanceof Long rank ? (Object) Ranks.toDouble(rank) : held;
    }
}
