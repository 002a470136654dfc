package dev.tarn.internal.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Types;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.sql.validate.Validator;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Spreads the members of a row over a select list: {@code r.*}, {@code (value).*}, and {@code unnest} of a row or with
 * {@code recursive := true}.
 *
 * <p>Names are resolved before types are known, so the value is first validated by itself, in a query with the same FROM.
 */
final class RowSpreading {
    private final QueryResolver queries;
    private final Scope scope;
    private final SqlSelect select;
    private final List<Scope.Item> aliases;
    private final boolean lifting;

    /** What validating a value has come to: its type, or else a fault. */
    record Trial(@Nullable Type type, @Nullable SqlError fault) {}

    /** @param aliases those of the select list so far */
    RowSpreading(QueryResolver queries, Scope scope, SqlSelect select, List<Scope.Item> aliases, boolean lifting) {
        this.queries = queries;
        this.scope = scope;
        this.select = select;
        this.aliases = aliases;
        this.lifting = lifting;
    }

    /** Returns the members for {@code name.*}, or null if the name is a table's or unknown. */
    @Nullable
    List<Stars.Entry> ofStar(SqlIdentifier star) {
        return star.names.size() > 1 && scope.namesValue(star.skipLast(1)) ? ofRow(star.skipLast(1), star) : null;
    }

    /** Returns null unless an entry is {@code (value).*}, or an {@code unnest} that does more than list elements. */
    @Nullable
    List<Stars.Entry> ofItem(SqlNode item) {
        if (!(SqlUtil.stripAs(item) instanceof SqlCall call)) {
            return null;
        } else if (call.getKind() == SqlKind.DOT && Operators.isMarker(call.operand(1), Operators.MEMBERS)) {
            return ofRow(call.operand(0), call);
        } else if (!isWrittenUnnest(call)) {
            return null;
        } else if (call.operandCount() == 1) {
            return trial(call.operand(0), call).type() instanceof Type.RowOf ? ofRow(call.operand(0), call) : null;
        }
        if (call.operandCount() == 2
                && call.operand(1) instanceof SqlCall option
                && option.getKind() == SqlKind.ARGUMENT_ASSIGNMENT
                && option.operand(1).toString().equalsIgnoreCase("recursive")
                && option.operand(0) instanceof SqlLiteral flag
                && flag.getValue() instanceof Boolean recursive) {
            return unnested(call, item instanceof SqlCall as && as != call ? as.operand(1) : call, recursive);
        }
        return null;
    }

    /** Our own rewrites unnest only arrays, and need no trial. */
    private boolean isWrittenUnnest(SqlCall call) {
        Tokens tokens = queries.slots().tokens();
        return call.getOperator() instanceof SqlUnresolvedFunction
                && call.getOperator().getName().equalsIgnoreCase("unnest")
                && call.getFunctionQuantifier() == null
                && tokens.is(tokens.indexAt(SqlError.offset(call.getParserPosition())), "UNNEST");
    }

    private List<Stars.Entry> ofRow(SqlNode value, SqlNode written) {
        Type type = typeOf(value, written);
        if (!(type instanceof Type.RowOf row)) {
            throw SqlError.invalid(written.getParserPosition(), ".* takes a table or a row, not " + type + ".");
        }
        return members(value, row, false);
    }

    /** Arrays within arrays are flattened, and then rows within rows are spread. An array within a row stays as it is. */
    private List<Stars.Entry> unnested(SqlCall call, SqlNode name, boolean recursive) {
        SqlParserPos position = call.getParserPosition();
        SqlNode value = call.operand(0);
        Type type = typeOf(value, call);
        if (type instanceof Type.RowOf row) {
            return members(value, row, recursive);
        }
        while (recursive && type instanceof Type.ArrayOf && Plans.elementOf(type) instanceof Type.ArrayOf inner) {
            if (select.getSelectList().stream()
                    .anyMatch(item ->
                            SqlUtil.stripAs(item) != call && SqlUtil.containsCall(item, CallResolver::givesRows))) {
                // DuckDB would repeat the other's elements for each inner array.
                throw SqlError.unsupported(position, "A recursive unnest of nested arrays beside another unnest");
            }
            value = Operators.call("flatten", position, value);
            type = inner;
        }
        SqlNode element = Operators.call("unnest", position, value);
        return recursive
                        && (type instanceof Type.ArrayOf || type instanceof Type.MapOf)
                        && Plans.elementOf(type) instanceof Type.RowOf row
                ? members(element, row, true)
                : List.of(entry(queries.resultNames().of(name), element));
    }

    private static List<Stars.Entry> members(SqlNode value, Type.RowOf row, boolean recursive) {
        SqlParserPos position = value.getParserPosition();
        List<Stars.Entry> entries = new ArrayList<>();
        for (int i = 0; i < row.fields().size(); i++) {
            Field field = row.fields().get(i);
            SqlNode member =
                    SqlStdOperatorTable.DOT.createCall(position, value, new SqlIdentifier(field.name(), position));
            if (recursive && field.type() instanceof Type.RowOf inner) {
                entries.addAll(members(member, inner, true));
            } else {
                entries.add(entry(row.named() ? field.name() : "element" + (i + 1), member));
            }
        }
        return entries;
    }

    private static Stars.Entry entry(String name, SqlNode value) {
        return new Stars.Entry(new FromColumns.Column("", List.of(), name, List.of()), name, value);
    }

    private Type typeOf(SqlNode value, SqlNode written) {
        Trial trial = trial(value, written);
        SqlError fault = trial.fault();
        if (fault == null) {
            return requireNonNull(trial.type());
        }
        throw fault.kind() == ErrorKind.NOT_FOUND && scope.outer() != null
                ? new SqlError(
                        ErrorKind.UNSUPPORTED,
                        written.getParserPosition(),
                        "Spreading a row is not supported where it or its FROM reads an outer query. "
                                + fault.getMessage())
                : fault;
    }

    /** Trials are remembered, since each resolves again the queries that its own reads. */
    private Trial trial(SqlNode value, SqlNode written) {
        if (queries.isInRecursiveStep()) {
            return new Trial(null, SqlError.unsupported(written.getParserPosition(), "Spreading a row in a recursion"));
        }
        Trial trial = queries.trials().get(written);
        if (trial == null) {
            long references = queries.relations().references();
            try {
                trial = new Trial(validate(value), null);
            } catch (SqlError e) {
                trial = new Trial(null, e);
            }
            queries.relations().count(references - queries.relations().references(), written.getParserPosition());
            queries.trials().put(written, trial);
        }
        return trial;
    }

    private Type validate(SqlNode value) {
        List<SqlNode> items = new ArrayList<>();
        aliases.forEach(alias -> items.add(Nodes.alias(alias.expression(), alias.name())));
        items.add(Nodes.alias(value, "\0row"));
        SqlSelect alone = Nodes.select(items, select.getFrom(), select.getParserPosition());
        alone.getWindowList().addAll(select.getWindowList());
        SqlNode query =
                queries.afresh().query(queries.standalone(alone), null, lifting).node();
        SqlNode body = query;
        while (body instanceof SqlWith with) {
            body = with.body;
        }
        // Whether each column is grouped is for the real query to check.
        ((SqlSelect) body).setGroupBy(null);
        Validator validator =
                new Validator(Validator.catalogOf(queries.relations().leaves()));
        return Types.of(
                Util.last(validator.getValidatedNodeType(validator.check(query)).getFieldList())
                        .getType());
    }
}
