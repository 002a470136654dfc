package dev.tarn.internal.sql.parse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Names the SQL that other engines have and we lack, so that it is not reported as a mere slip. */
final class Refusals {
    private static final Set<String> STATEMENTS = Keywords.words("""
            ALTER ANALYZE ATTACH BEGIN CALL CHECKPOINT COMMENT COMMIT DEALLOCATE DELETE DETACH DROP EXECUTE EXPORT
            GRANT IMPORT INSTALL KILL LOAD MERGE MSCK OPTIMIZE PIVOT PRAGMA PREPARE REFRESH RENAME REPLACE RESET REVOKE
            ROLLBACK SAVEPOINT SET START SUMMARIZE TRUNCATE UNPIVOT UPDATE UPSERT VACUUM
            """);

    private static final Set<String> OBJECTS = Keywords.words("""
            BRANCH CATALOG CATALOGS COLUMNS CREATE EXTERNAL FUNCTION FUNCTIONS INDEX JOB JOBS MACRO MATERIALIZED OR
            OVERWRITE PARTITIONS PROCEDURE PROCESSLIST REPLACE ROLE SEQUENCE TABLE TAG TEMP TEMPORARY TRIGGER TYPE UNIQUE
            USER VARIABLES VIEW VIEWS
            """);

    private static final List<String> CLAUSES = List.of(
            "RIGHT SEMI",
            "RIGHT ANTI",
            "ASOF JOIN",
            "POSITIONAL JOIN",
            "LATERAL VIEW",
            "DISTINCT ON",
            "FOR UPDATE",
            "ON CONFLICT",
            "BY NAME",
            "GROUPS BETWEEN",
            "WITH ROLLUP",
            "FOREIGN KEY",
            "DISTRIBUTED BY",
            "DUPLICATE KEY",
            "AGGREGATE KEY",
            "UNIQUE KEY",
            "WATERMARK FOR",
            "ADD PARTITION",
            "CHANGE COLUMN",
            "AS MATERIALIZED",
            "TABLESAMPLE",
            "PIVOT",
            "UNPIVOT",
            "COLLATE",
            "EXCLUDE",
            "REPLACE",
            "RETURNING",
            "DEFAULT");

    /** The openings that we have, though their words are among those above. */
    private static final List<String> SUPPORTED = List.of(
            "SET ",
            "RESET ",
            "ANALYZE ",
            "CREATE CATALOG ",
            "CREATE EXTERNAL CATALOG ",
            "DROP CATALOG ",
            "SHOW CATALOGS ",
            "CREATE VIEW ",
            "CREATE OR REPLACE VIEW ",
            "DROP VIEW ",
            "SHOW VIEWS ",
            "SHOW CREATE VIEW ",
            "CREATE MATERIALIZED VIEW ",
            "REFRESH MATERIALIZED VIEW ",
            "DROP MATERIALIZED VIEW ",
            "SHOW MATERIALIZED VIEWS ",
            "ALTER TABLE ",
            "CALL ",
            "DELETE ",
            "DROP DATABASE ",
            "DROP SCHEMA ",
            "DROP TABLE ",
            "INSERT OVERWRITE ",
            "MERGE ",
            "SHOW CREATE TABLE ",
            "TRUNCATE ",
            "UPDATE ");

    private Refusals() {}

