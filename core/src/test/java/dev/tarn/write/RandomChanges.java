package dev.tarn.write;

import static dev.tarn.write.Model.A;
import static dev.tarn.write.Model.B;
import static dev.tarn.write.Model.K;
import static dev.tarn.write.Model.P;
import static dev.tarn.write.Model.SEQ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Runs random statements on the table t, and does the same to its model. */
final class RandomChanges {
    private static final int PARTITIONS = 2;
    private static final int KEYS = 12;

    final Model model;
    final List<String> log = new ArrayList<>();
    private final Tarn tarn;
    private final TableKind kind;
    private final Random random;
    private int names;

    private record Where(String sql, Predicate<List<Long>> test) {}

    RandomChanges(Tarn tarn, TableKind kind, Random random) {
        this.tarn = tarn;
        this.kind = kind;
        this.random = random;
        this.model = new Model(kind.merging);
        execute(kind.createStatement());
        insert();
    }

    void step() {
        switch (random.nextInt(16)) {
            case 0, 1, 2, 3, 4 -> insert();
            case 5, 6, 7 -> update();
            case 8, 9 -> delete();
            case 10, 11 -> merge();
            case 12, 13 -> alter();
            case 14 -> execute("CALL sys.compact('t', partitions => 'p=%d')".formatted(random.nextInt(PARTITIONS)));
            default -> replacePartition();
        }
    }

    private void insert() {
        List<List<Long>> rows = randomRows();
        expect("INSERT INTO t VALUES " + values(rows), rows.size());
        rows.forEach(model::insert);
    }

    private void replacePartition() {
        long partition = random.nextInt(PARTITIONS);
        long removed = model.delete(row -> row.get(P) == partition);
        if (random.nextBoolean()) {
            expect("TRUNCATE TABLE t PARTITION (p = %d)".formatted(partition), removed);
            return;
        }
        List<List<Long>> rows = randomRows();
        rows.forEach(row -> row.set(P, partition));
        expect("INSERT OVERWRITE t VALUES " + values(rows), rows.size());
        rows.forEach(model::insert);
    }

    private void update() {
        Where where = randomWhere();
        int column = randomValueColumn();
        boolean toNull = random.nextInt(4) == 0;
        String sql = "UPDATE t SET %s = %s WHERE %s"
                .formatted(model.columns.get(column), toNull ? "NULL" : "k - seq", where.sql());
        List<List<Long>> matches = model.rows.stream().filter(where.test()).toList();
        if (!model.canUpdate()
                || (toNull && !model.canSetNull(column) && matches.stream().anyMatch(row -> row.get(column) != null))) {
            expectRefusal(sql);
            return;
        }
        expect(sql, matches.size());
        matches.forEach(row -> row.set(column, toNull ? null : row.get(K) - row.get(SEQ)));
    }

    private void delete() {
        Where where = randomWhere();
        String sql = "DELETE FROM t WHERE " + where.sql();
        if (model.canDelete()) {
            expect(sql, model.delete(where.test()));
        } else {
            expectRefusal(sql);
        }
    }

    private void merge() {
        List<List<Long>> source = new ArrayList<>();
        randomRows().stream()
                .filter(row -> source.stream().noneMatch(other -> Model.sameKey(row, other)))
                .forEach(source::add);
        int column = randomValueColumn();
        String sql = "MERGE INTO t USING (VALUES %s) s(nested, %s) ON t.p = s.p AND t.k = s.k"
                        .formatted(values(source), String.join(", ", model.columns))
                + (model.canDelete() ? " WHEN MATCHED AND s.seq = 0 THEN DELETE" : "")
                + (model.canUpdate()
                        ? " WHEN MATCHED THEN UPDATE SET %s = s.seq + t.seq".formatted(model.columns.get(column))
                        : "")
                + " WHEN NOT MATCHED THEN INSERT *";
        long changed = 0;
        for (List<Long> row : source) {
            List<List<Long>> matches = model.rows.stream()
                    .filter(other -> Model.sameKey(row, other))
                    .toList();
            if (matches.isEmpty()) {
                model.insert(row);
                changed++;
            } else if (model.canDelete() && row.get(SEQ) == 0) {
                changed += model.delete(other -> Model.sameKey(row, other));
            } else if (model.canUpdate()) {
                matches.forEach(match -> match.set(column, row.get(SEQ) + match.get(SEQ)));
                changed += matches.size();
            }
        }
        expect(sql, changed);
    }

    private void alter() {
        int column = randomValueColumn();
        String name = model.columns.get(column);
        int choice = random.nextInt(5);
        if (choice == 0) {
            model.columns.set(column, "renamed" + ++names);
            execute("ALTER TABLE t RENAME COLUMN %s TO %s".formatted(name, model.columns.get(column)));
        } else if (choice == 1) {
            execute("ALTER TABLE t MODIFY %s BIGINT".formatted(name));
        } else if (choice == 2 && kind.hasFixedBuckets()) {
            execute("ALTER TABLE t SET ('bucket' = '%d')".formatted(1 + random.nextInt(3)));
        } else if (column > B) {
            execute("ALTER TABLE t DROP COLUMN " + name);
            model.columns.remove(column);
            model.rows.forEach(row -> row.remove(column));
        } else {
            // The name of a column that was dropped, if there is one.
            String added = model.columns.contains("c") ? "added" + ++names : "c";
            execute("ALTER TABLE t ADD COLUMN %s INT".formatted(added));
            model.columns.add(added);
            model.rows.forEach(row -> row.add(null));
        }
    }

    private int randomValueColumn() {
        return A + random.nextInt(model.columns.size() - A);
    }

    private Where randomWhere() {
        long key = random.nextInt(KEYS);
        int column = randomValueColumn();
        String name = model.columns.get(column);
        return switch (random.nextInt(4)) {
            case 0 ->
                new Where("k IN (%d, %d)".formatted(key, key + 1), row -> row.get(K) == key || row.get(K) == key + 1);
            case 1 -> new Where("p = 0 AND k < " + key, row -> row.get(P) == 0 && row.get(K) < key);
            case 2 -> new Where(name + " IS NULL AND k > " + key, row -> row.get(column) == null && row.get(K) > key);
            default -> new Where(name + " > " + key, row -> row.get(column) != null && row.get(column) > key);
        };
    }

    private List<List<Long>> randomRows() {
        List<List<Long>> rows = new ArrayList<>();
        for (int count = 1 + random.nextInt(8); count > 0; count--) {
            List<Long> row =
                    new ArrayList<>(List.of(random.nextLong(PARTITIONS), random.nextLong(KEYS), random.nextLong(4)));
            while (row.size() < model.columns.size()) {
                row.add(random.nextInt(4) == 0 ? null : random.nextLong(KEYS));
            }
            rows.add(row);
        }
        return rows;
    }

    private static String values(List<List<Long>> rows) {
        return rows.stream().map(Model::literal).collect(Collectors.joining(", "));
    }

    private long execute(String sql) {
        log.add(sql);
        return tarn.execute(sql);
    }

    private void expect(String sql, long rows) {
        assertThat(execute(sql)).as("row count").isEqualTo(rows);
    }

    private void expectRefusal(String sql) {
        Probes.failure(ErrorKind.UNSUPPORTED, () -> execute(sql));
    }
}
