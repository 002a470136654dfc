package dev.tarn.guest;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Page;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that leave a choice to the order in which their rows arrive. The view {@code noise} gives its rows in another for each page. */
class StablePagesTest {
    private static final int ROWS = 24;
    private static final AtomicInteger SHIFT = new AtomicInteger();

    @TempDir
    static Path warehouse;

    private static Tarn tarn;

    @BeforeAll
    static void open() {
        tarn = Tarn.open(warehouse);
        tarn.createFunction("permuted", Long.class, Long.class, n -> (n * 7 + SHIFT.get() * 1009L) % 9600);
        tarn.execute("CREATE TABLE numbers AS SELECT n FROM range(9600) AS r(n)");
        tarn.execute(
                "CREATE VIEW noise AS SELECT id, id // 400 AS g, sin(id % 400) * exp(id % 400 % 20) AS x FROM (SELECT unnest([permuted(n)]) AS id FROM numbers)");
    }

    @AfterAll
    static void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM (SELECT id FROM noise ORDER BY id % 2 LIMIT 24) ORDER BY id",
                "SELECT id FROM (SELECT id FROM (SELECT * FROM noise LIMIT 500 OFFSET 7) WHERE id % 3 > 0 LIMIT 24) ORDER BY id",
                "SELECT * FROM (SELECT id, n FROM noise JOIN numbers ON n = g WHERE n > 3 ORDER BY id % 2 LIMIT 24) ORDER BY id",
                "SELECT g FROM noise GROUP BY g ORDER BY sum(x)",
                "SELECT g FROM noise GROUP BY g ORDER BY stddev(x), corr(x, id % 400)",
                "SELECT any_value(id), first(id), last(id ORDER BY g), min_by(id, g), mode(id) FROM noise GROUP BY g ORDER BY 1, 2, 3, 4, 5",
                "SELECT md5(string_agg(id)), md5(list(DISTINCT id)::STRING) FROM noise GROUP BY g ORDER BY 1, 2",
                "SELECT approx_quantile(id, 0.5), approx_count_distinct(id) FROM noise, numbers WHERE n < 24 AND id > n GROUP BY n ORDER BY 1, 2",
                "SELECT id FROM noise QUALIFY row_number() OVER (PARTITION BY g ORDER BY id % 2) = 1 ORDER BY id",
                "SELECT lag(id) OVER w, rank() OVER w, first_value(id) OVER w, sum(x) OVER w, last(id) OVER (PARTITION BY g) FROM noise WINDOW w AS (PARTITION BY g ORDER BY id % 2) QUALIFY id < 24 ORDER BY 1, 2, 3, 4, 5",
                "SELECT (SELECT id FROM noise WHERE g = n LIMIT 1) FROM numbers WHERE n < 24 ORDER BY 1",
                "WITH few AS (SELECT id FROM noise LIMIT 12) SELECT id FROM few UNION ALL SELECT -id FROM few ORDER BY 1"
            })
    void pagesAddUpToOneResult(String sql) {
        assertThat(pages(sql, 5)).hasSize(ROWS).containsExactlyInAnyOrderElementsOf(pages(sql, ROWS));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM (SELECT id FROM noise ORDER BY id DESC LIMIT 24 OFFSET 3) ORDER BY id",
                "SELECT id, sum(id) OVER (ORDER BY id // 6 GROUPS 1 PRECEDING EXCLUDE TIES), sum(id) OVER (ORDER BY id ROWS 2 PRECEDING EXCLUDE CURRENT ROW) FROM noise WHERE id < 24 ORDER BY id",
                "SELECT g, first(id ORDER BY id DESC), round(sum(x)), round(avg(x)) FROM noise GROUP BY g ORDER BY 2, 3, 4",
                "SELECT id, rank() OVER w, row_number() OVER w > 0, count(*) OVER w, first_value(id // 6) OVER w FROM noise WHERE id < 24 WINDOW w AS (ORDER BY id // 6) ORDER BY id"
            })
    void whatTheQueryDecidesIsKept(String sql) {
        assertThat(pages(sql, 5)).hasSize(ROWS).isEqualTo(lines(tarn, sql));
    }

    @Test
    void aSumThatOnlyBreaksTiesIsHeldStillToo() {
        assertThat(pages("SELECT avg(x), g FROM noise GROUP BY g ORDER BY count(*)", 5))
                .map(row -> row.substring(row.indexOf('|')))
                .hasSize(ROWS)
                .doesNotHaveDuplicates();
    }

    @Test
    void aWindowThatCannotBeHeldStillIsRefused() {
        assertThat(failure(
                        ErrorKind.UNSUPPORTED,
                        () -> pages("SELECT last_value(id) OVER (ORDER BY g) FROM noise ORDER BY 1", 5)))
                .hasMessageContainingAll("last_value", "ROWS frame");
        for (String frame : List.of("GROUPS 1 PRECEDING", "ROWS 3 PRECEDING EXCLUDE TIES")) {
            String sql = "SELECT string_agg(id) OVER (ORDER BY g %s) FROM noise ORDER BY 1".formatted(frame);
            assertThat(failure(ErrorKind.UNSUPPORTED, () -> pages(sql, 5))).hasMessageContaining("tied rows");
        }
        assertThat(failure(
                        ErrorKind.UNSUPPORTED,
                        () -> pages("SELECT stddev(x) OVER (PARTITION BY g) FROM noise ORDER BY 1", 5)))
                .hasMessageContaining("GROUP BY");
    }

    private static List<String> pages(String sql, int size) {
        List<String> rows = new ArrayList<>();
        String token = null;
        do {
            SHIFT.incrementAndGet();
            Page page = tarn.page(sql, size, token);
            page.rows().stream().map(Probes::line).forEach(rows::add);
            token = page.nextToken().orElse(null);
        } while (token != null && rows.size() <= ROWS);
        return rows;
    }
}
