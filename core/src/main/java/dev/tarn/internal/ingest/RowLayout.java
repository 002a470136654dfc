package dev.tarn.internal.ingest;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Conversions;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of appended rows.
 *
 * @param ids identify the columns through every ALTER TABLE, as Paimon's field ids do
 * @param memberIds do the same for the members of ROWs, by their paths
 * @param declared the columns with their defaults
 */
record RowLayout(
        List<Field> fields, List<Integer> ids, Map<List<String>, Integer> memberIds, List<TableColumn> declared) {
    static RowLayout of(LakeTable table) {
        return new RowLayout(
                table.schema().fields(),
                table.columnIds(),
                table.memberIds(),
                table.schema().columns());
    }

    /** Returns columns that no table governs. */
    static RowLayout fixed(List<Field> fields) {
        return new RowLayout(
                fields,
                IntStream.range(0, fields.size()).boxed().toList(),
                Map.of(),
                TableSchema.of(fields).columns());
    }

    static List<String> inside(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    /** Fills empty vectors of this layout with rows of an earlier one. Each value stays with its column or member. */
    void fill(List<Vector> vectors, Batch rows, RowLayout earlier, ZoneId zone) {
        for (int column = 0; column < fields.size(); column++) {
            int source = earlier.ids.indexOf(ids.get(column));
            for (int row = 0; row < rows.rows(); row++) {
                vectors.get(column)
                        .appendValue(
                                source < 0
                                        ? declared.get(column).valueIfOmitted()
                                        : convert(
                                                rows.column(source).getValue(row),
                                                earlier.column(source),
                                                column(column),
                                                zone));
            }
        }
    }

    private Place column(int column) {
        return new Place(
                this, List.of(fields.get(column).name()), fields.get(column).type());
    }

    /** A column, or something inside one. */
    private record Place(RowLayout layout, List<String> path, Type type) {
        Place inner(String name, Type innerType) {
            return new Place(layout, inside(path, name), innerType);
        }

        List<Place> members() {
            return ((Type.RowOf) type)
                    .fields().stream()
                            .map(member -> inner(member.name(), member.type()))
                            .toList();
        }

        @Nullable
        Integer id() {
            return layout.memberIds.get(path);
        }
    }

    private static @Nullable Object convert(@Nullable Object value, Place from, Place to, ZoneId zone) {
        if (!(value instanceof List<?> items)) {
            return value == null ? null : Conversions.convert(value, from.type(), to.type(), zone);
        }
        List<@Nullable Object> converted = new ArrayList<>();
        if (from.type() instanceof Type.ArrayOf old && to.type() instanceof Type.ArrayOf array) {
            Place source = from.inner("element", old.element());
            Place target = to.inner("element", array.element());
            items.forEach(item -> converted.add(convert(item, source, target, zone)));
        } else if (from.type() instanceof Type.MapOf old && to.type() instanceof Type.MapOf map) {
            for (Object item : items) {
                List<?> entry = (List<?>) item;
                converted.add(Arrays.asList(
                        convert(entry.get(0), from.inner("key", old.key()), to.inner("key", map.key()), zone),
                        convert(entry.get(1), from.inner("value", old.value()), to.inner("value", map.value()), zone)));
            }
        } else if (from.type() instanceof Type.RowOf && to.type() instanceof Type.RowOf) {
            List<Place> sources = from.members();
            List<@Nullable Integer> sourceIds =
                    sources.stream().<@Nullable Integer>map(Place::id).toList();
            for (Place member : to.members()) {
                int source = sourceIds.indexOf(member.id());
                converted.add(source < 0 ? null : convert(items.get(source), sources.get(source), member, zone));
            }
        } else {
            return Conversions.convert(value, from.type(), to.type(), zone);
        }
        return converted;
    }
}
