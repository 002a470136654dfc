package dev.tarn.internal.sql.convert;

import dev.tarn.internal.sql.validate.RecursiveUnion;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A converted {@link RecursiveUnion}. */
public final class RecursiveQuery extends BiRel {
    private final SqlCall union;

    RecursiveQuery(RelNode left, RelNode step, SqlCall union) {
        super(left.getCluster(), left.getTraitSet(), left, step);
        this.union = union;
    }

    /** Returns the use of the WITH query that holds the anchor. */
    public WithUse anchor() {
        RelNode rel = left;
        while (!(rel instanceof WithUse)) {
            rel = rel.getInput(0);
        }
        return (WithUse) rel;
    }

    public boolean isDistinct() {
        return !((RecursiveUnion) union.getOperator()).isAll();
    }

    public SqlParserPos position() {
        return union.getParserPosition();
    }

    @Override
    protected RelDataType deriveRowType() {
        return left.getRowType();
    }
}
