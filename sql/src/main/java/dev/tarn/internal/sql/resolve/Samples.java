package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.TableForm;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Draws a sample of resolved rows: each with a chance for a percentage, and those that sort first at random for a number. */
final class Samples {
    private final QueryResolver queries;
    private final String alias;
    private final SqlParserPos position;
    private final Map<List<String>, String> names = new LinkedHashMap<>();

    /** @param alias by which Calcite is to know the sample */
    Samples(QueryResolver queries, String alias, SqlParserPos position) {
        this.queries = queries;
        this.alias = alias;
        this.position = position;
    }

    /** Returns the same columns as they are read from the sample. It must be called before {@link #of}. */
    FromColumns columns(FromColumns sampled) {
        return new FromColumns(
                sampled.all().stream().map(this::moved).toList(),
                sampled.visible().stream().map(this::moved).toList());
    }

    private FromColumns.Column moved(FromColumns.Column column) {
        List<List<String>> sources = column.sources().stream()
                .map(source -> List.of(alias, names.computeIfAbsent(source, key -> "c" + names.size())))
                .toList();
        return new FromColumns.Column(column.table(), column.databases(), column.name(), sources);
    }

    SqlNode of(SqlNode rows, TableForm.Sample sample) {
        List<SqlNode> items = new ArrayList<>();
        names.forEach((source, name) -> items.add(Nodes.alias(new SqlIdentifier(source, position), name)));
        SqlSelect select = Nodes.select(items, rows, position);
        ExpressionResolver expressions = new ExpressionResolver(queries, new Scope(null));
        SqlNode random = Operators.call("random", position);
        if (sample.percent()) {
            SqlNode drawn = SqlStdOperatorTable.MULTIPLY.createCall(position, random, Nodes.number(100));
            select.setWhere(expressions.condition(
                    SqlStdOperatorTable.LESS_THAN.createCall(position, drawn, sample.size()), false));
        } else {
            select.setOrderBy(SqlNodeList.of(expressions.resolve(random, false)));
            select.setFetch(queries.rowCount(queries.slots().value(sample.size(), false), position));
        }
        return Nodes.alias(select, alias);
    }
}
