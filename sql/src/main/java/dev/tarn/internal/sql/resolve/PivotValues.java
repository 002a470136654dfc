package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.TableForm;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;

/** The values that first queries have found for those keys of PIVOT that have no list. It outlives each attempt to plan a statement. */
public final class PivotValues {
    private final IdentityHashMap<TableForm.Axis, List<String>> found = new IdentityHashMap<>();

    /** Ends an attempt to plan. The next one gets further, once {@link #put} has been given the values of the query. */
    public static final class Missing extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final transient TableForm.Axis axis;
        private final transient SqlNode query;

        private Missing(TableForm.Axis axis, SqlNode query) {
            super(null, null, false, false);
            this.axis = axis;
            this.query = query;
        }

        public TableForm.Axis axis() {
            return axis;
        }

        /** Returns a parsed query that stands alone, but for any columns of outer queries. */
        public SqlNode query() {
            return query;
        }
    }

    public void put(TableForm.Axis axis, List<String> values) {
        found.put(axis, values);
    }

    public boolean isEmpty() {
        return found.isEmpty();
    }

    List<String> get(TableForm.Axis axis, Supplier<SqlNode> query) {
        List<String> values = found.get(axis);
        if (values == null) {
            throw new Missing(axis, query.get());
        }
        return values;
    }
}
