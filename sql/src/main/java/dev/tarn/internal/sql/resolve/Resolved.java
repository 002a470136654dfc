package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.vector.expression.Expr;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A resolved expression. One that reads no column is typed at once, and reaches Calcite as a single call. */
sealed interface Resolved {
    /** An expression that is already typed. */
    record Constant(Expr value, SqlParserPos position) implements Resolved {}

    /** An expression whose names Calcite has yet to resolve. */
    record Node(SqlNode node) implements Resolved {}
}
