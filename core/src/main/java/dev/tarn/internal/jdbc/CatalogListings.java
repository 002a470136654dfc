package dev.tarn.internal.jdbc;

import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result sets with which {@link DatabaseMetaData} lists a warehouse. A database is a schema, and there are no catalogs. */
final class CatalogListings {
    private static final List<String> TABLE_TYPES = List.of("TABLE", "VIEW");
    /** A run of percent signs, or one character that may be escaped. */
    private static final Pattern PATTERN_PART = Pattern.compile("%+|\\\\?(.)", Pattern.DOTALL);

    private static final Set<String> NUMBERS = Set.of(
            "DATA_TYPE",
            "COLUMN_SIZE",
            "BUFFER_LENGTH",
            "DECIMAL_DIGITS",
            "NUM_PREC_RADIX",
            "NULLABLE",
            "SQL_DATA_TYPE",
            "SQL_DATETIME_SUB",
            "CHAR_OCTET_LENGTH",
            "ORDINAL_POSITION",
            "SOURCE_DATA_TYPE",
            "KEY_SEQ",
            "TYPE",
            "CARDINALITY",
            "PAGES",
            "PRECISION",
            "SEARCHABLE",
            "MINIMUM_SCALE",
            "MAXIMUM_SCALE",
            "FUNCTION_TYPE");

    private static final Set<String> FLAGS =
            Set.of("CASE_SENSITIVE", "UNSIGNED_ATTRIBUTE", "FIXED_PREC_SCALE", "AUTO_INCREMENT", "NON_UNIQUE");

    private final TarnConnection connection;
    private final Catalog catalog;

    CatalogListings(TarnConnection connection) {
        this.connection = connection;
        this.catalog = connection.engine().metadata().catalog();
    }

    ResultSet empty(String header) throws SQLException {
        return list(header, Stream::empty);
    }

    ResultSet types() throws SQLException {
        return list(FixedListings.TYPE_COLUMNS, FixedListings::types);
    }

    ResultSet functions(@Nullable String pattern) throws SQLException {
        return list(FixedListings.FUNCTION_COLUMNS, () -> FixedListings.functions(like(pattern)));
    }

    ResultSet tableTypes() throws SQLException {
        return list("TABLE_TYPE", () -> TABLE_TYPES.stream().map(type -> Map.of("TABLE_TYPE", type)));
    }

    ResultSet schemas(@Nullable String pattern) throws SQLException {
        return list(
                "TABLE_SCHEM TABLE_CATALOG",
                () -> matching(catalog.databases(), pattern).map(database -> Map.of("TABLE_SCHEM", database)));
    }

    ResultSet tables(@Nullable String databases, @Nullable String tables, String @Nullable [] types)
            throws SQLException {
        List<String> wanted = types == null ? TABLE_TYPES : Arrays.asList(types);
        return list(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION",
                () -> TABLE_TYPES.stream()
                        .filter(wanted::contains)
                        .flatMap(type -> names(databases, tables, List.of(type))
                                .map(name -> row(name, Map.of("TABLE_TYPE", type)))));
    }

    ResultSet columns(@Nullable String databases, @Nullable String tables, @Nullable String columns)
            throws SQLException {
        Predicate<String> wanted = like(columns);
        return list(
                """
                TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE TYPE_NAME COLUMN_SIZE BUFFER_LENGTH DECIMAL_DIGITS \
                NUM_PREC_RADIX NULLABLE REMARKS COLUMN_DEF SQL_DATA_TYPE SQL_DATETIME_SUB CHAR_OCTET_LENGTH \
                ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE IS_AUTOINCREMENT \
                IS_GENERATEDCOLUMN""",
                () -> names(databases, tables).flatMap(name -> {
                    List<TableColumn> all = schema(name).columns();
                    return IntStream.range(0, all.size())
                            .filter(i -> wanted.test(all.get(i).name()))
                            .mapToObj(i -> column(name, all.get(i), i + 1));
                }));
    }

    private static Map<String, Object> column(TableName table, TableColumn column, int position) {
        JdbcType type = JdbcType.of(column.type());
        Map<String, Object> row = row(
                table,
                Map.of(
                        "COLUMN_NAME",
                        column.name(),
                        "DATA_TYPE",
                        type.code(),
                        "TYPE_NAME",
                        column.declaredType(),
                        "COLUMN_SIZE",
                        type.precision(),
                        "DECIMAL_DIGITS",
                        type.scale(),
                        "ORDINAL_POSITION",
                        position,
                        "NULLABLE",
                        column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls,
                        "IS_NULLABLE",
                        column.nullable() ? "YES" : "NO",
                        "IS_AUTOINCREMENT",
                        "NO",
                        "IS_GENERATEDCOLUMN",
                        "NO"));
        Optional.ofNullable(column.comment()).ifPresent(comment -> row.put("REMARKS", comment));
        Optional.ofNullable(column.defaultValue()).ifPresent(value -> row.put("COLUMN_DEF", value.sql()));
        return row;
    }

