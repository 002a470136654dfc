package dev.tarn.internal.statement;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.ViewStatement;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.storage.catalog.Views;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.table.view.View;
import java.util.List;
import java.util.stream.Collectors;

/** Carries out the statements about views. */
final class ViewRunner {
    private final StatementContext context;
    private final Catalogs catalogs;

    ViewRunner(StatementContext context) {
        this.context = context;
        this.catalogs = context.catalogs();
    }

    /** Returns false, having done nothing, for a statement that changes a view. */
    boolean show(ViewStatement statement) {
        if (statement instanceof ViewStatement.ShowAll show) {
            context.stream(
                    ConstantPlans.of("view", catalogs.find(show.database()).viewNames()));
        } else if (statement instanceof ViewStatement.ShowCreate show) {
            context.stream(ConstantPlans.of("statement", List.of(definition(show.view()))));
        } else {
            return false;
        }
        return true;
    }

    void change(ViewStatement statement) {
        if (statement instanceof ViewStatement.Create create) {
            context.checkWritable("CREATE VIEW");
            create(create);
        } else if (statement instanceof ViewStatement.Drop drop) {
            context.checkWritable("DROP VIEW");
            Catalogs.Place place = catalogs.find(drop.view().database());
            if (!viewsOf(place).drop(place.database(), drop.view().table())
                    && (!drop.ifExists() || isTable(drop.view()))) {
                throw missing(drop.view());
            }
        }
    }

    private void create(ViewStatement.Create create) {
        Catalogs.Place place = catalogs.find(create.database());
        TableName name = new TableName(place.spelled(), create.view().name());
        if (isTable(name)) {
            throw new TarnException(
                    ErrorKind.ALREADY_EXISTS, "%s is a table, so it cannot name a view.".formatted(name));
        }
        if (!viewsOf(place).create(place.database(), create.view(), create.orReplace()) && !create.ifNotExists()) {
            throw new TarnException(
                    ErrorKind.ALREADY_EXISTS,
                    "View %s already exists. CREATE OR REPLACE VIEW changes it.".formatted(name));
        }
    }

    private String definition(TableName name) {
        Catalogs.Place place = catalogs.find(name.database());
        View view = viewsOf(place).find(place.database(), name.table()).orElseThrow(() -> missing(name));
        String columns = view.columns().isEmpty()
                ? ""
                : view.columns().stream().map(SqlText::quote).collect(Collectors.joining(", ", " (", ")"));
        return "CREATE VIEW %s.%s%s AS %s"
                .formatted(
                        SqlText.quote(place.catalog().database(place.database())),
                        SqlText.quote(view.name()),
                        columns,
                        view.sql());
    }

    private boolean isTable(TableName name) {
        return catalogs.pin(name).isPresent();
    }

    private static Views viewsOf(Catalogs.Place place) {
        return place.views()
                .orElseThrow(() -> new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "Views in a JDBC or REST catalog are not supported. A view elsewhere can read its tables."));
    }

    private TarnException missing(TableName name) {
        if (isTable(name)) {
            return new TarnException(ErrorKind.INVALID_STATEMENT, "%s is a table, not a view.".formatted(name));
        }
        List<String> known = catalogs.find(name.database()).viewNames();
        return new TarnException(
                ErrorKind.NOT_FOUND,
                "There is no view '%s'.%s".formatted(name, Suggestions.didYouMean(name.table(), known)));
    }
}
