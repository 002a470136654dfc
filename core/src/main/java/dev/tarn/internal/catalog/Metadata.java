package dev.tarn.internal.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.Planner;
import dev.tarn.internal.sql.PlanningContext;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.PinnedTables;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables and views for a caller that reads no rows, and so keeps no snapshot from expiring. */
public record Metadata(NameSources sources, Catalogs catalogs, Settings settings, Planner planner) {

    public Catalog catalog() {
        return new StatementCatalog(
                sources,
                name -> Optional.empty(),
                InformationSchema::withoutRows,
                catalogs,
                new StatementPins(new SnapshotLeases(), 0),
                settings,
                Duration.ZERO,
                () -> {});
    }

    /** Returns a table as it is now, or fails as a query of it would. */
    public LakeTable pin(TableName name) {
        PinnedTables tables = new PinnedTables(catalog());
        Table table = tables.find(name)
                .orElseThrow(() -> new TarnException(ErrorKind.NOT_FOUND, tables.describeMissing(name)));
        if (table instanceof LakeTable stored) {
            return stored;
        }
        throw new TarnException(
                ErrorKind.INVALID_STATEMENT, "%s is a system view, not a stored table.".formatted(table.name()));
    }

    /** Returns the columns of a view, or nothing if it is gone or no longer works. */
    public Optional<TableSchema> describeView(TableName view) {
        return describeView(view, Map.of());
    }

    Optional<TableSchema> describeView(TableName view, Map<String, Temporary> temporaries) {
        PlanningContext session = new PlanningContext(catalog(), view.database(), settings.shortcuts(), temporaries);
        try {
            return Optional.of(
                    ((Statement.Describe) planner.plan("DESCRIBE " + SqlText.quote(view.table()), List.of(), session))
                            .schema());
        } catch (TarnException e) {
            return Optional.empty();
        }
    }
}
