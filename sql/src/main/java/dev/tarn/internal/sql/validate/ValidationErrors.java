package dev.tarn.internal.sql.validate;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;

/** Puts the errors of Calcite's validator into our words, which also keeps our aliases for tables out of them. */
public final class ValidationErrors {
    private static final Pattern UNGROUPED = Pattern.compile("(?s)Expression '(.*)' is not being grouped");
    private static final Map<String, String> BY_OPENING = Map.of(
            "Cannot apply '$SCALAR_QUERY'", "A subquery that stands for a value must return one column.",
            "Expression '", "With SELECT DISTINCT, ORDER BY may use only what is selected.");

    private ValidationErrors() {}

    static SqlError reword(CalciteContextException error) {
        int offset = error.getPosColumn() - 1;
        String message = String.valueOf(
                Objects.requireNonNullElse(error.getCause(), error).getMessage());
        Matcher ungrouped = UNGROUPED.matcher(message);
        if (ungrouped.matches()) {
            return ungrouped(offset, ungrouped.group(1));
        }
        String ours = BY_OPENING.entrySet().stream()
                .filter(entry -> message.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse(message + ".");
        return new SqlError(ErrorKind.INVALID_STATEMENT, offset, ours);
    }

    /** Takes a column with the alias that its table was given. */
    public static SqlError ungrouped(int offset, String column) {
        String name = column.substring(column.indexOf('.') + 1);
        return new SqlError(
                ErrorKind.INVALID_STATEMENT,
                offset,
                "The column '" + name + "' must be in GROUP BY, or inside an aggregate.");
    }
}
