package dev.tarn.oracle.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A file of the corpus: statements that fill some tables, then queries that leave them alone.
 *
 * @param setup the statements, without indexes or keys and with one INSERT per table, since each INSERT is a commit
 */
record CorpusFile(List<String> setup, List<CorpusQuery> queries) {
    private static final Pattern CREATE = Pattern.compile("CREATE TABLE (\\w+)\\((.*)\\)", Pattern.DOTALL);
    private static final Pattern INSERT = Pattern.compile("INSERT INTO (\\w+)(?:\\((.*?)\\))? VALUES\\((.*)\\)");

    /** Reads a file such as {@code select1.test}, and keeps every {@code stride}th query that is meant for all engines. */
    static CorpusFile read(String name, int stride) throws IOException {
        List<String> lines;
        try (InputStream in = requireNonNull(CorpusFile.class.getResourceAsStream("/test/" + name), name)) {
            lines = new String(in.readAllBytes(), UTF_8).lines().toList();
        }
        List<String> statements = new ArrayList<>();
        List<CorpusQuery> queries = new ArrayList<>();
        int seen = 0;
        for (int start = 0, end; start < lines.size(); start = end + 1) {
            end = start;
            while (end < lines.size() && !lines.get(end).isEmpty()) {
                end++;
            }
            while (start < end
                    && (lines.get(start).startsWith("skipif")
                            || lines.get(start).startsWith("#"))) {
                start++;
            }
            List<String> record = lines.subList(start, end);
            String head = record.isEmpty() ? "" : record.get(0);
            if (head.equals("statement ok")) {
                statements.add(String.join("\n", record.subList(1, record.size())));
            } else if (head.startsWith("query") && seen++ % stride == 0) {
                queries.add(query(name + ":" + (start + 1), record));
            }
        }
        return new CorpusFile(condense(statements), queries);
    }

    private static CorpusQuery query(String place, List<String> record) {
        String[] head = record.get(0).split(" ");
        int rule = record.contains("----") ? record.indexOf("----") : record.size();
        return new CorpusQuery(
                place,
                String.join("\n", record.subList(1, rule)),
                head[1],
                head[2],
                List.copyOf(record.subList(Math.min(rule + 1, record.size()), record.size())));
    }

    private static List<String> condense(List<String> statements) {
        List<String> setup = new ArrayList<>();
        Map<String, List<String>> columns = new HashMap<>();
        Map<String, StringJoiner> rows = new LinkedHashMap<>();
        for (String statement : statements) {
            Matcher create = CREATE.matcher(statement);
            Matcher insert = INSERT.matcher(statement);
            if (create.matches()) {
                setup.add(statement.replace(" PRIMARY KEY", ""));
                columns.put(
                        create.group(1),
                        split(create.group(2)).stream()
                                .map(column -> column.split(" ")[0])
                                .toList());
            } else if (insert.matches()) {
                List<String> all = columns.get(insert.group(1));
                List<String> named = insert.group(2) == null ? all : split(insert.group(2));
                List<String> values = split(insert.group(3));
                rows.computeIfAbsent(
                                insert.group(1),
                                table -> new StringJoiner(", ", "INSERT INTO " + table + " VALUES ", ""))
                        .add(all.stream()
                                .map(column -> values.get(named.indexOf(column)))
                                .collect(Collectors.joining(", ", "(", ")")));
            } else {
                assertThat(statement).startsWith("CREATE INDEX");
            }
        }
        rows.values().forEach(insert -> setup.add(insert.toString()));
        return setup;
    }

    private static List<String> split(String list) {
        return Arrays.stream(list.split(",")).map(String::strip).toList();
    }
}
