package dev.tarn.internal.sql.parse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.Hints;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Names the SQL that other engines have and we lack, so that it is not reported as a mere slip. */
final class Refusals {
    private static final Set<String> STATEMENTS = Keywords.words("""
            ALTER ANALYZE ATTACH BEGIN CALL CHECKPOINT COMMENT COMMIT DEALLOCATE DELETE DETACH DROP EXECUTE EXPORT
            GRANT IMPORT INSTALL KILL LOAD MERGE MSCK OPTIMIZE PRAGMA PREPARE REFRESH RENAME REPLACE RESET REVOKE
            ROLLBACK SAVEPOINT SET START SUMMARIZE TRUNCATE UPDATE UPSERT VACUUM
            """);

    private static final Set<String> OBJECTS = Keywords.words("""
            BRANCH CATALOG CATALOGS COLUMNS CREATE EXTERNAL FUNCTION FUNCTIONS INDEX JOB JOBS MACRO MATERIALIZED OR
            OVERWRITE PARTITIONS PROCEDURE PROCESSLIST REPLACE ROLE SEQUENCE TABLE TAG TEMP TEMPORARY TRIGGER TYPE UNIQUE
            USER VARIABLES VIEW VIEWS
            """);

    /** What is named when parsing fails at it. A clause comes before any that it begins with. */
    private static final List<String> CLAUSES = List.of("""
            RIGHT SEMI, RIGHT ANTI, LATERAL VIEW, CROSS APPLY, OUTER APPLY, STRAIGHT_JOIN, USING SAMPLE, TABLESAMPLE, SAMPLE, PIVOT,
            UNPIVOT, MATCH_RECOGNIZE, PREWHERE, MINUS, FOR UPDATE, ON CONFLICT, BY NAME, WITH ROLLUP,
            WITH CUBE, WITH TOTALS, WITH TIES, WITH FILL, SORT BY, CLUSTER BY, DISTRIBUTE BY, INTO OUTFILE, FOREIGN KEY, DISTRIBUTED BY,
            DUPLICATE KEY, AGGREGATE KEY, UNIQUE KEY, WATERMARK FOR, ADD PARTITION, CHANGE COLUMN, COLLATE, EXCLUDE,
            REPLACE, RETURNING, INCLUDING, AGAINST, MATCH_REGEXP, MATCH_PHRASE_EDGE, USING KEY, JOIN BY, APPROX NEAREST, NEAREST""".split(",\\s+", -1));

    /** Those of them that we have in some places and forms. */
    private static final Set<String> IN_PART =
            Set.of("USING SAMPLE", "TABLESAMPLE", "PIVOT", "UNPIVOT", "BY NAME", "EXCLUDE", "REPLACE");

    /** Words that begin a clause elsewhere, but are common as names too. So they count only after something that they could follow. */
    private static final Set<String> WORDS = Keywords.words("FINAL FORMAT PERCENT SETTINGS");

    /** Words for the kinds of join that we lack. */
    private static final Set<String> JOINS = Keywords.words("ALL ANY ARRAY ASOF GLOBAL PASTE POSITIONAL");

