package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.function.json.JsonEntries;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The table function {@code json_each}. Like UNNEST, it may read the tables to its left. */
final class JsonEach {
    static final String NAME = "json_each";

    private JsonEach() {}

    static boolean isCalledBy(SqlNode relation) {
        return relation.getKind() == SqlKind.COLLECTION_TABLE
                && ((SqlCall) relation)
                        .<SqlCall>operand(0)
                        .getOperator()
                        .getName()
                        .equalsIgnoreCase(NAME);
    }

    /** Words the call as {@code SELECT entries.entry.key, … FROM UNNEST(json_entries(json, path)) AS entries(entry)}. */
    static SqlNode asQuery(SqlNode relation) {
        SqlCall call = ((SqlCall) relation).operand(0);
        SqlParserPos position = call.getParserPosition();
        if (call.operandCount() < 1 || call.operandCount() > 2) {
            throw SqlError.invalid(
                    position, "The number of arguments is wrong. It is used as json_each(json[, path]).");
        }
        SqlNode entries =
                Operators.call("json_entries", position, call.getOperandList().toArray(new SqlNode[0]));
        SqlNode from = SqlStdOperatorTable.AS.createCall(
                position,
                SqlStdOperatorTable.UNNEST.createCall(position, entries),
                new SqlIdentifier("entries", position),
                new SqlIdentifier("entry", position));
        List<SqlNode> columns = Field.names(JsonEntries.ROW.fields()).stream()
                .map(name -> Nodes.alias(new SqlIdentifier(List.of("entries", "entry", name), position), name))
                .toList();
        return Nodes.select(columns, from, position);
    }
}
