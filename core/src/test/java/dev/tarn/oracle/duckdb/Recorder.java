package dev.tarn.oracle.duckdb;

import dev.tarn.oracle.Engines;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Plays a script on a DuckDB in memory, which can reach neither files nor extensions. */
final class Recorder {
    private static final int MOST_ROWS = 20_000;
    private static final int SECONDS = 3;
    private static final String COMMENTS = "(?is)(?:\\s|--[^\\n]*+)*+";

    /** Other settings stay as they are by default, since that is the dialect which Tarn follows. */
    private static final Pattern SET_UP = Pattern.compile(
            COMMENTS
                    + "(create|insert|update|delete|merge|drop|alter|truncate|begin|commit|rollback|set\\s+(timezone|lambda_syntax))\\b");

    private static final Pattern QUERY = Pattern.compile(COMMENTS + "(\\(|(select|with|from|values|pivot|unpivot)\\b)");
    private static final Pattern BY_CHANCE = Pattern.compile(
            "(?i)\\b(random|uuid|uuidv\\d|gen_random_uuid|now|today|get_current_\\w+|\\w*sleep\\w*)\\s*\\(|\\b(current_(date|time\\w*)|localtime\\w*|(table)?sample)\\b");
    private static final Pattern INNERMOST = Pattern.compile("'[^']*'|\\([^()']*\\)");
    private static final Pattern ORDER_BY = Pattern.compile("(?i)\\border\\s+by\\b");

    private final Connection duckDb;
    private final List<Recording.Query> queries = new ArrayList<>();
    private final Map<String, Integer> leftOut = new TreeMap<>();

    /** The tables by name, each as it was last copied. */
    private final Map<String, Recording.Table> copies = new HashMap<>();

    private final Set<String> fresh = new HashSet<>();
    private @Nullable List<String> tableNames = List.of();
    private String zone = "UTC";

    private Recorder(Connection duckDb) {
        this.duckDb = duckDb;
    }

    static Recording record(DuckScript script) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "enable_external_access", "false",
                "autoinstall_known_extensions", "false",
                "autoload_known_extensions", "false",
                "temp_directory", "",
                "memory_limit", "500MB",
                "threads", "1"));
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", settings)) {
            Engines.execute(duckDb, "SET TimeZone = 'UTC'");
            Recorder recorder = new Recorder(duckDb);
            for (DuckScript.Step step : script.steps()) {
                recorder.play(step);
            }
            return new Recording(recorder.queries, recorder.leftOut);
        }
    }

    private void play(DuckScript.Step step) {
        if (SET_UP.matcher(step.sql()).lookingAt()) {
            setUp(step.sql());
        } else if (step.isQuery()) {
            ask(step).ifPresent(reason -> leftOut.merge(reason, 1, Integer::sum));
        }
    }

    private void setUp(String sql) {
        fresh.clear();
        tableNames = null;
        try (Statement statement = duckDb.createStatement()) {
            statement.setQueryTimeout(SECONDS);
            statement.execute(sql);
            if (sql.toLowerCase(Locale.ROOT).contains("timezone")) {
                zone = column("SELECT current_setting('TimeZone')").get(0);
            }
        } catch (SQLException e) {
            // Both engines go on with the tables as they are.
        }
    }

    /** Records a query, or returns why it does not count. */
    private Optional<String> ask(DuckScript.Step step) {
        String sql = step.sql();
        if (!QUERY.matcher(sql).lookingAt()) {
            return Optional.of("EXPLAIN, PRAGMA, EXECUTE and their like");
        }
        if (BY_CHANCE.matcher(sql).find()) {
            return Optional.of("depends on chance or the clock");
        }
        try {
            List<Recording.Table> tables = tablesOf(sql);
            if (tables.stream().anyMatch(table -> table.rows().size() > MOST_ROWS)) {
                return Optional.of("too many rows");
            }
            if (tables.stream().anyMatch(table -> table.types().toString().contains("VARIANT"))) {
                return Optional.of("a table with a VARIANT, whose types text would lose");
            }
            List<List<@Nullable String>> rows = rows("SELECT COLUMNS(*)::VARCHAR FROM (" + sql + "\n)");
            if (rows.size() > MOST_ROWS) {
                return Optional.of("too many rows");
            }
            queries.add(new Recording.Query(step.line(), sql, !step.anyOrder() && isOrdered(sql), zone, tables, rows));
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of("DuckDB gives no answer");
        }
    }

    /** Returns whether an ORDER BY stands outside all parentheses. */
    private static boolean isOrdered(String sql) {
        String outer = INNERMOST.matcher(sql).replaceAll(" ");
        return outer.equals(sql) ? ORDER_BY.matcher(sql).find() : isOrdered(outer);
    }

    private List<Recording.Table> tablesOf(String sql) throws SQLException {
        if (tableNames == null) {
            tableNames = column("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'"
                    + " UNION SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal");
        }
        List<Recording.Table> tables = new ArrayList<>();
        for (String name : tableNames) {
            if (Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                    .matcher(sql)
                    .find()) {
                if (!fresh.contains(name)) {
                    copies.merge(name, copy(name), (old, now) -> old.equals(now) ? old : now);
                    fresh.add(name);
                }
                tables.add(copies.get(name));
            }
        }
        return tables;
    }

    private Recording.Table copy(String name) throws SQLException {
        List<String> columns = new ArrayList<>();
        List<String> types = new ArrayList<>();
        StringJoiner texts = new StringJoiner(", ", "SELECT ", " FROM " + quote(name) + " LIMIT " + (MOST_ROWS + 1));
        for (List<@Nullable String> column : rows("DESCRIBE " + quote(name))) {
            String columnName = String.valueOf(column.get(0));
            String type = String.valueOf(column.get(1));
            columns.add(columnName);
            types.add(type);
            boolean nested = type.endsWith("]") || type.startsWith("STRUCT") || type.startsWith("MAP");
            texts.add((nested ? "to_json(%s)::VARCHAR" : "%s::VARCHAR").formatted(quote(columnName)));
        }
        return new Recording.Table(name, columns, types, rows(texts.toString()));
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private List<String> column(String sql) throws SQLException {
        return rows(sql).stream().map(row -> String.valueOf(row.get(0))).toList();
    }

    /** Stops one row beyond the most that count. */
    private List<List<@Nullable String>> rows(String sql) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.setQueryTimeout(SECONDS);
            try (ResultSet result = statement.executeQuery(sql)) {
                List<List<@Nullable String>> rows = new ArrayList<>();
                int width = result.getMetaData().getColumnCount();
                while (rows.size() <= MOST_ROWS && result.next()) {
                    @Nullable String[] row = new String[width];
                    for (int i = 0; i < width; i++) {
                        row[i] = result.getString(i + 1);
                    }
                    rows.add(Arrays.asList(row));
                }
                return rows;
            }
        }
    }
}
