package dev.tarn.internal.vector.table.change;

import dev.tarn.internal.vector.table.ColumnDefault;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change to a table's schema. Columns that exist are spelled as the table spells them. */
public sealed interface Alteration {
    /** Adds a column, in which existing rows have NULL, at a position counted from 0. */
    record AddColumn(TableColumn column, int position) implements Alteration {}

    /** Removes a column. */
    record DropColumn(String name) implements Alteration {}

    /** Gives a column another name. */
    record RenameColumn(String name, String newName) implements Alteration {}

    /** Gives the column of the same name this type and nullability and, if there is one, this comment. */
    record ModifyColumn(TableColumn column) implements Alteration {}

    /** Gives a column a default for the rows to come or, with null, none. */
    record SetDefault(String column, @Nullable ColumnDefault value) implements Alteration {}

    /** A change to one member of a ROW. */
    sealed interface OfMember extends Alteration {
        /** Returns the path to the ROW: a column, then members, {@code element} for an array and {@code value} for a map. */
        List<String> row();

        String name();
    }

    /** Adds a member, in which existing rows have NULL, after another or else first. */
    record AddMember(
            List<String> row, TableColumn member, @Nullable String after) implements OfMember {
        @Override
        public String name() {
            return member.name();
        }
    }

    /** Removes a member. */
    record DropMember(List<String> row, String name) implements OfMember {}

    /** Gives a member another name. */
    record RenameMember(List<String> row, String name, String newName) implements OfMember {}

    /** Defines an index, over the columns that the table had before the statement. It builds nothing. */
    record AddIndex(InvertedIndex index) implements Alteration {}

    /** Removes the definition of an index. */
    record DropIndex(String name) implements Alteration {}

    /** Sets an option. */
    record SetOption(String key, String value) implements Alteration {}

    /** Returns an option to its default. */
    record ResetOption(String key) implements Alteration {}
}
