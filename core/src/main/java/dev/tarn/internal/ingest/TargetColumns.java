package dev.tarn.internal.ingest;

import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An ingest's table under one schema, with the columns that it has had since the ingest started.
 *
 * @param history each layout in turn, ending with this schema's
 */
record TargetColumns(LakeTable table, long schemaId, List<RowLayout> history) {
    static TargetColumns of(LakeTable table) {
        return new TargetColumns(table, table.schemaId(), List.of(RowLayout.of(table)));
    }

    TargetColumns next(LakeTable altered) {
        RowLayout layout = RowLayout.of(altered);
        return new TargetColumns(
                altered,
                altered.schemaId(),
                layout.equals(layout())
                        ? history
                        : Stream.concat(history.stream(), Stream.of(layout)).toList());
    }

    RowLayout layout() {
        return history.get(history.size() - 1);
    }

    /** Returns today's name of the column that last had a name, or null if it was dropped. Any other name is returned as it is. */
    @Nullable
    String resolve(String name) {
        for (int age = history.size() - 1; age >= 0; age--) {
            RowLayout layout = history.get(age);
            for (int i = 0; i < layout.fields().size(); i++) {
                if (layout.fields().get(i).name().equalsIgnoreCase(name)) {
                    return nameOf(layout.ids().get(i));
                }
            }
        }
        return name;
    }

    /** Returns null for a column that was dropped. */
    @Nullable
    String nameOf(int id) {
        int place = layout().ids().indexOf(id);
        return place < 0 ? null : layout().fields().get(place).name();
    }
}
