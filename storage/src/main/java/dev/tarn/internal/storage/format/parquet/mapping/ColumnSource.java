package dev.tarn.internal.storage.format.parquet.mapping;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.ColumnPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a table column's values come from, for one file. */
public sealed interface ColumnSource {
    /** Returns the column's type in the table, in which its values are delivered. */
    Type type();

    /** Returns the source of a column that the file is known to lack. */
    static ColumnSource missing(Type type) {
        return new Constant(type, null);
    }

    /** A part of another column, which is found among the same sources. */
    record Part(ColumnPath path) implements ColumnSource {
        @Override
        public Type type() {
            return path.type();
        }
    }

    /** Every row has one physical value, as in a partition column. */
    record Constant(Type type, @Nullable Object value) implements ColumnSource {}

    /**
     * A field of the file, or a member of one. It is found by id; where the file has no ids, by name, preferring the
     * exact spelling to one that differs in case. A field that is not found is NULL.
     *
     * @param id the field id, or {@link #NO_ID} to match by name alone
     * @param name the name that the field had when the file was written
     * @param members an array's element, a map's key and value (both matched by position), or a row's members
     * @param presumed whether the type is only our choice. An INT96 with more digits is then refused, and not cut to fit.
     */
    record Stored(int id, String name, Type type, List<Stored> members, boolean presumed) implements ColumnSource {
        public static final int NO_ID = Integer.MIN_VALUE;

        public Stored(int id, String name, Type type, List<Stored> members) {
            this(id, name, type, members, false);
        }

        public Stored asPresumed() {
            return new Stored(
                    id, name, type, members.stream().map(Stored::asPresumed).toList(), true);
        }

        /** Describes a field that is matched by name at every level. */
        public static Stored byName(String name, Type type) {
            List<Field> members = List.of();
            if (type instanceof Type.ArrayOf array) {
                members = List.of(new Field("element", array.element()));
            } else if (type instanceof Type.MapOf map) {
                members = map.entry().fields();
            } else if (type instanceof Type.RowOf row) {
                members = row.fields();
            }
            return new Stored(
                    NO_ID,
                    name,
                    type,
                    members.stream()
                            .map(member -> byName(member.name(), member.type()))
                            .toList());
        }
    }
}
