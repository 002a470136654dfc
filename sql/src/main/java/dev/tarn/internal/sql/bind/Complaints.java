package dev.tarn.internal.sql.bind;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.failure.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;

/** Puts the complaints of Calcite's validator into our words, which also keeps the masks out of them. */
final class Complaints {
    private static final Pattern NO_COLUMN = Pattern.compile(
            "(?s)(?:Column|Unknown identifier|Unknown field) '(.*?)'(?: not found in (?:any table|table '(.*?)').*)?");
    private static final Pattern AMBIGUOUS = Pattern.compile("(?s)Column '(.*)' is ambiguous");
    private static final Pattern UNGROUPED = Pattern.compile("(?s)Expression '(.*)' is not being grouped");

    private static final Map<String, String> BY_OPENING = Map.of(
            "Cannot apply '$SCALAR_QUERY'", "A subquery that stands for a value must return one column.",
            "Values passed to ", "The subquery must return as many columns as there are values to compare.",
            "Ordinal out of range", "The select list has no column at this position.",
            "Expression '", "With SELECT DISTINCT, ORDER BY may use only what is selected.",
            "List of column aliases must", "The list of names must have one for each column.");

    private Complaints() {}

    static SqlError reword(CalciteContextException complaint, Set<String> columns) {
        int offset = complaint.getPosColumn() - 1;
        String message = String.valueOf(
                Objects.requireNonNullElse(complaint.getCause(), complaint).getMessage());
        Matcher match = NO_COLUMN.matcher(message);
        if (match.matches()) {
            String name = match.group(1);
            String place =
                    match.group(2) == null ? (columns.contains(name) ? " here" : "") : " in '" + match.group(2) + "'";
            List<String> others = columns.stream()
                    .filter(column -> !column.equalsIgnoreCase(name))
                    .toList();
            return new SqlError(
                    ErrorKind.NOT_FOUND,
                    offset,
                    "There is no column '" + name + "'" + place + "." + Suggestions.didYouMean(name, others));
        }
        if (match.usePattern(AMBIGUOUS).matches()) {
            return new SqlError(
                    ErrorKind.INVALID_STATEMENT,
                    offset,
                    "More than one column is named '" + match.group(1) + "'. Put the table's name before it.");
        }
        if (match.usePattern(UNGROUPED).matches()) {
            return ungrouped(offset, match.group(1));
        }
        String ours = BY_OPENING.entrySet().stream()
                .filter(entry -> message.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse(message + ".");
        return new SqlError(ErrorKind.INVALID_STATEMENT, offset, ours);
    }

    static SqlError ungrouped(int offset, String column) {
        String name = column.replaceFirst("^EXPR\\$\\d+\\.", "");
        return new SqlError(
                ErrorKind.INVALID_STATEMENT,
                offset,
                "The column '" + name + "' must be in GROUP BY, or inside an aggregate.");
    }
}
