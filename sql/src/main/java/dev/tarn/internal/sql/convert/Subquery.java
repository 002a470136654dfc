package dev.tarn.internal.sql.convert;

import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A subquery as a function of the row around it. The operands of a call are the values to compare, followed by the
 * outer columns that the subquery reads. Inside, each of those is a placeholder: a parameter with a negative index of its own.
 */
public final class Subquery extends SqlSpecialOperator {
    private final RelNode rel;
    private final SqlCall call;
    private final List<Expr> placeholders;

    Subquery(int number, RelNode rel, SqlCall call, List<Expr> placeholders) {
        super("subquery " + number, SqlKind.OTHER);
        this.rel = rel;
        this.call = call;
        this.placeholders = placeholders;
    }

    public RelNode rel() {
        return rel;
    }

    /** Returns how the subquery is used: EXISTS, IN, NOT IN, SOME, ALL, or as a value. */
    public SqlOperator use() {
        return call.getOperator();
    }

    public SqlParserPos position() {
        return call.getParserPosition();
    }

    public List<Expr> placeholders() {
        return placeholders;
    }
}
