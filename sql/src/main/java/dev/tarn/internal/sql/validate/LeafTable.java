package dev.tarn.internal.sql.validate;

import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Types;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;

/** What a name in FROM stands for: a table, a view, a table function or VALUES. */
public final class LeafTable extends AbstractTable {
    private final RelNode rel;
    private final RelDataType row;

    /** @param rows with names that differ */
    public LeafTable(Relation rows) {
        this.rel = rows.rel();
        this.row = Types.row(rows.fields());
    }

    public RelNode rel() {
        return rel;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
        return row;
    }
}
