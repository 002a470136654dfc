package dev.tarn.internal.sql.syntax;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Limits;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A fault at a place in the text. The planner, which has the text, turns it into a {@link TarnException}. */
public final class SqlError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorKind kind;
    private final int offset;

    public SqlError(ErrorKind kind, int offset, String message) {
        super(message);
        this.kind = kind;
        this.offset = offset;
    }

    public SqlError(ErrorKind kind, SqlParserPos position, String message) {
        this(kind, offset(position), message);
    }

    public ErrorKind kind() {
        return kind;
    }

    public static SqlError invalid(SqlParserPos position, String message) {
        return new SqlError(ErrorKind.INVALID_STATEMENT, position, message);
    }

    public static SqlError differByCase(SqlParserPos position, String column, String other) {
        return invalid(
                position,
                "The columns '%s' and '%s' differ only by case. Spell the name as one of them does."
                        .formatted(column, other));
    }

    public static SqlError unsupported(SqlParserPos position, String feature) {
        return new SqlError(ErrorKind.UNSUPPORTED, position, feature + " is not supported.");
    }

    public static SqlError tooDeep(int offset) {
        return new SqlError(
                ErrorKind.LIMIT_EXCEEDED,
                offset,
                "The statement is nested more than " + Limits.NESTING_LEVELS + " levels deep.");
    }

    /** Runs a step that knows nothing of the text, and gives its failure a place. */
    public static <T> T at(SqlParserPos position, Supplier<T> step) {
        try {
            return step.get();
        } catch (TarnException e) {
            throw new SqlError(e.kind(), position, e.getMessage());
        }
    }

    /** Calcite is told that all text is on one line, so a column is an offset plus one. Negative means nowhere. */
    public static int offset(SqlParserPos position) {
        return position.getColumnNum() - 1;
    }

    public TarnException locate(String sql) {
        if (offset < 0) {
            return new TarnException(kind, String.valueOf(getMessage()));
        }
        long line = 1 + sql.chars().limit(offset).filter(c -> c == '\n').count();
        int column = 1 + sql.codePointCount(sql.lastIndexOf('\n', offset - 1) + 1, offset);
        return new TarnException(kind, "Line " + line + ", column " + column + ": " + getMessage());
    }
}
