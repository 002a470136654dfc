package dev.tarn.internal.sql.bind;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A subquery as a function of the row around it. The operands of a call are the values to compare, followed by the
 * outer columns that the subquery reads. Inside, those appear as {@link Argument}s.
 */
public final class Subquery extends SqlSpecialOperator {
    private final RelNode rel;
    private final SqlCall call;
    private final int compared;

    Subquery(int number, RelNode rel, SqlCall call, int compared) {
        super("subquery " + number, SqlKind.OTHER);
        this.rel = rel;
        this.call = call;
        this.compared = compared;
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

    /** Returns how many of the operands are values to compare. */
    public int compared() {
        return compared;
    }

    /** A column of the enclosing query. */
    public static final class Argument extends SqlSpecialOperator {
        private final int index;

        Argument(int index) {
            super("argument " + index, SqlKind.OTHER);
            this.index = index;
        }

        public int index() {
            return index;
        }
    }
}
