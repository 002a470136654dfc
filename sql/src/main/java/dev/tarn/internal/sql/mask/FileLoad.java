package dev.tarn.internal.sql.mask;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.scan.DeclaredColumns;
import dev.tarn.internal.vector.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT that only copies a file's columns gives them the types of the table's. The reader then knows a bad value for one while it still has the file and line, and text such as {@code 1.10} reaches a text column as it was written.
 */
final class FileLoad {
    private FileLoad() {}

    /** Returns the types that a query's one table should have, so that its result fills the {@code wanted} columns. */
    static DeclaredColumns columns(SqlNode query, List<Field> wanted) {
        if (!(query instanceof SqlSelect select)
                || !onlyCopies(select)
                || select.getSelectList().size() > wanted.size()) {
            return DeclaredColumns.NONE;
        }
        List<SqlNode> items =
                select.getSelectList().stream().map(SqlUtil::stripAs).toList();
        if (items.get(0) instanceof SqlIdentifier first && first.isStar()) {
            return items.stream().skip(1).allMatch(FileLoad::isConstant)
                    ? new DeclaredColumns(List.of(), false, wanted)
                    : DeclaredColumns.NONE;
        }
        Map<String, Field> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < items.size(); i++) {
            String column = columnName(items.get(i), requireNonNull(select.getFrom()));
            boolean copied = column != null
                    && named.putIfAbsent(column, new Field(column, wanted.get(i).type())) == null;
            if (!copied && !isConstant(items.get(i))) {
                return DeclaredColumns.NONE;
            }
        }
        return new DeclaredColumns(List.copyOf(named.values()), false, List.of());
    }

    /** A condition may be there to leave out the very values that do not fit. */
    private static boolean onlyCopies(SqlSelect select) {
        SqlNode from = select.getFrom();
        return from != null
                && SqlUtil.stripAs(from).getKind() == SqlKind.COLLECTION_TABLE
                && ((SqlCall) from).operandCount() <= 2
                && Stream.of(select.getWhere(), select.getGroup(), select.getHaving(), select.getQualify())
                        .allMatch(Objects::isNull);
    }

    private static @Nullable String columnName(SqlNode item, SqlNode from) {
        if (!(item instanceof SqlIdentifier name) || name.isStar()) {
            return null;
        }
        boolean qualified = name.names.size() == 2
                && from.getKind() == SqlKind.AS
                && ((SqlCall) from).<SqlIdentifier>operand(1).getSimple().equalsIgnoreCase(name.names.get(0));
        return name.isSimple() || qualified ? Util.last(name.names) : null;
    }

    private static boolean isConstant(SqlNode item) {
        return item instanceof SqlLiteral || item instanceof SqlDynamicParam;
    }
}
