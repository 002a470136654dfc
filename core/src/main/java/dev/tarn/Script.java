package dev.tarn;

import dev.tarn.internal.sql.text.SqlText;
import java.util.List;

/** SQL text cut into statements at the semicolons that are outside quotes and comments. */
public final class Script {
    private final SqlText.Script parts;

    private Script(SqlText.Script parts) {
        this.parts = parts;
    }

    public static Script of(String text) {
        return new Script(SqlText.split(text));
    }

    /** Returns the statements without their semicolons. The last need not have had one, and empty ones are left out. */
    public List<String> statements() {
        return List.copyOf(parts.all());
    }

    /** Returns whether a semicolon ends the last statement, so that a prompt need not ask for another line. */
    public boolean isComplete() {
        return parts.isComplete();
    }
}
