package dev.tarn.internal.sql;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.cast.Coercion;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.scan.TableSchema;
import dev.tarn.internal.vector.type.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Fits rows to a table: its columns, in its order and with its types, and NULL for those that were not named. */
final class InsertTarget {
    private final List<Field> fields;
    private final List<Integer> named = new ArrayList<>();
    private final SqlParserPos position;

    InsertTarget(TableSchema schema, SqlNodeList columns, SqlParserPos position) {
        this.fields = schema.fields();
        this.position = position;
        named.addAll(columns.isEmpty() ? Plans.range(0, fields.size()) : Schemas.find(columns, Field.names(fields)));
    }

    /** Returns the columns to fill, in the order in which rows give them. */
    List<Field> columns() {
        return named.stream().map(fields::get).toList();
    }

    Plan fit(Plan rows) {
        return Plans.project(rows, fitRow(Plans.columns(rows)), Field.names(fields));
    }

    /** Each cell goes straight to its column's type, without meeting the other rows' on the way. */
    Plan fit(List<List<Expr>> rows) {
        return new Plan.Rows(rows.stream().map(this::fitRow).toList(), fields);
    }

    private List<Expr> fitRow(List<Expr> values) {
        if (values.size() != named.size()) {
            throw SqlError.invalid(
                    position,
                    "There are " + named.size() + " columns to fill, but " + values.size() + " values in each row.");
        }
        List<Expr> row = new ArrayList<>(fields.size());
        fields.forEach(field -> row.add(Expressions.nullOf(field.type())));
        for (int i = 0; i < values.size(); i++) {
            Field field = fields.get(named.get(i));
            Expr value = values.get(i);
            if (!Coercion.isCastable(value.type(), field.type())) {
                throw SqlError.invalid(
                        position,
                        "The column '" + field.name() + "' is " + field.type() + ", and cannot take " + value.type()
                                + ".");
            }
            row.set(named.get(i), Coerce.to(value, field.type()));
        }
        return row;
    }
}
