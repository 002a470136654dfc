package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.failure.Suggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The names that the expressions of one SELECT may use, and what has been learned of it so far. */
final class Scope {
    private final @Nullable Scope outer;
    private final int depth;
    private final Set<FromColumns.Column> grouped = new HashSet<>();
    private FromColumns columns = FromColumns.NONE;
    private Map<String, List<Item>> aliases = Map.of();
    private int visibleItems = Integer.MAX_VALUE;
    private List<SqlNode> windows = List.of();
    private Clause clause = Clause.FROM;
    private int tables;
    private boolean aggregates;
    private int reads;

    /** What a name stands for. */
    sealed interface Meaning {}

    /** A column of this query or of an enclosing one, and the fields to follow inside it. */
    record Path(FromColumns.Column column, List<String> fields) implements Meaning {}

    /** An entry of the select list, whose {@code expression} may use the aliases before it. */
    record Item(Scope scope, String name, SqlNode expression, int index) implements Meaning {}

    Scope(@Nullable Scope outer) {
        this.outer = outer;
        this.depth = outer == null ? 0 : outer.depth + 1;
    }

    @Nullable
    Scope outer() {
        return outer;
    }

    FromColumns columns() {
        return columns;
    }

    void see(FromColumns from) {
        columns = from;
    }

    void declare(List<Item> named, List<SqlNode> namedWindows) {
        aliases = FromColumns.byName(named, Item::name);
        windows = namedWindows;
    }

