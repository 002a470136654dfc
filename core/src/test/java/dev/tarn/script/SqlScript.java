package dev.tarn.script;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A test written in SQL: blocks parted by blank lines, each a statement and, after {@code ----}, what it must give.
 *
 * <pre>
 * # A device with no rows still yields one count.
 * SELECT count(*), min(hh) FROM logs.app_log WHERE device_id = 'absent'
 * ----
 * 0 | NULL
 * </pre>
 *
 * <p>What a statement must give is one of:
 *
 * <ul>
 *   <li>rows, in order if the outermost query has an ORDER BY, with {@code (empty)} for the empty string;
 *   <li>{@code wrote 3}, the update count;
 *   <li>{@code error NOT_FOUND}, then lines that the message must each contain;
 *   <li>{@code plan}, then lines that the output must each contain while the shortcuts are on;
 *   <li>with no {@code ----}, success.
 * </ul>
 *
 * <p>The line {@code @lake flink-lake/warehouse} starts from a copy of that shared warehouse, and {@code @set name value} sets a setting. In SQL, {@code ${shared}} is the shared directory.
 */
record SqlScript(Optional<String> lake, Map<String, String> settings, List<Step> steps) {
    /** A statement, with the line on which it starts. */
    record Step(int line, String sql, Optional<List<String>> expected) {
        private static final Pattern INNERMOST = Pattern.compile("\\([^()]*\\)");

        boolean isOrdered() {
            String outer = sql;
            while (INNERMOST.matcher(outer).find()) {
                outer = INNERMOST.matcher(outer).replaceAll("");
            }
            return outer.contains("ORDER BY") || outer.startsWith("DESCRIBE");
        }
    }

    static SqlScript parse(List<String> lines) {
        Optional<String> lake = Optional.empty();
        Map<String, String> settings = new LinkedHashMap<>();
        List<Step> steps = new ArrayList<>();
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            if (line.startsWith("@lake ")) {
                lake = Optional.of(line.split(" ", 2)[1]);
            } else if (line.startsWith("@set ")) {
                String[] words = line.split(" ", 3);
                settings.put(words[1], words[2]);
            } else if (!line.isBlank() && !line.startsWith("#")) {
                List<String> block = lines.subList(at, lines.size()).stream()
                        .takeWhile(text -> !text.isBlank())
                        .toList();
                steps.add(step(at + 1, block));
                at += block.size();
            }
        }
        return new SqlScript(lake, settings, steps);
    }

    private static Step step(int line, List<String> block) {
        int divider = block.indexOf("----");
        return divider < 0
                ? new Step(line, String.join("\n", block), Optional.empty())
                : new Step(
                        line,
                        String.join("\n", block.subList(0, divider)),
                        Optional.of(block.subList(divider + 1, block.size())));
    }
}
