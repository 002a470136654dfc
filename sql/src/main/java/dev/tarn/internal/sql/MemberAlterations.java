package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.AlterClause;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.change.Alteration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNodeList;

/**
 * Looks up the names of the clauses of an ALTER TABLE that concern members of a ROW. A path goes through an array by
 * {@code element}, and through a map by {@code value}, as in {@code orders.element.price}.
 */
final class MemberAlterations {
    /** The ROWs that earlier clauses have changed, by their paths, each with the members that it has by now. */
    private final Map<List<String>, List<Field>> changed = new HashMap<>();

    /** The paths that earlier clauses have added or renamed. */
    private final Set<List<String>> moved = new HashSet<>();

    /** A ROW, with its path as the table spells it. */
    private record Row(List<String> path, List<Field> members) {
        boolean has(SqlIdentifier name) {
            return Field.names(members).stream().anyMatch(name.getSimple()::equalsIgnoreCase);
        }

        int find(SqlIdentifier name) {
            List<String> names = Field.names(members);
            if (!has(name)) {
                throw new SqlError(
                        ErrorKind.NOT_FOUND,
                        name.getParserPosition(),
                        "'%s' has no member '%s'.%s"
                                .formatted(this, name.getSimple(), Suggestions.didYouMean(name.getSimple(), names)));
            }
            return Schemas.find(SqlNodeList.of(name), names).get(0);
        }

        void checkFree(SqlIdentifier name) {
            if (has(name)) {
                throw new SqlError(
                        ErrorKind.ALREADY_EXISTS,
                        name.getParserPosition(),
                        "'%s' already has a member '%s'.".formatted(this, name.getSimple()));
            }
        }

        List<String> pathOf(String member) {
            return Stream.concat(path.stream(), Stream.of(member)).toList();
        }

        @Override
        public String toString() {
            return String.join(".", path);
        }
    }

    Optional<Alteration> add(TableColumn column, AlterClause.Add add, TableColumn member) {
        SqlIdentifier path = add.column().name();
        Row row = rowAround(column, path);
        if (add.ifNotExists() && row.has(last(path))) {
            return Optional.empty();
        }
        row.checkFree(last(path));
        int unlessAfter = add.first() ? 0 : row.members().size();
        int position = add.after() == null ? unlessAfter : row.find(add.after()) + 1;
        String after = position == 0 ? null : row.members().get(position - 1).name();
        row.members().add(position, new Field(member.name(), member.type()));
        moved.add(row.pathOf(member.name()));
        return Optional.of(new Alteration.AddMember(row.path(), member, after));
    }

    Optional<Alteration> drop(TableColumn column, AlterClause.Drop drop) {
        Row row = rowAround(column, drop.column());
        SqlIdentifier name = last(drop.column());
        if (drop.ifExists() && !row.has(name)) {
            return Optional.empty();
        }
        Field dropped = row.members().remove(row.find(name));
        if (row.members().isEmpty()) {
            throw SqlError.invalid(
                    name.getParserPosition(),
                    "'%s' is the only member of '%s', and a ROW needs one.".formatted(dropped.name(), row));
        }
        return Optional.of(new Alteration.DropMember(row.path(), dropped.name()));
    }

    Alteration rename(TableColumn column, AlterClause.Rename rename) {
        Row row = rowAround(column, rename.column());
        int place = row.find(last(rename.column()));
        Field member = row.members().get(place);
        String newName = rename.newName().getSimple();
        if (!member.name().equalsIgnoreCase(newName)) {
            row.checkFree(rename.newName());
        }
        row.members().set(place, new Field(newName, member.type()));
        moved.add(row.pathOf(newName));
        return new Alteration.RenameMember(row.path(), member.name(), newName);
    }

    /** Returns the columns that the clauses so far reach into. */
    Set<String> columns() {
        Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        changed.keySet().forEach(path -> columns.add(path.get(0)));
        return columns;
    }

    /** Follows all of a path but its last name. */
    private Row rowAround(TableColumn column, SqlIdentifier written) {
        List<String> path = List.of(column.name());
        Type type = column.type();
        for (int depth = 1; depth < written.names.size() - 1; depth++) {
            SqlIdentifier step = written.getComponent(depth);
            Row parent = type instanceof Type.RowOf row ? row(path, row) : contents(path, type, step);
            Field member = parent.members().get(parent.find(step));
            path = parent.pathOf(member.name());
            type = member.type();
            if (moved.contains(path)) {
                throw SqlError.invalid(
                        step.getParserPosition(),
                        "An earlier clause adds or renames '%s'. Put this one in a statement of its own."
                                .formatted(String.join(".", path)));
            }
        }
        if (type instanceof Type.RowOf row) {
            return row(path, row);
        }
        throw noRow(path, type, last(written));
    }

    private Row row(List<String> path, Type.RowOf type) {
        return new Row(path, changed.computeIfAbsent(path, first -> new ArrayList<>(type.fields())));
    }

    /** Returns an array or a map as a ROW with the one member that a path may go on through. */
    private static Row contents(List<String> path, Type type, SqlIdentifier step) {
        if (type instanceof Type.ArrayOf array && step.getSimple().equalsIgnoreCase("element")) {
            return new Row(path, List.of(new Field("element", array.element())));
        }
        if (type instanceof Type.MapOf map && step.getSimple().equalsIgnoreCase("value")) {
            return new Row(path, List.of(new Field("value", map.value())));
        }
        if (type instanceof Type.MapOf && step.getSimple().equalsIgnoreCase("key")) {
            throw new SqlError(
                    ErrorKind.UNSUPPORTED,
                    step.getParserPosition(),
                    "The keys of a map cannot be altered, because Paimon reads old files only under the same keys.");
        }
        throw noRow(path, type, step);
    }

    private static SqlError noRow(List<String> path, Type type, SqlIdentifier step) {
        String name = String.join(".", path);
        String hint = type instanceof Type.ArrayOf
                ? " Its elements are '%s.element'.".formatted(name)
                : type instanceof Type.MapOf ? " Its values are '%s.value'.".formatted(name) : "";
        return SqlError.invalid(step.getParserPosition(), "'%s' is %s, not a ROW.%s".formatted(name, type, hint));
    }

    private static SqlIdentifier last(SqlIdentifier path) {
        return path.getComponent(path.names.size() - 1);
    }
}
