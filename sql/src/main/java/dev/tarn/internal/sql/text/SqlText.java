package dev.tarn.internal.sql.text;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Quick questions about SQL text that respect its quotes and comments. */
public final class SqlText {
    private SqlText() {}

    /**
     * Text cut at its semicolons.
     *
     * @param statements the statements that a semicolon ended, without it; empty ones are left out
     * @param remainder the statement begun after the last semicolon, or "" if only space and comments follow
     */
    public record Script(List<String> statements, String remainder) {
        /** Returns whether nothing is left unfinished, so that a shell need not ask for another line. */
        public boolean isComplete() {
            return remainder.isEmpty();
        }

        /** Returns all statements, for a script whose last one need not end in a semicolon. */
        public List<String> all() {
            return isComplete()
                    ? statements
                    : Stream.concat(statements.stream(), Stream.of(remainder)).toList();
        }
    }

    public static Script split(String script) {
        List<String> statements = new ArrayList<>();
        Lexer lexer = new Lexer(script);
        int start = -1;
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            if (!token.is(';')) {
                start = start < 0 ? token.start() : start;
            } else if (start >= 0) {
                statements.add(script.substring(start, token.start()).strip());
                start = -1;
            }
        }
        return new Script(statements, start < 0 ? "" : script.substring(start));
    }

    /** Returns a name as SQL that reads as that name, whatever it holds. */
    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** Counts the {@code ?} markers. */
    public static int parameterCount(String sql) {
        Lexer lexer = new Lexer(sql);
        int count = 0;
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            if (token.is('?')) {
                count++;
            }
        }
        return count;
    }
}