    /** The openings that we have, though their words are among those above. */
    private static final List<String> SUPPORTED = List.of(
            "SET ",
            "CREATE INDEX ",
            "DROP INDEX ",
            "SHOW INDEX ",
            "RESET ",
            "ANALYZE ",
            "CREATE CATALOG ",
            "CREATE EXTERNAL CATALOG ",
            "DROP CATALOG ",
            "SHOW CATALOGS ",
            "CREATE VIEW ",
            "CREATE TEMP TABLE ",
            "CREATE TEMP VIEW ",
            "CREATE TEMPORARY TABLE ",
            "CREATE TEMPORARY VIEW ",
            "CREATE OR REPLACE TEMP ",
            "CREATE OR REPLACE TEMPORARY ",
            "CREATE OR REPLACE TABLE ",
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

    private static final int MOST_JOIN_WORDS = 5;
    private static final String AS_ALIAS = " If the word is meant as an alias, write AS before it.";

    private Refusals() {}

    /** Refuses a statement that its first words show to be of an unsupported kind. */
    static void checkStatement(Tokens tokens) {
        checkHints(tokens);
        checkJobs(tokens);
        checkIndexes(tokens);
        if (SUPPORTED.stream().anyMatch(opening(tokens)::startsWith)) {
            return;
        }
        int first = tokens.word(0).equals("EXPLAIN") ? (tokens.word(1).equals("ANALYZE") ? 2 : 1) : 0;
        String verb = tokens.word(first);
        String object = tokens.word(first + 1);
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
            refused = (verb + " " + object + " " + (twoWords ? tokens.word(first + 2) : "")).strip();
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
                        Hints.refusal(token.text()).orElseThrow());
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
                && !tokens.word(3).equals("AS")
                && !tokens.word(2).equals("FOR");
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

    private static void checkIndexes(Tokens tokens) {
        String words = tokens.word(0) + " " + tokens.word(1) + " " + tokens.word(2);
        String instead = switch (words) {
            case "SHOW BUILD INDEX" -> "SHOW INDEX FROM table says how many files are indexed.";
            case "CANCEL BUILD INDEX" -> "Cancel the statement that builds it.";
            case "CREATE INVERTED INDEX", "CREATE FULLTEXT INDEX", "CREATE BITMAP INDEX", "CREATE UNIQUE INDEX" ->
                "The one kind is CREATE INDEX name ON table (column) USING INVERTED.";
            default -> null;
        };
        if (instead != null) {
            throw unsupported(tokens, 0, words + " is not supported. " + instead);
        }
    }

    private static String opening(Tokens tokens) {
        return IntStream.range(0, 4).mapToObj(index -> tokens.word(index) + " ").collect(Collectors.joining());
    }

    /** Refuses a known clause that begins at, or just before, the token where parsing failed. */
    static void checkClause(Tokens tokens, int failed) {
        checkJoin(tokens, failed);
        for (int at = failed - 1; at <= failed + 1; at++) {
            String form = foreignForm(tokens, at);
            if (form != null) {
                throw unsupported(tokens, at, form + " is not supported.");
            }
        }
        for (int start = failed; start >= failed - 3; start--) {
            String ahead = tokens.word(start) + " " + tokens.word(start + 1) + " " + tokens.word(start + 2) + " ";
            for (String clause : CLAUSES) {
                if (ahead.startsWith(clause + " ") && start + clause.split(" ", -1).length >= failed) {
                    throw unsupported(
                            tokens,
                            start,
                            clause + " is not supported"
                                    + (IN_PART.contains(clause) ? " here, or not in this form." : "."));
                }
            }
        }
        Keywords keywords = new Keywords(tokens);
        if (failed < tokens.size() && keywords.startsForeignClause(failed)) {
            throw unsupported(tokens, failed, tokens.word(failed) + " is not supported here." + AS_ALIAS);
        }
        for (int at = failed; at >= failed - 1; at--) {
            if (WORDS.contains(tokens.word(at)) && keywords.endsOperand(at - 1)) {
                throw unsupported(tokens, at, tokens.word(at) + " is not supported here.");
            }
        }
    }

    /** Names what begins at an index, if it is a form of DuckDB's that no word alone tells. */
    private static @Nullable String foreignForm(Tokens tokens, int index) {
        if (tokens.is(index, '#') && tokens.is(index + 1, Token.Kind.NUMBER)) {
            return "#" + tokens.get(index + 1) + " anywhere but as a key of a query's ORDER BY";
        } else if (tokens.is(index - 1, '(')
                && Set.of("DESCRIBE", "SHOW", "SUMMARIZE").contains(tokens.word(index))) {
            return tokens.word(index) + " as a subquery";
        } else if (tokens.is(index, '*')
                && tokens.is(index + 1, "COLUMNS")
                && (tokens.is(index - 1, '(') || tokens.is(index - 1, '['))) {
            return "*COLUMNS";
        } else if (tokens.is(index, '~') && tokens.is(index - 1, '*')) {
            return "~ after *";
        } else if (tokens.is(index, '~')
                && Set.of("ANY", "ALL").contains(tokens.word(tokens.is(index + 1, '*') ? index + 2 : index + 1))) {
            return "~ with ANY or ALL";
        } else if (tokens.is(index, '*') && tokens.is(index - 1, "BY")) {
            return tokens.word(index - 2) + " BY *";
        } else if (tokens.is(index, '(') && tokens.is(index - 2, '.') && tokens.is(index - 3, ']')) {
            return "A call with a dot directly after a bracket";
        } else if (tokens.is(index, '{') && tokens.is(index + 1, '}')) {
            return "A row without members";
        }
        boolean factorial = tokens.is(index, '!')
                && new Keywords(tokens).endsOperand(index - 1)
                && !tokens.is(index + 1, '=')
                && !tokens.is(index + 1, '~');
        return factorial ? "The operator !" : null;
    }

    /** Names a join by all its words, as in ASOF LEFT JOIN. */
    private static void checkJoin(Tokens tokens, int failed) {
        int start = failed;
        while (isJoinWord(tokens.word(start - 1))) {
            start--;
        }
        int end = start;
        while (isJoinWord(tokens.word(end))) {
            end++;
        }
        List<String> words =
                IntStream.rangeClosed(start, end).mapToObj(i -> tokens.word(i)).toList();
        boolean foreign = words.stream().anyMatch(JOINS::contains) || words.contains("SEMI") || words.contains("ANTI");
        if (foreign && tokens.word(end).equals("JOIN") && words.size() <= MOST_JOIN_WORDS) {
            throw unsupported(
                    tokens,
                    start,
                    String.join(" ", words) + " is not supported."
                            + (new Keywords(tokens).startsForeignClause(start) ? AS_ALIAS : ""));
        }
    }

    static boolean isJoinWord(String word) {
        return JOINS.contains(word)
                || word.equals("OUTER")
                || (Keywords.JOIN_STARTS.contains(word) && !word.equals("JOIN"));
    }

    private static SqlError unsupported(Tokens tokens, int index, String message) {
        return new SqlError(ErrorKind.UNSUPPORTED, tokens.get(index).start(), message);
    }
}
