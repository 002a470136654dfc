package dev.tarn.internal.sql.mask;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.failure.Suggestions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The columns that a FROM clause, or a part of one, brings in.
 *
 * @param all every column of every table, which {@code table.column} chooses from
 * @param visible what {@code *} gives and a bare name chooses from: USING makes one column of two
 */
record Columns(List<Column> all, List<Column> visible) {
    static final Columns NONE = new Columns(List.of(), List.of());

    /**
     * A column of a table.
     *
     * @param table the name or alias of its table
     * @param sources the full names that Calcite knows. USING in a full join gives several, and the first value counts.
     */
    record Column(String table, String name, List<List<String>> sources) {
        boolean isNamed(String written) {
            return name.equalsIgnoreCase(written);
        }

        boolean isOf(String written) {
            return table.equalsIgnoreCase(written);
        }
    }

    Columns plus(Columns right) {
        return new Columns(concat(all, right.all), concat(visible, right.visible));
    }

    private static List<Column> concat(List<Column> left, List<Column> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    boolean hasTable(String table) {
        return all.stream().anyMatch(column -> column.isOf(table));
    }

    List<String> names() {
        return visible.stream().map(Column::name).toList();
    }

    /** Finds a column by its bare name. */
    Optional<Column> find(String name, SqlParserPos position) {
        return only(visible.stream().filter(column -> column.isNamed(name)).toList(), position);
    }

    Optional<Column> find(String table, String name, SqlParserPos position) {
        return only(
                all.stream()
                        .filter(column -> column.isNamed(name) && column.isOf(table))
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
            String remedy = matches.get(1).isOf(first.table())
                    ? "Give each table an alias of its own."
                    : "Put the table's name before it.";
            throw SqlError.invalid(position, "More than one column is named '" + first.name() + "'. " + remedy);
        }
        return matches.stream().findFirst();
    }
}
