package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.vector.expr.Expr;
import java.util.List;

/** Plans statements, and remembers the plans of queries. Thread-safe; an engine has one. */
public final class Planner {
    /** Loads and exercises the planner's code, which takes seconds. Call it on a spare thread. */
    public void warmUp() {
        SqlText.parameterCount("SELECT ?");
    }

    /**
     * Plans one statement, which may end in a semicolon.
     *
     * @param parameters a physical value and its type for each {@code ?}
     */
    public Statement plan(String sql, List<Expr.Literal> parameters, Session session) {
        if (sql.strip().equalsIgnoreCase("SHOW DATABASES")) {
            return new Statement.ShowDatabases();
        }
        throw new TarnException(ErrorKind.UNSUPPORTED, "This statement is not supported");
    }
}