    ResultSet primaryKeys(@Nullable String database, String table) throws SQLException {
        return list(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ PK_NAME",
                () -> named(database, table).flatMap(name -> {
                    List<String> keys = schema(name).primaryKeys();
                    return keys.stream()
                            .sorted()
                            .map(key -> row(name, Map.of("COLUMN_NAME", key, "KEY_SEQ", keys.indexOf(key) + 1)));
                }));
    }

    ResultSet indexes(@Nullable String database, String table, boolean onlyUnique) throws SQLException {
        return list(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE INDEX_QUALIFIER INDEX_NAME TYPE ORDINAL_POSITION COLUMN_NAME ASC_OR_DESC CARDINALITY PAGES FILTER_CONDITION",
                () -> onlyUnique
                        ? Stream.empty()
                        : named(database, table)
                                .flatMap(name -> catalog.table(name).orElse(null) instanceof LakeTable stored
                                        ? stored.indexes().stream().map(index -> index(name, index, stored.schema()))
                                        : Stream.empty()));
    }

    private static Map<String, Object> index(TableName table, InvertedIndex index, TableSchema schema) {
        return row(
                table,
                Map.of(
                        "NON_UNIQUE",
                        true,
                        "INDEX_NAME",
                        index.name(),
                        "TYPE",
                        (int) DatabaseMetaData.tableIndexOther,
                        "ORDINAL_POSITION",
                        1,
                        "COLUMN_NAME",
                        index.target(schema.fields(), UnaryOperator.identity())));
    }

    /** These two are names, not patterns. */
    private Stream<TableName> named(@Nullable String database, String table) {
        return names(null, null)
                .filter(name -> name.table().equalsIgnoreCase(table)
                        && (database == null || name.database().equalsIgnoreCase(database)));
    }

    /** A table dropped since it was listed has no columns. */
    private TableSchema schema(TableName name) {
        return catalog.table(name)
                .map(Table::schema)
                .or(() -> connection.engine().metadata().describeView(name))
                .orElse(TableSchema.of(List.of()));
    }

    private Stream<TableName> names(@Nullable String databases, @Nullable String tables) {
        return names(databases, tables, TABLE_TYPES);
    }

    private Stream<TableName> names(@Nullable String databases, @Nullable String tables, List<String> types) {
        return matching(catalog.databases(), databases).flatMap(database -> {
            List<String> names = types.stream()
                    .flatMap(
                            type -> (type.equals("VIEW") ? catalog.views(database) : catalog.tables(database)).stream())
                    .toList();
            return matching(names, tables).map(table -> new TableName(database, table));
        });
    }

    private static Stream<String> matching(List<String> names, @Nullable String pattern) {
        return names.stream().filter(like(pattern)).sorted();
    }

    private static Predicate<String> like(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        String regex = PATTERN_PART
                .matcher(pattern)
                .results()
                .map(part -> part.group().startsWith("%")
                        ? ".*"
                        : part.group().equals("_") ? "." : Pattern.quote(part.group(1)))
                .collect(Collectors.joining());
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .asMatchPredicate();
    }

    private static Map<String, Object> row(TableName table, Map<String, Object> more) {
        Map<String, Object> row = new HashMap<>(more);
        row.put("TABLE_SCHEM", table.database());
        row.put("TABLE_NAME", table.table());
        return row;
    }

    /** Returns rows given by column name, in which whatever is left out is NULL. */
    private ResultSet list(String header, Supplier<Stream<Map<String, Object>>> rows) throws SQLException {
        List<Field> fields = Arrays.stream(header.split(" "))
                .map(name -> new Field(
                        name,
                        NUMBERS.contains(name)
                                ? Type.Scalar.INTEGER
                                : FLAGS.contains(name) ? Type.Scalar.BOOLEAN : Type.Scalar.VARCHAR))
                .toList();
        Client client = connection.client();
        Cursor cursor = SqlErrors.call(() -> client.list(
                fields,
                rows.get()
                        .map(row -> fields.stream()
                                .map(field -> row.get(field.name()))
                                .toList())
                        .toList()));
        return new TarnResultSet(new TarnStatement(connection), cursor, 0);
    }
}
