package dev.tarn.internal.sql.catalog;

import dev.tarn.internal.vector.failure.Suggestions;
import dev.tarn.internal.vector.scan.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables of one statement. Each is pinned once, however often it is named. */
public final class PinnedTables {
    private final Catalog catalog;
    private final Map<TableSource, Optional<Table>> bySource = new HashMap<>();
    private final Map<String, Table> byName = new HashMap<>();

    public PinnedTables(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Returns nothing for a name that the catalog lacks. */
    public Optional<Table> find(TableSource source) {
        return bySource.computeIfAbsent(source, this::pin);
    }

    private Optional<Table> pin(TableSource source) {
        if (source instanceof TableName name) {
            // Two spellings of a name must not see two snapshots.
            return catalog.table(name).map(table -> byName.computeIfAbsent(table.name(), key -> table));
        }
        return Optional.of(
                source instanceof FileSource files ? catalog.read(files) : new RangeTable((RangeSource) source));
    }

    /** Words the error for a name that {@link #find} did not find. */
    public String describeMissing(TableName name) {
        List<String> databases = catalog.databases();
        Optional<String> database =
                databases.stream().filter(name.database()::equalsIgnoreCase).findFirst();
        if (database.isEmpty()) {
            return "There is no database '" + name.database() + "', so no table '" + name + "'."
                    + Suggestions.didYouMean(name.database(), databases);
        }
        String hint = Suggestions.didYouMean(name.table(), catalog.tables(database.get()));
        for (int i = 0; i < databases.size() && hint.isEmpty(); i++) {
            if (catalog.tables(databases.get(i)).stream().anyMatch(name.table()::equalsIgnoreCase)) {
                hint = " Did you mean '" + new TableName(databases.get(i), name.table()) + "'?";
            }
        }
        return "There is no table '" + name + "'." + hint;
    }
}
