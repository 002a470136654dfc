package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.ChangedStar;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.TableForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;

/**
 * Words UNPIVOT as arrays that are read side by side: {@code amount FOR month IN (jan, feb)} is
 * {@code SELECT …, unnest(['jan', 'feb']) AS month, unnest([jan, feb]) AS amount}, less the rows with a NULL amount.
 */
final class Unpivots {
    private final TableForm.Unpivot unpivot;
    private final SqlNode table;
    private final Function<SqlNode, List<String>> names;
    private final SqlParserPos position;

    /** @param names gives the names of a query's columns */
    Unpivots(TableForm.Unpivot unpivot, SqlNode table, Function<SqlNode, List<String>> names, SqlParserPos position) {
        this.unpivot = unpivot;
        this.table = table;
        this.names = names;
        this.position = position;
    }

    SqlNode asQuery() {
        List<String> all = names.apply(Nodes.selectAll(table));
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.forEach(name -> spellings.put(name, name));
        Set<String> turned = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<SqlNode> labels = new ArrayList<>();
        List<List<SqlNode>> rows = new ArrayList<>();
        for (SqlNode source : unpivot.sources().stream().flatMap(this::expand).toList()) {
            List<SqlNode> row = Pivots.members(SqlUtil.stripAs(source));
            if (row.size() != unpivot.values().size()) {
                throw SqlError.invalid(
                        source.getParserPosition(),
                        "UNPIVOT names " + unpivot.values().size() + " value columns, but has " + row.size()
                                + " values here.");
            }
            List<String> read =
                    row.stream().map(value -> columnOf(value, spellings)).toList();
            turned.addAll(read);
            labels.add(Operators.text(
                    source.getKind() == SqlKind.AS
                            ? ((SqlCall) source).<SqlIdentifier>operand(1).getSimple()
                            : String.join("_", read)));
            rows.add(row);
        }

        List<SqlNode> items = new ArrayList<>();
        all.stream()
                .filter(name -> !turned.contains(name))
                .forEach(name -> items.add(new SqlIdentifier(name, position)));
        int kept = items.size();
        items.add(elements(labels, 0));
        for (int i = 0; i < unpivot.values().size(); i++) {
            int member = i;
            items.add(elements(rows.stream().map(row -> row.get(member)).toList(), i + 1));
        }
        return named(items.subList(0, kept), Nodes.select(items, table, position));
    }

    /** Gives the new columns their names, which those that stay may have too, and leaves out the NULLs. */
    private SqlNode named(List<SqlNode> kept, SqlNode rows) {
        List<SqlNode> items = new ArrayList<>(kept);
        items.add(Nodes.alias(added(0), unpivot.name().getSimple()));
        SqlNode present = null;
        for (int i = 0; i < unpivot.values().size(); i++) {
            items.add(
                    Nodes.alias(added(i + 1), ((SqlIdentifier) unpivot.values().get(i)).getSimple()));
            SqlNode test = SqlStdOperatorTable.IS_NOT_NULL.createCall(position, added(i + 1));
            present = present == null ? test : SqlStdOperatorTable.AND.createCall(position, present, test);
        }
        SqlSelect select = Nodes.select(items, rows, position);
        select.setWhere(unpivot.keepsNulls() ? null : present);
        return select;
    }

    private SqlIdentifier added(int index) {
        return new SqlIdentifier("\0unpivot " + index, position);
    }

    private SqlNode elements(List<SqlNode> values, int index) {
        SqlNode array = SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(position, values);
        return Nodes.alias(
                Operators.call("unnest", position, array), added(index).getSimple());
    }

    private Stream<SqlNode> expand(SqlNode source) {
        if (source instanceof SqlCharStringLiteral quoted) {
            return Stream.of(new SqlIdentifier(quoted.getValueAs(String.class), source.getParserPosition()));
        }
        if (!Stars.isStar(source) && !Stars.isColumns(source)) {
            return Stream.of(source);
        }
        SqlNode star = Stars.isColumns(source) && ((SqlCall) source).operandCount() == 1
                ? ((SqlCall) source).operand(0)
                : source;
        if (star instanceof SqlCall call
                && call.getOperator() instanceof ChangedStar changes
                && !(changes.replaced().isEmpty() && changes.renamed().isEmpty())) {
            throw SqlError.unsupported(source.getParserPosition(), "REPLACE or RENAME in UNPIVOT");
        }
        return names.apply(Nodes.select(List.of(source), table, position)).stream()
                .map(name -> new SqlIdentifier(name, source.getParserPosition()));
    }

    /** Returns the one column that a value reads, as its table spells it. */
    private static String columnOf(SqlNode value, Map<String, String> spellings) {
        Set<String> read = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        value.accept(new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier name) {
                read.add(Util.last(name.names));
                return name;
            }
        });
        if (read.size() != 1) {
            throw SqlError.invalid(value.getParserPosition(), "Each value of UNPIVOT must read one column.");
        }
        String name = read.iterator().next();
        return spellings.getOrDefault(name, name);
    }
}
