package dev.tarn.internal.sql.resolve;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Stands in a FROM clause for a query that is resolved already, so that a rewrite can build on its columns. */
final class ResolvedTable extends SqlSpecialOperator {
    private final ResolvedQuery query;

    private ResolvedTable(ResolvedQuery query) {
        super("A query", SqlKind.OTHER);
        this.query = query;
    }

    /** Returns an item of FROM, whose columns are known only to {@link #column}. It may be resolved once. */
    static SqlNode of(ResolvedQuery query) {
        SqlParserPos position = query.node().getParserPosition();
        List<SqlNode> operands = new ArrayList<>();
        operands.add(new ResolvedTable(query).createCall(position));
        operands.add(new SqlIdentifier("\0resolved", position));
        for (int i = 0; i < query.names().size(); i++) {
            operands.add(column(i, position));
        }
        return SqlStdOperatorTable.AS.createCall(position, operands);
    }

    static SqlNode column(int index, SqlParserPos position) {
        return new SqlIdentifier("\0column " + index, position);
    }

    ResolvedQuery query() {
        return query;
    }
}
