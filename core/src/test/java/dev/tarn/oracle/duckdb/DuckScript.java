package dev.tarn.oracle.duckdb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One of DuckDB's test scripts, without its expected results. A loop runs once, with its first value, so each written query counts once. */
record DuckScript(List<Step> steps) {
    private static final Pattern REACHES_OUT =
            Pattern.compile("(?im)^(load|unzip|include|require-env|concurrent\\w+|copy|attach|install|export|import)\\s"
                    + "|^require (?!no_|not|noforce|skip_|vector_size|exact_vector|64bit|strinline|longdouble|ram)"
                    + "|\\b(read_\\w+|\\w+_scan|glob)\\s*\\(\\s*['\\[]|(DATA|TEST|TEMP)_DIR|\\b(from|join)\\s+'");
    private static final Pattern LOOP_TYPES = Pattern.compile("<\\w+>");

    /** A statement or a query, and the line at which it stands. */
    record Step(int line, boolean isQuery, boolean anyOrder, String sql) {}

    /** Returns whether a script reads or writes files, needs an extension or starts threads. */
    static boolean reachesOut(String text) {
        return REACHES_OUT.matcher(text).find();
    }

    static DuckScript parse(String text) {
        List<String> lines = text.lines().toList();
        List<Step> steps = new ArrayList<>();
        Map<String, String> variables = new HashMap<>();
        boolean skipping = false;
        for (int at = 0; at < lines.size(); at++) {
            String head = lines.get(at).strip();
            String[] words = head.split("\\s+");
            if (words[0].equals("mode")) {
                skipping = head.startsWith("mode skip") || (skipping && !head.startsWith("mode unskip"));
            } else if (words[0].equals("loop") || words[0].equals("foreach")) {
                bind(words[1], words[2], variables);
            } else if (words[0].equals("query") || words[0].equals("statement")) {
                int first = at;
                while (at + 1 < lines.size() && !lines.get(at + 1).isEmpty()) {
                    at++;
                }
                boolean isQuery = words[0].equals("query");
                if (!skipping && (isQuery || head.startsWith("statement ok"))) {
                    String sql = sql(lines.subList(first + 1, at + 1), variables);
                    steps.add(new Step(first + 1, isQuery, head.matches(".* (row|value)?sort\\b.*"), sql));
                }
            }
        }
        return new DuckScript(steps);
    }

    private static void bind(String names, String values, Map<String, String> variables) {
        String[] each = names.split(",");
        String[] parts = each.length == 1 ? new String[] {values} : values.split(",");
        for (int i = 0; i < Math.min(each.length, parts.length); i++) {
            variables.put(each[i], LOOP_TYPES.matcher(parts[i]).replaceAll("INTEGER"));
        }
    }

    private static String sql(List<String> lines, Map<String, String> variables) {
        String sql = lines.stream()
                .takeWhile(line -> !line.startsWith("----"))
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.joining("\n"));
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String name = "{" + variable.getKey() + "}";
            sql = sql.replace("$" + name, variable.getValue()).replace(name, variable.getValue());
        }
        return sql.replaceFirst(";\\s*(--.*)?\\s*\\z", "").strip();
    }
}
