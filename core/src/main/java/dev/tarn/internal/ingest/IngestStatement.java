package dev.tarn.internal.ingest;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.statement.WriteExecutor;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The statement of an ingest's checkpoints, which keeps each value in its column however the table is altered. */
final class IngestStatement implements AutoCloseable {
    private final Pipeline runner;
    private final @Nullable ArrivalOrder order;
    private final TableName target;
    private final @Nullable String pipeline;
    private final int firstWidth;
    private final boolean hasTargetColumns;

    /**
     * Plans the statement, and refuses a faulty one.
     *
     * @param incoming a table with the columns that the rows have at the start
     */
    IngestStatement(Client client, IngestRequest request, TableName target, LakeTable table, Table incoming) {
        this.runner = new Pipeline(client, request.database());
        this.target = target;
        this.pipeline = request.pipeline();
        this.firstWidth = incoming.schema().fields().size();
        this.hasTargetColumns = request.hasTargetColumns();
        String sql = sql(TargetColumns.of(table), incoming.schema().fields());
        boolean joins = runner.check(sql, incoming);
        this.order = joins && !table.schema().primaryKeys().isEmpty() && incoming instanceof BatchTable appended
                ? ArrivalOrder.find(sql, appended, this::plans)
                : null;
    }

    private boolean plans(String sql, Table incoming) {
        try {
            runner.check(sql, incoming);
            return true;
        } catch (TarnException e) {
            if (Checkpointer.mayPass(e) || e.kind() == ErrorKind.CANCELLED) {
                throw e;
            }
            return false;
        }
    }

    /** Writes some rows to the table, unless it no longer has these columns. The snapshot, if there is one, gets the properties. */
    WriteExecutor.Outcome run(TargetColumns columns, Table rows, Map<String, String> properties) {
        String sql = sql(columns, rows.schema().fields());
        return order != null && rows instanceof BatchTable appended
                ? runner.run(order.sorted(sql), columns.schemaId(), ArrivalOrder.numbered(appended), properties)
                : runner.run(sql, columns.schemaId(), rows, properties);
    }

    /** Cancels the run in progress, waits for it, and refuses any other. */
    @Override
    public void close() {
        runner.close();
    }

    private String sql(TargetColumns columns, List<Field> incoming) {
        if (pipeline == null) {
            return copy(columns, incoming);
        }
        RowLayout first = columns.history().get(0);
        InsertHead head = first.ids().equals(columns.layout().ids()) ? null : InsertHead.of(pipeline);
        if (head == null || (head.selectsAll() && (hasTargetColumns || incoming.size() != firstWidth))) {
            return pipeline;
        }
        // Positions meant the columns that the table had at the start.
        List<String> names = new ArrayList<>();
        for (int i = 0; i < first.ids().size(); i++) {
            String name = columns.nameOf(first.ids().get(i));
            if (name == null) {
                throw new TarnException(
                        ErrorKind.NOT_FOUND,
                        "The pipeline fills column '%s' of table %s, which has been dropped. Start the ingest again with a pipeline that leaves it out."
                                .formatted(first.fields().get(i).name(), target));
            }
            names.add(name);
        }
        return head.withColumns(names);
    }

    /** Copies each incoming column to the target's that has its name, or had it. */
    private String copy(TargetColumns columns, List<Field> incoming) {
        StringJoiner filled = new StringJoiner(", ");
        StringJoiner read = new StringJoiner(", ");
        for (Field field : incoming) {
            String name = columns.resolve(field.name());
            if (name != null) {
                filled.add(SqlText.quote(name));
                read.add(SqlText.quote(field.name()));
            }
        }
        return "INSERT INTO %s (%s) SELECT %s FROM %s".formatted(target.quoted(), filled, read, Pipeline.INCOMING);
    }
}
