package dev.tarn.internal.sql;

import static java.util.Objects.requireNonNullElseGet;

import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Fits rows to a table: its columns, in its order and with its types, and defaults for those that were not named. */
final class InsertTarget {
    private final List<TableColumn> declared;
    private final List<Field> fields;
    private final Map<String, Expr> partition;
    private final List<Integer> named;
    private final SqlParserPos position;

    /** @param partition the columns that have one value in all rows */
    InsertTarget(TableSchema schema, Map<String, Expr> partition, SqlNodeList columns, SqlParserPos position) {
        this.declared = schema.columns();
        this.fields = schema.fields();
        this.partition = partition;
        this.position = position;
        List<Integer> open = Plans.range(0, fields.size()).stream()
                .filter(column -> !partition.containsKey(fields.get(column).name()))
                .toList();
        this.named = columns.isEmpty() ? open : Schemas.find(columns, Field.names(fields));
        if (!partition.isEmpty() && !Set.copyOf(open).containsAll(named)) {
            throw SqlError.invalid(position, "A column that PARTITION gives a value cannot be in the column list too.");
        }
    }

    /** Returns the columns to fill, in the order in which rows give them. */
    List<Field> columns() {
        return named.stream().map(fields::get).toList();
    }

    /** Returns VALUES with its columns' defaults in place of the word DEFAULT, and any other query as it is. */
    SqlNode withDefaults(SqlNode query) {
        if (query.getKind() != SqlKind.VALUES) {
            return query;
        }
        SqlCall values = (SqlCall) query;
        List<SqlNode> rows = values.getOperandList().stream()
                .map(row -> rowWithDefaults((SqlCall) row))
                .toList();
        return values.getOperator().createCall(values.getParserPosition(), rows);
    }

    private SqlNode rowWithDefaults(SqlCall row) {
        if (row.getOperandList().stream().noneMatch(Defaults::isKeyword)) {
            return row;
        }
        checkWidth(named.size(), row.operandCount(), position);
        List<SqlNode> cells = IntStream.range(0, named.size())
                .mapToObj(i -> Defaults.resolve(row.operand(i), declared.get(named.get(i))))
                .toList();
        return row.getOperator().createCall(row.getParserPosition(), cells);
    }

    Plan rowOfDefaults() {
        return fit(List.of(named.stream().map(declared::get).map(Defaults::of).toList()));
    }

    Relation fit(Relation rows) {
        return rows.project(fitRow(rows.columns()), Field.names(fields));
    }

    /** Each cell goes straight to its column's type, without meeting the other rows' on the way. */
    Plan fit(List<List<Expr>> rows) {
        return new Plan.Rows(rows.stream().map(this::fitRow).toList(), fields);
    }

    static Expr fit(Expr value, Field column, SqlParserPos position) {
        return SqlError.at(position, () -> Coerce.toColumn(value, column));
    }

    static void checkWidth(int columns, int values, SqlParserPos position) {
        if (values != columns) {
            throw SqlError.invalid(
                    position, "There are " + columns + " columns to fill, but " + values + " values in each row.");
        }
    }

    private List<Expr> fitRow(List<Expr> values) {
        checkWidth(named.size(), values.size(), position);
        @Nullable
        Expr[] given = fields.stream().map(field -> partition.get(field.name())).toArray(Expr[]::new);
        for (int i = 0; i < values.size(); i++) {
            given[named.get(i)] = fit(values.get(i), fields.get(named.get(i)), position);
        }
        return IntStream.range(0, given.length)
                .mapToObj(column -> requireNonNullElseGet(given[column], () -> Defaults.of(declared.get(column))))
                .toList();
    }
}
