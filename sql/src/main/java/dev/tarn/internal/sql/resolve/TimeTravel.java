package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.catalog.DerivedSource;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSnapshot;

/** Reads {@code VERSION AS OF}, {@code TIMESTAMP AS OF} and calls of {@code paimon_incremental_query}. */
final class TimeTravel {
    static final String CHANGES = "paimon_incremental_query";

    private final Relations relations;
    private final ExpressionResolver constants;

    TimeTravel(Relations relations, ExpressionResolver constants) {
        this.relations = relations;
        this.constants = constants;
    }

    TableSource asOf(SqlSnapshot clause) {
        if (!(clause.getTableRef() instanceof SqlIdentifier table)) {
            throw SqlError.invalid(clause.getParserPosition(), "AS OF follows the name of a table.");
        }
        SqlNode period = clause.getPeriod();
        boolean isVersion = period instanceof SqlCall call
                && period.getKind() == SqlKind.EQUALS
                && call.operand(0) instanceof SqlIdentifier marker
                && marker.toString().equals(Operators.VERSION);
        return DerivedSource.of(
                relations.qualifyStored(table),
                isVersion
                        ? new DerivedSource.Version(text(((SqlCall) period).operand(1)))
                        : new DerivedSource.Time(instant(period)));
    }

    TableSource changes(SqlCall call) {
        if (call.operandCount() != 3) {
            throw SqlError.invalid(
                    call.getParserPosition(),
                    "It is used as " + CHANGES + "('table$audit_log', after, up_to), with snapshot numbers or tags.");
        }
        SqlIdentifier table = new SqlIdentifier(
                List.of(text(call.operand(0)).replace("`", "").split("\\.", -1)),
                call.operand(0).getParserPosition());
        return DerivedSource.of(
                relations.qualifyStored(table),
                new DerivedSource.Changes(text(call.operand(1)), text(call.operand(2))));
    }

    private String text(SqlNode node) {
        if (constants.constant(node) instanceof Expr.Literal literal
                && literal.value() != null
                && (literal.type().isInteger() || literal.type() == Type.Scalar.VARCHAR)) {
            return literal.value().toString();
        }
        throw SqlError.invalid(
                node.getParserPosition(), "A snapshot's number or a name in single quotes is needed here.");
    }

    private Expr instant(SqlNode node) {
        Expr time = constants.constant(node);
        if (time == null
                || !(time.type() instanceof Type.Timestamp
                        || time.type() == Type.Scalar.DATE
                        || time.type() == Type.Scalar.VARCHAR)) {
            throw SqlError.invalid(
                    node.getParserPosition(),
                    "A constant time is needed here, such as '2026-03-01 12:00:00' or now() - INTERVAL 1 HOUR.");
        }
        return SqlError.at(node.getParserPosition(), () -> Coerce.to(time, new Type.Timestamp(6, true)));
    }
}
