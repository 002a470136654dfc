package dev.tarn.oracle.workload;

import static java.util.Objects.requireNonNull;

import dev.tarn.oracle.Answer;
import java.io.IOException;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a template of TPC-DS into queries. A parameter that names a thing takes the commonest values in the data, so
 * that the query selects rows at a small scale too. Any other takes the first or the middle of its choices.
 */
final class TpcdsTemplate {
    private static final Pattern DEFINITION = Pattern.compile("(?is)define\\s+(\\w+)\\s*=\\s*(.*?);");
    private static final Pattern PARAMETER = Pattern.compile("\\[((\\w+?)(?:_([A-H]))?)(?:\\.(\\d+))?]");
    private static final Pattern RANGE = Pattern.compile("random\\s*\\(\\s*(-?\\d+)\\s*,\\s*(\\d+)");
    private static final Pattern QUOTED = Pattern.compile("\"(.*?)\"");

    /** Where the values of a parameter are found. One whose name ends in a letter, as CITY_A, describes a store. */
    private static final Map<String, String> THINGS = Map.ofEntries(
            Map.entry("STATE", "ca_state FROM customer_address"),
            Map.entry("COUNTY", "ca_county FROM customer_address"),
            Map.entry("CITY", "ca_city FROM customer_address"),
            Map.entry("GMT", "ca_gmt_offset FROM customer_address"),
            Map.entry("ZIP", "ca_zip FROM customer_address"),
            Map.entry("STATE_", "s_state FROM store"),
            Map.entry("COUNTY_", "s_county FROM store"),
            Map.entry("CITY_", "s_city FROM store"),
            Map.entry("STORE", "s_store_sk FROM store"),
            Map.entry("MARKET", "s_market_id FROM store"),
            Map.entry("GEN", "cd_gender FROM customer_demographics"),
            Map.entry("MS", "cd_marital_status FROM customer_demographics"),
            Map.entry("ES", "cd_education_status FROM customer_demographics"),
            Map.entry("CATEGORY", "i_category FROM item"),
            Map.entry("CAT_", "i_category FROM item"),
            Map.entry("CLASS", "i_class FROM item"),
            Map.entry("CLASS_", "i_class FROM item"),
            Map.entry("COLOR", "i_color FROM item"),
            Map.entry("UNIT", "i_units FROM item"),
            Map.entry("SIZE", "i_size FROM item"),
            Map.entry("MANAGER", "i_manager_id FROM item"),
            Map.entry("MANUFACT", "i_manufact_id FROM item"),
            Map.entry("MANUFACT_ID", "i_manufact_id FROM item"),
            Map.entry("IMID", "i_manufact_id FROM item"),
            Map.entry("RC", "ss_ticket_number FROM store_sales"),
            Map.entry("SMC", "sm_carrier FROM ship_mode"),
            Map.entry("REASON", "r_reason_desc FROM reason"));

    private final Connection data;
    private final Map<String, String> definitions = new HashMap<>();
    private final String body;

    TpcdsTemplate(int number, Connection data) throws IOException {
        this.data = data;
        String template = Resources.sql("/query_templates/query" + number + ".tpl");
        DEFINITION
                .matcher(template)
                .results()
                .forEach(found -> definitions.put(found.group(1).toUpperCase(Locale.ROOT), found.group(2)));
        body = DEFINITION.matcher(template).replaceAll("");
    }

    /** Returns the queries, with DB2's {@code + 14 days} in standard SQL, and two names as DuckDB and the generator need them. */
    List<String> queries() {
        return Resources.statements(substitute(body)
                .replaceAll("(\\d+) +days", "INTERVAL '$1' DAY")
                .replace(") at,", ") \"at\",")
                .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk"));
    }

    private String substitute(String text) {
        return PARAMETER.matcher(text).replaceAll(found -> Matcher.quoteReplacement(value(found)));
    }

    private String value(MatchResult parameter) {
        String name = parameter.group(1).toUpperCase(Locale.ROOT);
        if (name.startsWith("_LIMIT")) {
            return name.equals("_LIMITC") ? "LIMIT 100" : "";
        }
        String letter = parameter.group(3);
        int index = letter != null
                ? letter.charAt(0) - 'A'
                : parameter.group(4) != null ? Integer.parseInt(parameter.group(4)) - 1 : 0;
        String definition = requireNonNull(definitions.get(name), name);
        String source = THINGS.get(letter == null ? name : parameter.group(2) + "_");
        if (source != null && !definition.startsWith("text")) {
            return commonest(source, index);
        }
        Matcher range = RANGE.matcher(definition);
        if (range.find()) {
            int low = Integer.parseInt(range.group(1));
            int count = Integer.parseInt(range.group(2)) - low + 1;
            return Integer.toString(low + ((count - 1) / 2 + index) % count);
        }
        String first =
                QUOTED.matcher(definition).results().findFirst().orElseThrow().group(1);
        return definition.startsWith("date") ? substitute("[YEAR]") + first : first;
    }

    private String commonest(String source, int index) {
        List<List<@Nullable Object>> values = Answer.of(
                        data,
                        "SELECT v FROM (SELECT %s) t(v) WHERE v IS NOT NULL GROUP BY v ORDER BY count(*) DESC, v"
                                .formatted(source))
                .rows();
        return String.valueOf(values.get(index % values.size()).get(0)).replace("'", "''");
    }
}
