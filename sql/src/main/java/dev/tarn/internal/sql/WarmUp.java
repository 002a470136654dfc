package dev.tarn.internal.sql;

import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.DerivedSource;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.parse.Parser;
import dev.tarn.internal.sql.rel.Metadata;
import dev.tarn.internal.sql.resolve.Slots;
import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.view.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Statements that take the planner down its usual paths, with no need of a warehouse. */
final class WarmUp {
    /** The first has only what nearly every query has. */
    static final List<String> STATEMENTS = List.of(
            "SELECT * FROM range(9) a WHERE range > 0 AND range IN (SELECT range FROM range(3) WHERE range = 1) ORDER BY range DESC LIMIT 2",
            "WITH w AS (SELECT * FROM (VALUES (1, 'a')) v(k, s)) SELECT s, count(*), sum(range + 1) FROM w JOIN range(9) ON k = range "
                    + "WHERE s BETWEEN 'a' AND 'b' AND EXISTS (SELECT 1 FROM w x WHERE x.k = w.k) GROUP BY 1 ORDER BY 2",
            "CREATE TABLE t (k INT NOT NULL, s STRING) WITH ('bucket' = '1') AS SELECT 1, CASE WHEN 1 IN (1, 2) THEN 'a' END");

    static final PlanningContext SESSION = new PlanningContext(new EmptyCatalog(), "default", Shortcut.all());

    private WarmUp() {}

    /** Calcite cannot be stopped, so what takes longest is done in steps of its own, in the order that a statement would do it. */
    static boolean run(BooleanSupplier stopped, BooleanSupplier hurried) {
        Planner planner = new Planner();
        Tokens first = Tokens.of(STATEMENTS.get(0));
        List<Runnable> steps = new ArrayList<>(
                List.of(() -> new Slots(first, List.of()), () -> Parser.parse(first), Metadata::newCluster));
        int essential = steps.size() + 1;
        STATEMENTS.forEach(sql -> steps.add(() -> planner.plan(sql, List.of(), SESSION)));
        for (int i = 0; i < (hurried.getAsBoolean() ? essential : steps.size()); i++) {
            if (stopped.getAsBoolean()) {
                return false;
            }
            steps.get(i).run();
        }
        return true;
    }

    private static final class EmptyCatalog implements Catalog {
        @Override
        public List<String> databases() {
            return List.of();
        }

        @Override
        public List<String> tables(String database) {
            return List.of();
        }

        @Override
        public List<String> views(String database) {
            return List.of();
        }

        @Override
        public Optional<View> view(TableName name) {
            return Optional.empty();
        }

        @Override
        public Optional<Table> table(TableName name) {
            return Optional.empty();
        }

        @Override
        public Table derive(Table table, DerivedSource source) {
            return table;
        }

        @Override
        public Table read(FileSource source) {
            throw new UnsupportedOperationException("warming up reads no files");
        }
    }
}
