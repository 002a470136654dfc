package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.UniqueNames;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.view.MaterializedView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Makes a table's schema from CREATE TABLE. */
final class Schemas {
    private Schemas() {}

    /** @param selected the columns of AS SELECT, which serve where none are declared */
    static TableSchema declared(Command.CreateTable create, List<Field> selected, QueryResolver resolver) {
        List<TableColumn> columns = create.columns().isEmpty() ? derive(selected) : declare(create.columns(), resolver);
        SqlParserPos position = create.table().getParserPosition();
        if (columns.isEmpty()) {
            throw SqlError.invalid(position, "A table needs a list of columns, LIKE, or AS SELECT.");
        }
        if (columns.size() > Limits.COLUMNS) {
            throw new SqlError(ErrorKind.LIMIT_EXCEEDED, position, "The table has more than 10,000 columns.");
        }
        if (create.primaryKeys().size() > 1) {
            throw SqlError.invalid(
                    create.primaryKeys().get(1).get(0).getParserPosition(),
                    "A table has only one PRIMARY KEY, which may list several columns.");
        }
        List<String> names = columns.stream().map(TableColumn::name).toList();
        List<Integer> primaryKeys = create.primaryKeys().isEmpty()
                ? List.of()
                : find(create.primaryKeys().get(0), names);
        Stream.concat(primaryKeys.stream(), find(create.partitionKeys(), names).stream())
                .forEach(key -> Coercion.checkComparable(columns.get(key).type(), "part of a key"));
        for (int key : primaryKeys) {
            columns.set(key, columns.get(key).notNull());
        }
        return new TableSchema(
                List.copyOf(columns),
                find(create.partitionKeys(), names).stream().map(names::get).toList(),
                primaryKeys.stream().map(names::get).toList(),
                options(create.options()));
    }

    /** Returns a copy of another table's schema, in which the statement's own clauses come first. */
    static TableSchema like(Command.CreateTable create, TableSchema model) {
        List<String> names = Field.names(model.fields());
        List<Integer> partitionKeys = find(create.partitionKeys(), names);
        partitionKeys.forEach(
                key -> Coercion.checkComparable(model.columns().get(key).type(), "part of a key"));
        Map<String, String> options = new LinkedHashMap<>(model.options());
        options.keySet().removeIf(key -> key.equals("path") || MaterializedView.isPartOfDefinition(key));
        options.putAll(options(create.options()));
        return new TableSchema(
                model.columns(),
                partitionKeys.isEmpty()
                        ? model.partitionKeys()
                        : partitionKeys.stream().map(names::get).toList(),
                model.primaryKeys(),
                options);
    }

    /** Takes the last part of a name with dots. */
    static TableColumn column(Command.Column written, QueryResolver resolver) {
        Field field = new Field(Util.last(written.name().names), written.type().type());
        return new TableColumn(
                field.name(),
                field.type(),
                written.type().ofColumn(),
                written.nullable(),
                written.comment(),
                Defaults.declare(written.defaultValue(), field, resolver));
    }

    /** Returns the place of each name in a list of columns. */
    static List<Integer> find(SqlNodeList written, List<String> columns) {
        Map<String, List<Integer>> places = Plans.range(0, columns.size()).stream()
                .collect(Collectors.groupingBy(
                        columns::get, () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER), Collectors.toList()));
        Set<Integer> found = new LinkedHashSet<>();
        for (SqlNode node : written) {
            String name = ((SqlIdentifier) node).getSimple();
            List<Integer> named = places.get(name);
            if (named == null) {
                throw new SqlError(
                        ErrorKind.NOT_FOUND,
                        node.getParserPosition(),
                        "There is no column '" + name + "'." + Suggestions.didYouMean(name, columns));
            }
            int place = named.size() == 1 ? named.get(0) : columns.indexOf(name);
            if (place < 0) {
                throw SqlError.differByCase(
                        node.getParserPosition(), columns.get(named.get(0)), columns.get(named.get(1)));
            }
            if (!found.add(place)) {
                throw twice(node, name);
            }
        }
        return List.copyOf(found);
    }

    private static List<TableColumn> declare(List<Command.Column> written, QueryResolver resolver) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<TableColumn> columns = new ArrayList<>();
        for (Command.Column column : written) {
            String name = column.name().getSimple();
            if (!names.add(name)) {
                throw twice(column.name(), name);
            }
            columns.add(column(column, resolver));
        }
        return columns;
    }

    private static List<TableColumn> derive(List<Field> selected) {
        UniqueNames names = new UniqueNames();
        List<TableColumn> columns = new ArrayList<>();
        selected.forEach(field ->
                columns.add(TableColumn.of(new Field(names.add(field.name()), storable(field.type(), field.name())))));
        return columns;
    }

    private static Type storable(Type type, String column) {
        if (type instanceof Type.ArrayOf array) {
            return new Type.ArrayOf(storable(array.element(), column));
        } else if (type instanceof Type.MapOf map) {
            return new Type.MapOf(storable(map.key(), column), storable(map.value(), column));
        } else if (type instanceof Type.RowOf row) {
            return new Type.RowOf(row.fields().stream()
                    .map(field -> new Field(field.name(), storable(field.type(), column)))
                    .toList());
        } else if (type.isInterval()) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "The column '" + column + "' is an interval, which a table cannot store. Convert it to a number.");
        }
        return type == Type.Scalar.NULL ? Type.Scalar.INTEGER : type;
    }

    static Map<String, String> options(List<Command.Option> written) {
        Map<String, String> options = new LinkedHashMap<>();
        for (Command.Option option : written) {
            if (options.put(option.key(), option.value()) != null) {
                throw SqlError.invalid(option.position(), "The option '" + option.key() + "' is given twice.");
            }
        }
        return Collections.unmodifiableMap(options);
    }

    static SqlError twice(SqlNode place, String name) {
        return SqlError.invalid(place.getParserPosition(), "The column '" + name + "' is named twice.");
    }
}
