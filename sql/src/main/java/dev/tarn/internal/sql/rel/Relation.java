package dev.tarn.internal.sql.rel;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A query in relational algebra.
 *
 * @param names of its columns as the user sees them, which may repeat
 */
public record Relation(RelNode rel, List<String> names) {
    public List<Expr> columns() {
        return Rels.columns(rel);
    }

    public List<Field> fields() {
        return columns().stream()
                .map(column -> new Field(names.get(((Expr.ColumnRef) column).index()), column.type()))
                .toList();
    }

    public Relation project(List<Expr> expressions, List<String> newNames) {
        return new Relation(Rels.project(rel, expressions, newNames), newNames);
    }

    public Relation filter(List<Expr> conditions) {
        return new Relation(Rels.filter(rel, conditions), names);
    }

    /** Returns the same columns from other operators. */
    public Relation with(RelNode other) {
        return new Relation(other, names);
    }
}
