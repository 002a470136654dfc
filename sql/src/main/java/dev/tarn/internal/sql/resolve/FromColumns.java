package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.failure.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** The columns that a FROM clause, or a part of one, brings in. */
final class FromColumns {
    static final FromColumns NONE = new FromColumns(List.of(), List.of());

    private final List<Column> all;
    private final List<Column> visible;
    private final Map<String, List<Column>> allByName;
    private final Map<String, List<Column>> visibleByName;

    /**
     * A column of a table.
     *
     * @param table the name or alias of its table
     * @param databases the ways to write the table's database, or none if it is not known by its own name
     * @param sources the full names that Calcite knows. USING in a full join gives several, and the first value counts.
     */
    record Column(String table, List<String> databases, String name, List<List<String>> sources) {
        /** @param written a table, after its catalog and database if they are given */
        boolean isOf(List<String> written) {
            String database = String.join(".", Util.skipLast(written));
            return table.equalsIgnoreCase(Util.last(written))
                    && (database.isEmpty()
                            || databases.isEmpty()
                            || databases.stream().anyMatch(database::equalsIgnoreCase));
        }

        /** Returns whether both are of one table, and differ in name only by case. */
        private boolean isVariantOf(Column other) {
            return !name.equals(other.name)
                    && sources.get(0).get(0).equals(other.sources.get(0).get(0));
        }
    }

    FromColumns(List<Column> all, List<Column> visible) {
        this.all = all;
        this.visible = visible;
        this.allByName = byName(all, Column::name);
        this.visibleByName = byName(visible, Column::name);
    }

    /** Groups things by name, in any case. */
    static <T> Map<String, List<T>> byName(List<T> things, Function<T, String> name) {
        return things.stream()
                .collect(Collectors.groupingBy(
                        name, () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER), Collectors.toList()));
    }

    /** Returns every column of every table, which {@code table.column} chooses from. */
    List<Column> all() {
        return all;
    }

    /** Returns what {@code *} gives and a bare name chooses from: USING makes one column of two. */
    List<Column> visible() {
        return visible;
    }

    List<Column> visible(String name) {
        return closest(visibleByName, name);
    }

    /** A table that has both {@code v} and {@code V} offers only the one that is spelled as written, if either is. */
    private static List<Column> closest(Map<String, List<Column>> byName, String written) {
        List<Column> named = byName.getOrDefault(written, List.of());
        return named.stream()
                .filter(column -> column.name().equals(written)
                        || named.stream().noneMatch(other -> other.name().equals(written) && other.isVariantOf(column)))
                .toList();
    }

    /** Returns whether a name is the written one. Case counts only where it tells two of these columns apart. */
    boolean isCalled(String name, String written) {
        return name.equals(written) || (name.equalsIgnoreCase(written) && !caseCounts(written));
    }

    private boolean caseCounts(String name) {
        List<Column> named = allByName.getOrDefault(name, List.of());
        return named.stream().anyMatch(column -> named.stream().anyMatch(column::isVariantOf));
    }

    FromColumns plus(FromColumns right) {
        return new FromColumns(concat(all, right.all), concat(visible, right.visible));
    }

    private static List<Column> concat(List<Column> left, List<Column> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    boolean hasTable(List<String> table) {
        return all.stream().anyMatch(column -> column.isOf(table));
    }

    List<String> names() {
        return visible.stream().map(Column::name).toList();
    }

    /** Returns a name as the first table that has it spells it. */
    String spelling(String name) {
        List<Column> named = closest(allByName, name);
        return named.isEmpty() ? name : named.get(0).name();
    }

    /** Finds a column by its bare name. */
    Optional<Column> find(String name, SqlParserPos position) {
        return only(visible(name), position);
    }

    Optional<Column> find(List<String> table, String name, SqlParserPos position) {
        return only(
                closest(allByName, name).stream()
                        .filter(column -> column.isOf(table))
                        .toList(),
                position);
    }

    /** Finds a column that must be there. */
    Column get(SqlIdentifier name) {
        return find(name.getSimple(), name.getParserPosition())
                .orElseThrow(() -> missing(name.getSimple(), "", names(), name.getParserPosition()));
    }

    static SqlError missing(String name, String where, List<String> known, SqlParserPos position) {
        return new SqlError(
                ErrorKind.NOT_FOUND,
                position,
                "There is no column '" + name + "'" + where + "." + Suggestions.didYouMean(name, known));
    }

    private static Optional<Column> only(List<Column> matches, SqlParserPos position) {
        if (matches.size() > 1) {
            Column first = matches.get(0);
            if (matches.get(1).isVariantOf(first)) {
                throw SqlError.differByCase(
                        position, first.name(), matches.get(1).name());
            }
            String remedy = matches.get(1).table().equalsIgnoreCase(first.table())
                    ? "Give each table an alias of its own."
                    : "Put the table's name before it.";
            throw SqlError.invalid(position, "More than one column is named '" + first.name() + "'. " + remedy);
        }
        return matches.stream().findFirst();
    }
}
