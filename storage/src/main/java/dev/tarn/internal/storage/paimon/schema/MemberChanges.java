package dev.tarn.internal.storage.paimon.schema;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.change.Alteration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.LazyField;

/** Puts changes to the members of a ROW in Paimon's terms, and refuses those that a table's options forbid. */
public final class MemberChanges {
    /** The options whose values name members of the rows in a column's array. */
    private static final List<String> NAMING = List.of("fields.%s.nested-key", "fields.%s.nested-sequence-field");

    private MemberChanges() {}

    /**
     * Returns a schema with one member changed, under the same id. Paimon sees only the columns, since it would take a
     * member's new name for its column's in the options.
     */
    public static TableSchema apply(TableSchema schema, Alteration.OfMember alteration, LazyField<Identifier> table)
            throws Catalog.ColumnAlreadyExistException, Catalog.ColumnNotExistException {
        TableSchema columns =
                new TableSchema(0, schema.fields(), schema.highestFieldId(), List.of(), List.of(), Map.of(), null);
        TableSchema changed =
                SchemaManager.generateTableSchema(columns, List.of(of(alteration)), new LazyField<>(() -> true), table);
        return new TableSchema(
                schema.id(),
                changed.fields(),
                changed.highestFieldId(),
                schema.partitionKeys(),
                schema.primaryKeys(),
                schema.options(),
                schema.comment());
    }

    /** A column or a member whose stored values Paimon would read wrongly, with the reason and the remedy. */
    public record Misreading(String path, String explanation) {}

    /** Returns what Paimon would read wrongly in files of an earlier schema. */
    public static Optional<Misreading> misreading(TableSchema earlier, TableSchema later) {
        RowType old = earlier.logicalRowType();
        Stream<Misreading> emptied = emptiedInside("", old, later.logicalRowType())
                .map(row -> new Misreading(
                        row,
                        "in some of its files '%s' would have no member left, and Paimon would read all of it as NULL. Add the new members, rewrite the rows with INSERT OVERWRITE, and then drop the old ones."
                                .formatted(row)));
        // Paimon shows all the ROWs of such files through one object, so a merge that keeps one sees it change to the
        // next.
        Stream<Misreading> aliased = MergeOptions.columnsKeepingEarlierValues(later).stream()
                .filter(column -> !PaimonTypes.memberIds(List.of(column)).isEmpty()
                        && old.containsField(column.id())
                        && !old.getField(column.id()).type().equalsIgnoreNullable(column.type()))
                .map(column -> new Misreading(
                        column.name(),
                        "some of its files would have other members in column '%s', and Paimon's merge of that column would mix their values up. Rebuild it with CREATE OR REPLACE TABLE … AS SELECT."
                                .formatted(column.name())));
        return Stream.concat(emptied, aliased).findFirst();
    }

    private static Stream<String> emptiedInside(String prefix, RowType earlier, RowType later) {
        return later.getFields().stream()
                .filter(field -> earlier.containsField(field.id()))
                .flatMap(field -> emptied(
                        prefix + field.name(), earlier.getField(field.id()).type(), field.type()));
    }

    private static Stream<String> emptied(String path, DataType earlier, DataType later) {
        if (earlier instanceof RowType old && later instanceof RowType row) {
            return row.getFields().stream().anyMatch(member -> old.containsField(member.id()))
                    ? emptiedInside(path + ".", old, row)
                    : Stream.of(path);
        }
        if (earlier instanceof ArrayType old && later instanceof ArrayType array) {
            return emptied(path + ".element", old.getElementType(), array.getElementType());
        }
        return earlier instanceof MapType old && later instanceof MapType map
                ? emptied(path + ".value", old.getValueType(), map.getValueType())
                : Stream.empty();
    }

    private static SchemaChange of(Alteration.OfMember alteration) {
        if (alteration instanceof Alteration.AddMember add) {
            TableColumn member = add.member();
            SchemaChange.Move place = add.after() == null
                    ? SchemaChange.Move.first(member.name())
                    : SchemaChange.Move.after(member.name(), add.after());
            return SchemaChange.addColumn(pathOf(add), PaimonTypes.toPaimon(member), member.comment(), place);
        }
        return alteration instanceof Alteration.RenameMember rename
                ? SchemaChange.renameColumn(pathOf(rename), rename.newName())
                : SchemaChange.dropColumn(pathOf(alteration));
    }

    /** Returns why a table cannot take a change, if it cannot. */
    public static Optional<String> obstacle(TableSchema schema, Alteration.OfMember alteration) {
        String column = alteration.row().get(0);
        boolean places = Stream.of(schema.primaryKeys(), schema.partitionKeys(), schema.bucketKeys())
                .anyMatch(keys -> keys.contains(column));
        if (places || MergeOptions.orderingColumns(schema).contains(column)) {
            return Optional.of("column '%s' places or orders its rows, so its members cannot change".formatted(column));
        }
        if (!(alteration instanceof Alteration.RenameMember)
                && schema.logicalRowType().getField(column).defaultValue() != null) {
            return Optional.of("the default of column '%s' lists its members. First run ALTER COLUMN … DROP DEFAULT"
                    .formatted(column));
        }
        String member = alteration.row().size() > 2 ? alteration.row().get(2) : alteration.name();
        boolean onlyRenamesInside = alteration instanceof Alteration.RenameMember
                && alteration.row().size() > 2;
        return NAMING.stream()
                .map(key -> key.formatted(column))
                .filter(key -> !onlyRenamesInside
                        && Stream.of(schema.options().getOrDefault(key, "").split(",", -1))
                                .anyMatch(name -> name.strip().equals(member)))
                .findFirst()
                .map(key ->
                        "the member '%s' of column '%s' is named by the option '%s'".formatted(member, column, key));
    }

    private static String[] pathOf(Alteration.OfMember alteration) {
        return Stream.concat(alteration.row().stream(), Stream.of(alteration.name()))
                .toArray(String[]::new);
    }
}
