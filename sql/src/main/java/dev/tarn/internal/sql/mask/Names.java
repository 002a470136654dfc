package dev.tarn.internal.sql.mask;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.failure.Suggestions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlIdentifier;

/** The names that a query has brought in so far. They tell {@code table.column} from {@code column.field}. */
final class Names {
    private final Deque<Set<String>> tableScopes = new ArrayDeque<>();
    private final Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** A column, with or without its table, and the fields to follow inside it. */
    record Path(SqlIdentifier column, List<String> fields) {}

    void enterSelect() {
        tableScopes.push(new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
    }

    void leaveSelect() {
        tableScopes.pop();
    }

    void addTable(String alias) {
        tableScopes.element().add(alias);
    }

    void addColumn(String name) {
        columns.add(name);
    }

    /** Returns the column names of all scopes, for suggestions. */
    Set<String> columns() {
        return columns;
    }

    Path split(SqlIdentifier identifier) {
        List<String> names = identifier.names;
        int start = names.size() > 2 && !isTable(names.get(0)) && isTable(names.get(1)) ? 1 : 0;
        int end = names.size() > 1 && isTable(names.get(start)) ? start + 2 : 1;
        if (end == 1 && names.size() > 1 && (identifier.isStar() || !columns.contains(names.get(0)))) {
            List<String> tables = tableScopes.stream().flatMap(Set::stream).toList();
            throw new SqlError(
                    ErrorKind.NOT_FOUND,
                    identifier.getParserPosition(),
                    "There is no table '" + names.get(0) + "' in FROM." + Suggestions.didYouMean(names.get(0), tables));
        }
        return new Path(identifier.getComponent(start, end), names.subList(end, names.size()));
    }

    private boolean isTable(String name) {
        return tableScopes.stream().anyMatch(scope -> scope.contains(name));
    }
}
