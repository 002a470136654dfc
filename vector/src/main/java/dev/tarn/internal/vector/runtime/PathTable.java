package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.ExprText;
import dev.tarn.internal.vector.table.Bucketing;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ForwardingTable;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A table with some paths as further columns. To the rest of the executor, and to its caches, it is a table like any other. */
final class PathTable implements ForwardingTable {
    private final Table table;
    private final List<ColumnPath> paths;
    private final TableSchema schema;

    PathTable(Table table, List<ColumnPath> paths) {
        TableSchema own = table.schema();
        List<String> names = Field.names(own.fields());
        List<TableColumn> columns = new ArrayList<>(own.columns());
        for (ColumnPath path : paths) {
            columns.add(TableColumn.of(new Field(ExprText.format(path.value(), names), path.type())));
        }
        this.table = table;
        this.paths = List.copyOf(paths);
        this.schema = new TableSchema(columns, own.partitionKeys(), own.primaryKeys(), own.options());
    }

    @Override
    public Table source() {
        return table;
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public Optional<Version> version() {
        List<Expr> values = paths.stream().map(ColumnPath::value).toList();
        return table.version().map(own -> new Version(List.of(own.definition(), values), own.rows()));
    }

    @Override
    public boolean supportsFetch() {
        return table.supportsFetch();
    }

    @Override
    public Optional<Bucketing> bucketing() {
        return table.bucketing();
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        List<Condition> conditions = request.conditions().stream()
                .map(condition ->
                        condition.columns().stream().anyMatch(this::mayFail) ? new Fallible(condition) : condition)
                .toList();
        return table.scan(new ScanRequest(
                request.columns(), paths, conditions, request.order(), request.shortcuts(), request.metrics()));
    }

    private boolean mayFail(int column) {
        int path = column - table.schema().columns().size();
        return path >= 0 && paths.get(path).mayFail();
    }

    /** A condition on a path that may fail, which must therefore stay behind those that guard it. */
    private record Fallible(Condition condition) implements Condition {
        @Override
        public List<Integer> columns() {
            return condition.columns();
        }

        @Override
        public Constraint constraint() {
            return condition.constraint();
        }

        @Override
        public boolean isPure() {
            return false;
        }

        @Override
        public RowFilter newFilter(Arena arena) {
            return condition.newFilter(arena);
        }
    }
}
