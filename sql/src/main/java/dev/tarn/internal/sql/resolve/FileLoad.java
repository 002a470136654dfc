package dev.tarn.internal.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.DeclaredColumns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT that only copies a file's columns gives them the types of the table's. The reader then knows a bad value for one while it still has the file and line, and text such as {@code 1.10} reaches a text column as it was written. An INSERT that does more still keeps such text.
 */
final class FileLoad {
    private FileLoad() {}

    /** Returns the types that a query's files should have, so that its result fills the {@code wanted} columns. */
    static DeclaredColumns columns(SqlNode query, List<Field> wanted) {
        if (!(body(query) instanceof SqlSelect select)
                || select.getFrom() == null
                || select.getSelectList().size() > wanted.size()) {
            return DeclaredColumns.NONE;
        }
        SqlNode from = requireNonNull(select.getFrom());
        List<SqlNode> items =
                select.getSelectList().stream().map(SqlUtil::stripAs).toList();
        List<SqlNode> nodes = descendants(query);
        boolean oneFile = isFile(from)
                && nodes.stream()
                                .filter(node -> node.getKind() == SqlKind.COLLECTION_TABLE)
                                .count()
                        == 1;
        boolean onlyCopies = oneFile && select == query && hasNoCondition(select);
        Set<SqlNode> copied = Collections.newSetFromMap(new IdentityHashMap<>());
        boolean star = isStar(items.get(0));

        Map<String, Field> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = star ? 1 : 0; i < items.size(); i++) {
            SqlNode item = items.get(i);
            String column = star ? null : columnName(item, from);
            if (column != null
                    && named.putIfAbsent(column, new Field(column, wanted.get(i).type())) == null) {
                copied.add(item);
            } else if (isStar(item)) {
                return DeclaredColumns.NONE;
            } else {
                onlyCopies &= isConstant(item);
            }
        }
        List<Field> positional = star && oneFile ? wanted.subList(0, wanted.size() - items.size() + 1) : List.of();
        List<String> examined = new ArrayList<>();
        for (SqlNode node : nodes) {
            if (node instanceof SqlIdentifier name && !name.isStar() && !copied.contains(name)) {
                examined.add(Util.last(name.names));
            }
        }
        if (choosesByOrder(query)) {
            examined.addAll(named.keySet());
            examined.addAll(Field.names(positional));
        }
        return new DeclaredColumns(
                List.of(),
                false,
                new DeclaredColumns.Load(List.copyOf(named.values()), positional, onlyCopies, examined));
    }

    /** ORDER BY may name a column by its position or an alias, and with a LIMIT its type then decides which rows are taken. */
    private static boolean choosesByOrder(SqlNode query) {
        return query instanceof SqlOrderBy ordered
                && RowCounts.inTheirPlaces(ordered).fetch != null
                && !ordered.orderList.isEmpty();
    }

    private static SqlNode body(SqlNode query) {
        if (query instanceof SqlOrderBy ordered) {
            return body(ordered.query);
        }
        return query instanceof SqlWith with ? body(with.body) : query;
    }

    private static List<SqlNode> descendants(SqlNode root) {
        List<SqlNode> nodes = new ArrayList<>(List.of(root));
        for (int i = 0; i < nodes.size(); i++) {
            SqlNode node = nodes.get(i);
            List<? extends @Nullable SqlNode> children = node instanceof SqlCall call
                    ? call.getOperandList()
                    : node instanceof SqlNodeList list ? list : List.of();
            children.stream().filter(Objects::nonNull).forEach(nodes::add);
        }
        return nodes;
    }

    private static boolean isStar(SqlNode item) {
        return item instanceof SqlIdentifier name && name.isStar();
    }

    /** An alias that renames the columns hides which is which. */
    private static boolean isFile(SqlNode from) {
        return SqlUtil.stripAs(from).getKind() == SqlKind.COLLECTION_TABLE && ((SqlCall) from).operandCount() <= 2;
    }

    private static boolean hasNoCondition(SqlSelect select) {
        return Stream.of(select.getWhere(), select.getGroup(), select.getHaving(), select.getQualify())
                .allMatch(Objects::isNull);
    }

    private static @Nullable String columnName(SqlNode item, SqlNode from) {
        if (!(item instanceof SqlIdentifier name) || name.isStar()) {
            return null;
        }
        boolean qualified = name.names.size() == 2
                && descendants(from).stream()
                        .anyMatch(node -> node.getKind() == SqlKind.AS
                                && isFile(node)
                                && ((SqlCall) node)
                                        .<SqlIdentifier>operand(1)
                                        .getSimple()
                                        .equalsIgnoreCase(name.names.get(0)));
        return name.isSimple() || qualified ? Util.last(name.names) : null;
    }

    private static boolean isConstant(SqlNode item) {
        return item instanceof SqlLiteral || item instanceof SqlDynamicParam;
    }
}