    /** Returns a name for a table that no query around this one has used, and the same each time this one is resolved. */
    String newTableAlias(SqlNode table) {
        if (tables == Limits.NESTING_LEVELS) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    table.getParserPosition(),
                    "One FROM joins more than " + Limits.NESTING_LEVELS + " tables.");
        }
        return aliasPrefix() + tables++;
    }

    /** Returns how often a name has been found among its columns. */
    int reads() {
        return reads;
    }

    Clause clause() {
        return clause;
    }

    /** Runs a step on something that stands in a clause. */
    <T> T in(Clause inner, Supplier<T> step) {
        Clause before = clause;
        clause = inner;
        T result = step.get();
        clause = before;
        return result;
    }

    /** Runs a step on the entry at an index of the select list, which sees only the aliases before it. */
    <T> T before(int index, Supplier<T> step) {
        int before = visibleItems;
        visibleItems = index;
        T result = step.get();
        visibleItems = before;
        return result;
    }

    /** Notes that the rows are grouped. */
    void aggregate() {
        aggregates = true;
    }

    boolean aggregates() {
        return aggregates;
    }

    SqlWindow window(SqlIdentifier name) {
        List<String> names = new ArrayList<>();
        for (SqlNode node : windows) {
            SqlWindow window = (SqlWindow) node;
            names.add(String.valueOf(window.getDeclName()));
            if (Util.last(names).equalsIgnoreCase(name.getSimple())) {
                return window;
            }
        }
        throw new SqlError(
                ErrorKind.NOT_FOUND,
                name.getParserPosition(),
                "There is no window '" + name + "'." + Suggestions.didYouMean(name.getSimple(), names));
    }

    /** A column of this query comes first, then an alias, then a column of an enclosing query, and last an alias of one. */
    Meaning resolve(SqlIdentifier name) {
        Optional<Item> alias = alias(name);
        if (alias.isPresent() && !columnHidesAlias(name)) {
            return alias.get();
        }
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Optional<Path> path = scope.find(name);
            if (path.isPresent()) {
                scope.reads++;
                if (clause == Clause.GROUP_BY) {
                    grouped.add(path.get().column());
                }
                return path.get();
            }
        }
        for (Scope scope = outer; scope != null && alias.isEmpty(); scope = scope.outer) {
            alias = scope.alias(name);
        }
        return alias.orElseThrow(() -> missing(name));
    }

    private Optional<Item> alias(SqlIdentifier name) {
        return aliases.getOrDefault(name.names.get(0), List.of()).stream()
                .filter(item -> name.isSimple()
                        && item.index() < visibleItems
                        && columns.isCalled(item.name(), name.getSimple()))
                .reduce((earlier, later) -> later);
    }

    /** Returns whether a column is of an enclosing query. */
    boolean isOuter(FromColumns.Column column) {
        return !column.sources().get(0).get(0).startsWith(aliasPrefix());
    }

    private String aliasPrefix() {
        return "$" + depth + "_";
    }

    /** Once rows are grouped, a column that is no key could not be meant: {@code sum(n) AS n … HAVING n > 1}. */
    private boolean columnHidesAlias(SqlIdentifier name) {
        List<FromColumns.Column> named = columns.visible(name.getSimple());
        boolean afterGrouping = aggregates && clause.allowsAggregates();
        return named.size() == 1 && (!afterGrouping || grouped.contains(named.get(0)));
    }

    /** Tries {@code table.column}, {@code [catalog.]database.table.column} and {@code column}, each with fields after it. */
    private Optional<Path> find(SqlIdentifier name) {
        List<String> parts = name.names;
        SqlParserPos position = name.getParserPosition();
        for (int end = 2; end <= Math.min(4, parts.size()); end++) {
            Optional<FromColumns.Column> column = columns.find(parts.subList(0, end - 1), parts.get(end - 1), position);
            if (column.isPresent()) {
                return Optional.of(new Path(column.get(), Util.skip(parts, end)));
            }
        }
        return columns.find(parts.get(0), position).map(column -> new Path(column, Util.skip(parts)));
    }

    /** Returns whether what stands before {@code .*} is no table, but a column or a field of one. */
    boolean namesValue(SqlIdentifier name) {
        boolean found = false;
        for (Scope scope = this; scope != null && !found; scope = scope.outer) {
            if (scope.columns.hasTable(name.names)) {
                return false;
            }
            found = scope.find(name).isPresent();
        }
        return found;
    }

    /** Returns the columns of {@code *} or {@code table.*}. */
    List<FromColumns.Column> expand(SqlIdentifier star) {
        if (star.names.size() == 1) {
            if (columns.visible().isEmpty()) {
                throw SqlError.invalid(star.getParserPosition(), "SELECT * needs a FROM clause.");
            }
            return columns.visible();
        }
        List<String> table = Util.skipLast(star.names);
        for (Scope scope = this; scope != null; scope = scope.outer) {
            if (scope.columns.hasTable(table)) {
                scope.reads++;
                return scope.columns.all().stream()
                        .filter(column -> column.isOf(table))
                        .toList();
            }
        }
        throw noTable(table, columns, star);
    }

    private SqlError missing(SqlIdentifier name) {
        FromColumns known = FromColumns.NONE;
        for (Scope scope = this; scope != null; scope = scope.outer) {
            known = known.plus(scope.columns);
        }
        String column = Util.last(name.names);
        if (name.isSimple()) {
            List<String> names = Stream.concat(
                            known.names().stream(),
                            aliases.keySet().stream().filter(alias -> !alias.equalsIgnoreCase(column)))
                    .toList();
            return FromColumns.missing(column, "", names, name.getParserPosition());
        }
        List<String> table = Util.skipLast(name.names);
        List<String> names = known.all().stream()
                .filter(other -> other.isOf(table))
                .map(FromColumns.Column::name)
                .toList();
        return names.isEmpty()
                ? noTable(table, known, name)
                : FromColumns.missing(column, " in '" + Util.last(table) + "'", names, name.getParserPosition());
    }

    private static SqlError noTable(List<String> written, FromColumns known, SqlNode place) {
        String table = String.join(".", written);
        List<String> tables =
                known.all().stream().map(FromColumns.Column::table).distinct().toList();
        return new SqlError(
                ErrorKind.NOT_FOUND,
                place.getParserPosition(),
                "There is no table '" + table + "' in FROM." + Suggestions.didYouMean(table, tables));
    }
}
