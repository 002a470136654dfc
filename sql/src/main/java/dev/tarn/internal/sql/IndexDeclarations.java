package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.runtime.PathSteps;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.PathStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Makes an index from its declaration. */
final class IndexDeclarations {
    private static final int LONGEST_NAME = 255;
    private static final int MOST_INDEXES = 1000;

    /** Doris's properties, with the values that describe what Tarn does anyway. */
    private static final Map<String, List<String>> PROPERTIES = Map.of(
            "parser",
            List.of("unicode"),
            "built_in_analyzer",
            List.of("unicode"),
            "lower_case",
            List.of("true"),
            "stopwords",
            List.of("none"),
            "support_phrase",
            List.of("true", "false"));

    private IndexDeclarations() {}

    static InvertedIndex declare(Command.Index written, List<Field> columns, QueryResolver resolver) {
        String name = written.name().getSimple();
        if (name.length() > LONGEST_NAME) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    written.name().getParserPosition(),
                    "The name of an index has at most %d characters.".formatted(LONGEST_NAME));
        }
        written.properties().forEach(IndexDeclarations::check);
        SqlParserPos position = written.target().getParserPosition();
        Expr target;
        try {
            target = resolver.constant(overColumns(written.target(), columns));
        } catch (SqlError e) {
            // What is wrong with an expression as a constant would only mislead.
            throw looksLikePath(written.target()) ? e : notAPath(position);
        }
        Expr text = target.type() == Type.Scalar.VARIANT ? new Expr.Cast(target, Type.Scalar.VARCHAR, false) : target;
        List<PathStep> steps = PathSteps.of(text);
        if (steps == null || !canIndex(steps, text)) {
            throw notAPath(position);
        }
        if (text.type() != Type.Scalar.VARCHAR) {
            throw SqlError.invalid(
                    position, "An inverted index holds the words of a text, but this is %s.".formatted(text.type()));
        }
        return new InvertedIndex(name, columnOf(text), steps, written.comment());
    }

    private static boolean looksLikePath(SqlNode node) {
        return node instanceof SqlIdentifier
                || (node instanceof SqlBasicCall call
                        && call.operandCount() == 2
                        && (call.getKind() == SqlKind.DOT || call.operand(1) instanceof SqlLiteral)
                        && looksLikePath(call.operand(0)));
    }

    private static SqlError notAPath(SqlParserPos position) {
        return new SqlError(
                ErrorKind.UNSUPPORTED,
                position,
                "An index of an expression or of an array's element is not supported. Name a text column, a member of a ROW, a text key of a map, or a path into a VARIANT.");
    }

    private static void check(Command.Option property) {
        List<String> values = PROPERTIES.getOrDefault(property.key().toLowerCase(Locale.ROOT), List.of());
        if (values.stream().noneMatch(property.value()::equalsIgnoreCase)) {
            throw new SqlError(
                    ErrorKind.UNSUPPORTED,
                    property.position(),
                    "The index property '%s' = '%s' is not supported: a word is the same with any index and with none. %s"
                            .formatted(
                                    property.key(),
                                    property.value(),
                                    values.isEmpty()
                                            ? "Leave it out."
                                            : "Leave it out, or give '" + values.get(0) + "'."));
        }
    }

    /** A path begins at its innermost first operand. With that typed already, the rest is typed as a constant is, and needs no table. */
    private static SqlNode overColumns(SqlNode node, List<Field> columns) {
        SqlParserPos position = node.getParserPosition();
        if (node instanceof SqlIdentifier name && !name.isStar()) {
            int column = Schemas.find(SqlNodeList.of(name.getComponent(0)), Field.names(columns))
                    .get(0);
            SqlNode path = new Operators.Constant(
                            new Expr.ColumnRef(column, columns.get(column).type()))
                    .createCall(position);
            for (int i = 1; i < name.names.size(); i++) {
                path = SqlStdOperatorTable.DOT.createCall(position, path, name.getComponent(i));
            }
            return path;
        }
        if (node instanceof SqlBasicCall call && call.operandCount() > 0 && !call.isA(SqlKind.QUERY)) {
            List<SqlNode> operands = new ArrayList<>(call.getOperandList());
            operands.set(0, overColumns(operands.get(0), columns));
            return call.getOperator().createCall(position, operands);
        }
        return node;
    }

    private static boolean canIndex(List<PathStep> steps, Expr text) {
        for (Expr node = text;
                !node.operands().isEmpty();
                node = node.operands().get(0)) {
            if (node.operands().get(0).type() instanceof Type.MapOf map && map.key() != Type.Scalar.VARCHAR) {
                return false;
            }
        }
        return steps.stream()
                .allMatch(step -> step instanceof PathStep.Member
                        || step instanceof PathStep.Key
                        || step instanceof PathStep.IntoVariant);
    }

    private static int columnOf(Expr path) {
        return path instanceof Expr.ColumnRef column
                ? column.index()
                : columnOf(path.operands().get(0));
    }

    static Optional<InvertedIndex> find(List<InvertedIndex> indexes, String name) {
        return indexes.stream()
                .filter(index -> index.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Adds an index to those of a table, unless its name or its target is taken. */
    static void add(InvertedIndex index, List<InvertedIndex> indexes, Command.Index written) {
        SqlParserPos position = written.name().getParserPosition();
        for (InvertedIndex other : indexes) {
            if (other.name().equalsIgnoreCase(index.name())) {
                throw new SqlError(
                        ErrorKind.ALREADY_EXISTS,
                        position,
                        "The table already has another index named '%s'.".formatted(other.name()));
            }
            if (other.hasTargetOf(index)) {
                throw new SqlError(
                        ErrorKind.ALREADY_EXISTS,
                        written.target().getParserPosition(),
                        "The index '%s' already holds the words of this text.".formatted(other.name()));
            }
        }
        if (indexes.size() >= MOST_INDEXES) {
            throw new SqlError(ErrorKind.LIMIT_EXCEEDED, position, "A table has at most 1,000 indexes.");
        }
        indexes.add(index);
    }
}
