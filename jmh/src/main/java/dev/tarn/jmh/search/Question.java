package dev.tarn.jmh.search;

import dev.tarn.jmh.lake.ServiceLog;
import java.util.List;

/**
 * The kinds of search, as each engine is asked. {@code $1} and {@code $2} stand for the parts of a {@link Needles needle}.
 *
 * <p>The peers' wordings need not work on any text. They only have to give Tarn's rows for these needles in this log, so they look for
 * plain substrings and mind case.
 */
public enum Question {
    RARE_WORD(
            "Rare word",
            "SELECT id, ts, service, level, message FROM %s WHERE %s ORDER BY id",
            "message MATCH_ANY '$1'",
            List.of("contains(message, '$1 ')", "contains(message, '=$1 ')"),
            List.of("hasToken(message, '$1')", "hasAnyTokens(message, ['$1'])")),
    TWO_WORDS(
            "Count of two words",
            "SELECT count(*) FROM %s WHERE %s",
            "message MATCH_ALL '$1 $2'",
            List.of("contains(message, '$1') AND contains(message, '$2')", "message LIKE '%$1%$2%'"),
            List.of("hasAllTokens(message, ['$1', '$2'])", "hasToken(message, '$1') AND hasToken(message, '$2')")),
    PHRASE(
            "Latest of a phrase",
            "SELECT id, ts, service, level, message FROM %s WHERE %s ORDER BY ts DESC LIMIT 100",
            "message MATCH_PHRASE '$1'",
            List.of("contains(message, '$1')", "contains(message, '$1 ')"),
            List.of(
                    "hasPhrase(message, '$1')",
                    "hasAllTokens(message, '$1') AND position(message, '$1') > 0",
                    "position(message, '$1') > 0")),
    CHINESE_PHRASE(
            "Chinese in a service",
            "SELECT count(*) FROM %s WHERE service = '$2' AND %s",
            "message MATCH_PHRASE '$1'",
            List.of("contains(message, '$1')"),
            List.of(
                    "hasPhrase(message, '$1', 'asciiCJK')",
                    "hasAllTokens(message, '$1') AND position(message, '$1') > 0",
                    "message LIKE '%$1%'")),
    HISTOGRAM(
            "Histogram of either",
            "SELECT date_trunc('hour', ts) AS h, count(*) FROM %s WHERE %s GROUP BY h ORDER BY h",
            "message MATCH_ANY '$1 $2'",
            List.of("(contains(message, '$1') OR contains(message, '$2'))", "regexp_matches(message, '$1|$2')"),
            List.of("hasAnyTokens(message, ['$1', '$2'])", "(hasToken(message, '$1') OR hasToken(message, '$2'))"));

    private final String label;
    private final String query;
    private final String tarn;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes both.
    private final List<String> duckDb;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> clickHouse;

    Question(String label, String query, String tarn, List<String> duckDb, List<String> clickHouse) {
        this.label = label;
        this.query = query;
        this.tarn = tarn;
        this.duckDb = duckDb;
        this.clickHouse = clickHouse;
    }

    public String label() {
        return label;
    }

    public String forTarn() {
        return query.formatted(ServiceLog.TABLE, tarn);
    }

    public List<String> forDuckDb() {
        return duckDb.stream()
                .map(condition -> query.formatted(ServiceLog.TABLE, condition))
                .toList();
    }

    public List<String> forClickHouse(List<String> tables) {
        return tables.stream()
                .flatMap(table -> clickHouse.stream().map(condition -> query.formatted(table, condition)))
                .toList();
    }
}
