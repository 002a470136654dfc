package dev.tarn.internal.sql.catalog;

import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.view.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables of one statement. Each is pinned once, however often it is named. */
public final class PinnedTables {
    private final Catalog catalog;
    private final Map<TableSource, Optional<Table>> bySource = new HashMap<>();
    private final Map<TableName, Optional<View>> views = new HashMap<>();
    private final Map<String, Table> byName = new HashMap<>();

    public PinnedTables(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Returns nothing for a name that the catalog lacks. */
    public Optional<Table> find(TableSource source) {
        if (source instanceof DerivedSource derived) {
            return find(derived.table())
                    .flatMap(table ->
                            bySource.computeIfAbsent(source, key -> Optional.of(catalog.derive(table, derived))));
        }
        return bySource.computeIfAbsent(source, this::pin);
    }

    /** Says which sources are about to be asked for, so that remote tables cost one round of requests between them. */
    public void expect(Stream<TableSource> sources) {
        List<TableName> names = sources.map(
                        source -> source instanceof DerivedSource derived ? derived.table() : source)
                .filter(source -> source instanceof TableName && !bySource.containsKey(source))
                .map(TableName.class::cast)
                .toList();
        catalog.tablesAtOnce(names).forEach((name, table) -> bySource.put(name, table.map(this::firstOfItsName)));
    }

    /** Two spellings of a name must not see two snapshots. */
    private Table firstOfItsName(Table table) {
        return byName.computeIfAbsent(table.name(), key -> table);
    }

    public Optional<UserFunction> function(String name) {
        return catalog.function(name);
    }

    /** Makes a source stand for a table, whatever the catalog holds. */
    public void put(TableSource source, Table table) {
        bySource.put(source, Optional.of(table));
    }

    private Optional<Table> pin(TableSource source) {
        if (source instanceof TableName name) {
            return catalog.table(name).map(this::firstOfItsName);
        }
        if (source instanceof Temporary temporary) {
            return temporary instanceof Temporary.OfTable table ? Optional.of(table.rows()) : Optional.empty();
        }
        return Optional.of(
                source instanceof FileSource files ? catalog.read(files) : new RangeTable((RangeSource) source));
    }

    /** Returns the view that a name stands for. A table that another engine has since given the same name hides it. */
    public Optional<View> view(TableName name) {
        return find(name).isPresent() ? Optional.empty() : views.computeIfAbsent(name, catalog::view);
    }

    /** Lists the tables of a database, or none if there is no such database. */
    public List<String> tablesOf(String database) {
        return catalog.databasesBeside(database).stream()
                .filter(database::equalsIgnoreCase)
                .findFirst()
                .map(catalog::tables)
                .orElse(List.of());
    }

    private List<String> names(String database) {
        return Stream.concat(catalog.tables(database).stream(), catalog.views(database).stream())
                .toList();
    }

    /** Words the error for a name that {@link #find} did not find. */
    public String describeMissing(TableName name) {
        if (view(name).isPresent()) {
            return "'" + name + "' is a view, but a table is needed here.";
        }
        List<String> databases = catalog.databasesBeside(name.database());
        Optional<String> database =
                databases.stream().filter(name.database()::equalsIgnoreCase).findFirst();
        if (database.isEmpty()) {
            return "There is no database '" + name.database() + "', so no table '" + name + "'."
                    + Suggestions.didYouMean(name.database(), databases);
        }
        String hint = Suggestions.didYouMean(name.table(), names(database.get()));
        for (int i = 0; i < databases.size() && hint.isEmpty(); i++) {
            if (names(databases.get(i)).stream().anyMatch(name.table()::equalsIgnoreCase)) {
                hint = " Did you mean '" + new TableName(databases.get(i), name.table()) + "'?";
            }
        }
        return "There is no table '" + name + "'." + hint;
    }
}
