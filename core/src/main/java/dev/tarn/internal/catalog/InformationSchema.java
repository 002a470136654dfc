package dev.tarn.internal.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of {@code information_schema}, which list what all catalogs and the session hold. Blocks.
 *
 * @param checkCancelled is run for each table, since there may be many
 */
public record InformationSchema(Metadata metadata, Map<String, Temporary> temporaries, Runnable checkCancelled) {
    static final String DATABASE = "information_schema";

    private static final Map<String, List<Field>> TABLES = Map.of(
            "schemata", fields("catalog_name schema_name"),
            "tables", fields("table_catalog table_schema table_name table_type"),
            "views", fields("table_catalog table_schema table_name view_definition"),
            "columns",
                    fields(
                            "table_catalog table_schema table_name column_name #ordinal_position column_default is_nullable data_type"
                                    + " #numeric_precision #numeric_scale #datetime_precision column_comment"));

    static final List<String> NAMES = TABLES.keySet().stream().sorted().toList();

    /** A table or a view. What takes a request is fetched only for the listing that shows it. */
    private record Entry(
            String catalog,
            String database,
            String name,
            String type,
            Supplier<Optional<TableSchema>> schema,
            Supplier<Optional<View>> view) {
        List<@Nullable Object> row(@Nullable Object... more) {
            List<@Nullable Object> row = new ArrayList<>(List.of(catalog, database, name));
            row.addAll(Arrays.asList(more));
            return row;
        }
    }

    /** A name after {@code #} is that of a number. */
    private static List<Field> fields(String names) {
        return Arrays.stream(names.split(" "))
                .map(name -> name.startsWith("#")
                        ? new Field(name.substring(1), Type.Scalar.INTEGER)
                        : new Field(name, Type.Scalar.VARCHAR))
                .toList();
    }

    /** A stored database of this name comes first. */
    static boolean isMeantBy(String database, Catalogs catalogs) {
        return database.substring(database.indexOf('.') + 1).equalsIgnoreCase(DATABASE)
                && catalogs.find(database).catalog().databases().stream().noneMatch(DATABASE::equalsIgnoreCase);
    }

    /** Serves for describing a view, which may itself read the list of all columns. */
    static Optional<Table> withoutRows(String name) {
        return table(name, listing -> Stream.empty());
    }

    public Optional<Table> find(String name) {
        return table(name, this::rows);
    }

    private static Optional<Table> table(String name, Function<String, Stream<List<@Nullable Object>>> rows) {
        String listing = name.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(TABLES.get(listing))
                .map(fields -> BatchTable.ofJava(
                        DATABASE + "." + listing, fields, rows.apply(listing).toList()));
    }

    private Stream<List<@Nullable Object>> rows(String listing) {
        return switch (listing) {
            case "schemata" ->
                metadata.catalogs().allDatabases().stream()
                        .map(place -> Arrays.<@Nullable Object>asList(catalogOf(place), place.database()));
            case "tables" -> entries().map(entry -> entry.row(entry.type()));
            case "views" ->
                entries().flatMap(entry -> entry.view().get().stream().map(view -> entry.row(view.sql())));
            default -> entries().flatMap(InformationSchema::columns);
        };
    }

    private String catalogOf(Catalogs.Place place) {
        String prefix = place.prefix();
        return prefix.isEmpty() ? metadata.catalogs().names().get(0) : prefix.substring(0, prefix.length() - 1);
    }

    private Stream<Entry> entries() {
        return Stream.concat(
                metadata.catalogs().allDatabases().stream().flatMap(this::entries),
                temporaries.values().stream().map(this::entry));
    }

    private Entry entry(Temporary temporary) {
        String name = temporary.name();
        if (temporary instanceof Temporary.OfView own) {
            return new Entry(
                    Temporary.CATALOG,
                    Temporary.DATABASE,
                    name,
                    "VIEW",
                    () -> metadata.describeView(new TableName(own.view().currentDatabase(), name), temporaries),
                    () -> Optional.of(own.view()));
        }
        TableSchema schema = ((Temporary.OfTable) temporary).rows().schema();
        return new Entry(
                Temporary.CATALOG,
                Temporary.DATABASE,
                name,
                "LOCAL TEMPORARY",
                () -> Optional.of(schema),
                Optional::empty);
    }

    private Stream<Entry> entries(Catalogs.Place place) {
        checkCancelled.run();
        String catalog = catalogOf(place);
        String database = place.prefix() + place.database();
        Stream<Entry> tables = place.tables().stream()
                .map(name -> new Entry(
                        catalog,
                        place.database(),
                        name,
                        "BASE TABLE",
                        () -> schemaOf(new TableName(database, name)),
                        Optional::empty));
        Stream<Entry> views = place.viewNames().stream()
                .map(name -> new Entry(
                        catalog,
                        place.database(),
                        name,
                        "VIEW",
                        () -> {
                            checkCancelled.run();
                            return metadata.describeView(new TableName(database, name));
                        },
                        () -> place.views().flatMap(stored -> stored.find(place.database(), name))));
        return Stream.concat(tables, views);
    }

    /** A table that Tarn cannot read has no columns here, and does not hide those of the others. */
    private Optional<TableSchema> schemaOf(TableName name) {
        checkCancelled.run();
        try {
            return metadata.catalogs().pin(name).map(Table::schema);
        } catch (TarnException e) {
            if (e.kind() == ErrorKind.UNSUPPORTED) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static Stream<List<@Nullable Object>> columns(Entry entry) {
        List<TableColumn> columns =
                entry.schema().get().map(TableSchema::columns).orElse(List.of());
        return IntStream.range(0, columns.size()).mapToObj(i -> column(entry, columns.get(i), i + 1));
    }

    private static List<@Nullable Object> column(Entry entry, TableColumn column, int position) {
        Type type = column.type();
        Type.Decimal decimal = type instanceof Type.Decimal exact ? exact : null;
        return entry.row(
                column.name(),
                position,
                column.defaultValue() == null ? null : column.defaultValue().sql(),
                column.nullable() ? "YES" : "NO",
                type.toString(),
                decimal == null ? null : (Object) decimal.precision(),
                decimal == null ? null : (Object) decimal.scale(),
                type instanceof Type.Timestamp timestamp ? (Object) timestamp.precision() : null,
                column.comment());
    }
}
