package dev.tarn.internal.sql;

import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.Map;
import java.util.Set;

/**
 * The surroundings in which a statement is planned.
 *
 * @param database the current database
 * @param shortcuts the shortcuts that are switched on
 * @param temporaries the session's own tables and views, by names that match in any case
 */
public record PlanningContext(
        Catalog catalog, String database, Set<Shortcut> shortcuts, Map<String, Temporary> temporaries) {
    public PlanningContext(Catalog catalog, String database, Set<Shortcut> shortcuts) {
        this(catalog, database, shortcuts, Map.of());
    }
}
