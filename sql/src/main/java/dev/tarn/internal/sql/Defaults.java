package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.table.ColumnDefault;
import dev.tarn.internal.vector.table.TableColumn;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Works out the value of a column's DEFAULT when it is declared, and puts it in where a row asks for it. */
final class Defaults {
    private static final long MEMORY_BYTES = 16 << 20;

    /** Two moments that differ in every part, in different zones. A constant is the same in both. */
    private static final Environment EARLY = new Environment(ZoneOffset.UTC, Instant.EPOCH);

    private static final Environment LATE =
            new Environment(ZoneOffset.ofHoursMinutes(5, 45), Instant.parse("2199-08-27T13:37:43.987654Z"));

    private Defaults() {}

    /** Returns null for DEFAULT NULL, which is the same as none. */
    static @Nullable ColumnDefault declare(@Nullable SqlNode written, Field column, QueryResolver resolver) {
        if (written == null) {
            return null;
        }
        SqlParserPos position = written.getParserPosition();
        Expr typed = InsertTarget.fit(resolver.constant(written), column, position);
        try (MemoryBudget budget = new MemoryBudget(MEMORY_BYTES);
                Arena arena = budget.newArena()) {
            Object value = SqlError.at(position, () -> Optional.ofNullable(Evaluators.valueOf(typed, EARLY, arena)))
                    .orElse(null);
            if (!Evaluators.isRepeatable(typed) || !Objects.equals(value, Evaluators.valueOf(typed, LATE, arena))) {
                throw new SqlError(
                        ErrorKind.UNSUPPORTED,
                        position,
                        "The DEFAULT of column '%s' is random, or depends on the time or the time zone, and Paimon stores only a constant. Give the value in the INSERT."
                                .formatted(column.name()));
            }
            return value == null ? null : ColumnDefault.of(value, column.type());
        }
    }

    /** Returns what a column gets where a row gives it no value. */
    static Expr of(TableColumn column) {
        return new Expr.Literal(column.valueIfOmitted(), column.type());
    }

    /** Returns a column's default for the word DEFAULT, and any other value as it is. */
    static SqlNode resolve(SqlNode value, TableColumn column) {
        return isKeyword(value) ? new Operators.Constant(of(column)).createCall(value.getParserPosition()) : value;
    }

    static boolean isKeyword(SqlNode value) {
        return value instanceof SqlIdentifier name
                && name.isSimple()
                && !name.isComponentQuoted(0)
                && name.getSimple().equalsIgnoreCase("DEFAULT");
    }
}
