package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the executor wants of a table. Columns are numbered as in the table's schema, and then come the paths.
 *
 * @param columns the columns of each batch, in order; may be empty, and may hold {@link #ROW_ID}
 * @param paths parts of columns, which the other components may name like any column; only for a table that {@link Table#supportsPaths}
 * @param conditions every one must hold for a row to be returned
 * @param order the order in which a top-N would like the data visited; rows may still come in any order
 * @param shortcuts the shortcuts that are switched on
 */
public record ScanRequest(
        List<Integer> columns,
        List<ColumnPath> paths,
        List<Condition> conditions,
        @Nullable Order order,
        Set<Shortcut> shortcuts,
        ScanMetrics metrics) {
    /** A BIGINT, never negative, that identifies a row within one {@link Scan}. */
    public static final int ROW_ID = -1;

    /**
     * A BIGINT that says how many rows a row stands for. It may be a column of a request whose conditions read only
     * partition columns. The scan may then replace rows of one partition by others, so long as the weights add up to their
     * number, and each column keeps its least and greatest value.
     */
    public static final int WEIGHT = -2;

    /** Creates one without paths. */
    public ScanRequest(
            List<Integer> columns,
            List<Condition> conditions,
            @Nullable Order order,
            Set<Shortcut> shortcuts,
            ScanMetrics metrics) {
        this(columns, List.of(), conditions, order, shortcuts, metrics);
    }

    /** Returns what all conditions demand now. Ask again later: it may have tightened. */
    public Constraint constraint() {
        List<Constraint> parts = new ArrayList<>(conditions.size());
        for (Condition condition : conditions) {
            parts.add(condition.constraint());
        }
        return Constraint.allOf(parts);
    }

    /** Returns that constraint for one kind of pruning, or none if it is switched off. */
    public Constraint constraintFor(Shortcut pruning) {
        return uses(pruning) ? constraint() : Constraint.anything();
    }

    /** Returns the same request for other columns. */
    public ScanRequest of(List<Integer> otherColumns) {
        return new ScanRequest(otherColumns, paths, conditions, order, shortcuts, metrics);
    }

    public boolean uses(Shortcut shortcut) {
        return shortcuts.contains(shortcut);
    }

    /** The rows wanted first are those with the lowest or, if descending, the highest values of a column. */
    public record Order(int column, boolean descending) {}
}
