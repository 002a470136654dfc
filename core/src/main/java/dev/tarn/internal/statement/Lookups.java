package dev.tarn.internal.statement;

import dev.tarn.internal.catalog.ForwardingCatalog;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.DerivedSource;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.lake.Lineage;
import dev.tarn.internal.vector.table.view.MaterializedView;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Notes the tables that the planner asks for, which its optimizer may later find to be needless. */
final class Lookups extends ForwardingCatalog {
    private final Map<String, LakeTable> byDirectory = new ConcurrentHashMap<>();
    private final Set<String> pastOf = ConcurrentHashMap.newKeySet();
    private final Set<TableName> missing = ConcurrentHashMap.newKeySet();

    Lookups(Catalog latest) {
        super(latest);
    }

    @Override
    public Optional<Table> table(TableName name) {
        missing.add(name);
        Optional<Table> found = super.table(name);
        if (found.isPresent() || super.view(name).isPresent()) {
            missing.remove(name);
        }
        if (found.orElse(null) instanceof LakeTable table) {
            byDirectory.put(table.directory(), table);
        }
        return found;
    }

    @Override
    public Table derive(Table table, DerivedSource source) {
        // A system table of the latest snapshot is as clean as that is.
        if (table instanceof LakeTable rows && !(source.moment() instanceof DerivedSource.Latest)) {
            pastOf.add(rows.directory());
        }
        return super.derive(table, source);
    }

    boolean reads(LakeTable table) {
        return byDirectory.containsKey(table.directory());
    }

    boolean readsPastOf(LakeTable table) {
        return pastOf.contains(table.directory());
    }

    boolean missedAny() {
        return !missing.isEmpty();
    }

    /** Returns the {@link Lineage} of rows that are made from these tables. Blocks. */
    Set<String> sources() {
        Set<String> ids = new HashSet<>();
        for (LakeTable table : byDirectory.values()) {
            Lineage lineage = table.maintainable().lineage();
            lineage.id().ifPresent(ids::add);
            if (MaterializedView.isOne(table)) {
                ids.addAll(lineage.sources());
            }
        }
        return ids;
    }
}