    /** Refuses a statement that its first words show to be of an unsupported kind. */
    static void checkStatement(Tokens tokens) {
        checkJoins(tokens);
        checkHints(tokens);
        checkJobs(tokens);
        if (SUPPORTED.stream().anyMatch(opening(tokens)::startsWith)) {
            return;
        }
        int first = word(tokens, 0).equals("EXPLAIN") ? (word(tokens, 1).equals("ANALYZE") ? 2 : 1) : 0;
        String verb = word(tokens, first);
        String object = word(tokens, first + 1);
        String refused = null;
        if (first > 0
                && (STATEMENTS.contains(verb)
                        || Set.of("COPY", "INSERT", "CREATE", "SHOW").contains(verb))) {
            refused = "EXPLAIN of " + verb;
        } else if (STATEMENTS.contains(verb)) {
            refused = OBJECTS.contains(object) || object.equals("DATABASE") ? verb + " " + object : verb;
        } else if (Set.of("CREATE", "INSERT", "SHOW").contains(verb)
                && OBJECTS.contains(object)
                && !object.equals("TABLE")) {
            boolean twoWords = Set.of("OR", "MATERIALIZED", "TEMP", "TEMPORARY", "EXTERNAL", "UNIQUE", "CREATE")
                    .contains(object);
            refused = (verb + " " + object + " " + (twoWords ? word(tokens, first + 2) : "")).strip();
        }
        if (refused != null) {
            throw new SqlError(ErrorKind.UNSUPPORTED, tokens.get(0).start(), refused + " is not supported.");
        }
    }

    private static void checkHints(Tokens tokens) {
        for (Token token : tokens.list()) {
            if (token.kind() == Token.Kind.SYMBOL && token.end() - token.start() > 1) {
                throw new SqlError(
                        ErrorKind.UNSUPPORTED,
                        token.start(),
                        "The hint OPTIONS is not supported. For a table's past, use VERSION AS OF or paimon_incremental_query.");
            }
        }
    }

    private static void checkJobs(Tokens tokens) {
        String opening = opening(tokens);
        int start = tokens.get(0).start();
        // DESCRIBE job, with no name after it, is about a table.
        boolean describes = (opening.startsWith("DESCRIBE JOB ") || opening.startsWith("DESC JOB "))
                && tokens.size() > 2
                && tokens.get(2).kind() != Token.Kind.SYMBOL
                && !word(tokens, 3).equals("AS")
                && !word(tokens, 2).equals("FOR");
        if (describes || opening.startsWith("SHOW JOBS ") || opening.startsWith("SHOW CREATE JOB ")) {
            throw new SqlError(
                    ErrorKind.UNSUPPORTED,
                    start,
                    "SHOW and DESCRIBE are not supported for jobs. Use SELECT * FROM sys.jobs.");
        }
        if (opening.equals("CREATE OR REPLACE JOB ")) {
            throw new SqlError(
                    ErrorKind.UNSUPPORTED,
                    start,
                    "CREATE OR REPLACE JOB is not supported. Change a job with ALTER JOB.");
        }
    }

    private static String opening(Tokens tokens) {
        return IntStream.range(0, 4)
                .mapToObj(index -> word(tokens, index) + " ")
                .collect(Collectors.joining());
    }

    /** The grammar would take the word before JOIN for the alias of a table, and run an inner join. */
    private static void checkJoins(Tokens tokens) {
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i).is("JOIN") && !tokens.get(Math.max(0, i - 2)).is("AS")) {
                checkClause(
                        tokens,
                        i - 1,
                        i - 1,
                        CLAUSES.stream()
                                .filter(clause -> clause.endsWith(" JOIN"))
                                .toList());
            }
        }
    }

    /** Refuses a known clause that begins at, or just before, the token where parsing failed. */
    static void checkClause(Tokens tokens, int failed) {
        checkClause(tokens, failed - 3, failed, CLAUSES);
    }

    private static void checkClause(Tokens tokens, int from, int to, List<String> clauses) {
        for (int start = to; start >= from; start--) {
            String ahead = word(tokens, start) + " " + word(tokens, start + 1) + " " + word(tokens, start + 2) + " ";
            for (String clause : clauses) {
                if (ahead.startsWith(clause + " ") && start + clause.split(" ", -1).length >= to) {
                    throw new SqlError(ErrorKind.UNSUPPORTED, tokens.get(start).start(), clause + " is not supported.");
                }
            }
        }
    }

    private static String word(Tokens tokens, int index) {
        Token token = tokens.find(index);
        return token == null || token.kind() != Token.Kind.WORD
                ? ""
                : token.text().toUpperCase(Locale.ROOT);
    }
}
