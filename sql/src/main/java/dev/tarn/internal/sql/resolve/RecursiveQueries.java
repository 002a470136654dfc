package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.validate.ScalarFunction;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The rules for the two sides of WITH RECURSIVE. */
final class RecursiveQueries {
    private RecursiveQueries() {}

    static boolean isPlainUnion(SqlNode query) {
        return query instanceof SqlCall call && call.getKind() == SqlKind.UNION && UnionByName.leftOf(call) == null;
    }

    /** The anchor alone decides the types, so a bare NULL there is taken for an INTEGER. */
    static ResolvedQuery typed(ResolvedQuery anchor, Scope scope) {
        SqlParserPos position = anchor.node().getParserPosition();
        String table = scope.newTableAlias(anchor.node());
        ScalarFunction typing = new ScalarFunction(
                "anchor column",
                operands -> operands.get(0).type() == Type.Scalar.NULL
                        ? Coerce.to(operands.get(0), Type.Scalar.INTEGER)
                        : operands.get(0));
        List<SqlNode> columns = UniqueNames.of(anchor.names()).stream()
                .map(name -> Nodes.alias(
                        typing.createCall(position, new SqlIdentifier(List.of(table, name), position)), name))
                .toList();
        return new ResolvedQuery(Nodes.select(columns, Nodes.alias(anchor.node(), table), position), anchor.names());
    }

    static void checkWidths(ResolvedQuery anchor, ResolvedQuery step, SqlCall union) {
        if (anchor.names().size() != step.names().size()) {
            throw SqlError.invalid(
                    union.operand(1).getParserPosition(),
                    "The sides of UNION differ in width: " + anchor.names().size() + " and "
                            + step.names().size() + " columns.");
        }
    }

    static SqlError misplacedUse(SqlIdentifier name) {
        return SqlError.invalid(
                name.getParserPosition(),
                "A recursive query may read itself only after its last UNION, and cannot end in ORDER BY or LIMIT. Write '"
                        + name + " AS (first rows UNION ALL query of " + name + ")'.");
    }
}
