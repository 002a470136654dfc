package dev.tarn.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Tarn;
import dev.tarn.analysis.Definitions.Event;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random events, dense with ties and with rows that meet several conditions, give what {@link Definitions} says. */
class EventFunctionsTest {
    private static final int DEVICES = 1500;
    private static final String STEPS = "a, b, c, d";
    private static final Map<Integer, List<Event>> EVENTS = new TreeMap<>();

    @TempDir
    static Path warehouse;

    private static Tarn tarn;

    public record Line(int device, Long t, Boolean a, Boolean b, Boolean c, Boolean d, String page) {}

    @BeforeAll
    static void writeShuffled() {
        Random random = new Random(9);
        List<Line> lines = new ArrayList<>();
        for (int device = 0; device < DEVICES; device++) {
            List<Event> events = new ArrayList<>();
            int span = 1 + random.nextInt(25);
            for (int n = random.nextInt(18); n > 0; n--) {
                List<Integer> steps = IntStream.rangeClosed(1, 4)
                        .filter(step -> random.nextInt(10) < 3)
                        .boxed()
                        .toList();
                Event event = new Event(random.nextInt(span) - 5, steps, "p" + random.nextInt(6));
                Function<Integer, Boolean> met =
                        step -> steps.contains(step) ? Boolean.TRUE : random.nextBoolean() ? Boolean.FALSE : null;
                lines.add(new Line(
                        device, event.time(), met.apply(1), met.apply(2), met.apply(3), met.apply(4), event.page()));
                events.add(event);
            }
            lines.add(new Line(device, null, false, false, false, null, "timeless"));
            EVENTS.put(device, events);
        }
        Collections.shuffle(lines, random);
        tarn = Tarn.builder(warehouse)
                .set("threads", 3)
                .set("query_cache", false)
                .open();
        tarn.execute("CREATE TABLE e (device INT, t BIGINT, a BOOLEAN, b BOOLEAN, c BOOLEAN, d BOOLEAN, page STRING)");
        // Several files make several threads, whose groups must be merged.
        for (int part = 0; part < 6; part++) {
            tarn.register("lines", Line.class, lines.subList(part * lines.size() / 6, (part + 1) * lines.size() / 6));
            tarn.execute("INSERT INTO e SELECT * FROM lines");
        }
    }

    @AfterAll
    static void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 2, 7, Long.MAX_VALUE})
    void funnels(long window) {
        String doris = "window_funnel(" + window + ", '%s', t, " + STEPS + ")";
        check(doris.formatted("default"), events -> Definitions.anyChain(events, window, 0, List.of()));
        check(doris.formatted("increase"), events -> Definitions.anyChain(events, window, 1, List.of()));
        check(
                doris.formatted("deduplication"),
                events -> Definitions.unbrokenChain(Definitions.relevant(events), window, true, false));
        check(
                doris.formatted("fixed"),
                events -> Definitions.unbrokenChain(Definitions.relevant(events), window, true, true));
        check(
                "window_funnel(%d, t, 2, [%s])".formatted(window, STEPS),
                events -> Definitions.unbrokenChain(Definitions.relevant(events), window, false, true));
    }

    @Test
    void retention() {
        check("retention(" + STEPS + ")", events -> {
            Set<Integer> met =
                    events.stream().flatMap(event -> event.steps().stream()).collect(Collectors.toSet());
            return IntStream.rangeClosed(1, 4)
                    .mapToObj(step -> met.contains(1) && met.contains(step))
                    .toList();
        });
    }

    @Test
    void patterns() {
        Random random = new Random(10);
        List<String> gaps = List.of("", "", ".*", ".*", "(?t<3)", "(?t<=3)", "(?t>2)", "(?t>=2)", "(?t==1)", "(?t<0)");
        for (int round = 0; round < 30; round++) {
            List<String> tokens = new ArrayList<>();
            for (int left = random.nextInt(4); left >= 0; left--) {
                tokens.add(random.nextInt(6) == 0 ? "." : "(?" + (1 + random.nextInt(4)) + ")");
                tokens.add(left == 0 ? "" : gaps.get(random.nextInt(gaps.size())));
            }
            tokens.removeIf(String::isEmpty);
            String call = "('%s', t, %s)".formatted(String.join("", tokens), STEPS);
            check("sequence_count" + call, events -> (long) Definitions.matches(Definitions.relevant(events), tokens));
            if (round % 5 == 0) {
                check("sequence_match" + call, events -> Definitions.matches(Definitions.relevant(events), tokens) > 0);
            }
        }
    }

    @Test
    void paths() {
        check("next_steps(t, page, a, 3)", events -> Definitions.paths(events, 1, 3, Long.MAX_VALUE));
        check("previous_steps(t, page, a, 4, 2)", events -> Definitions.paths(events, -1, 4, 2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ASC", "DESC NULLS FIRST"})
    void sessions(String direction) {
        check(
                "coalesce(max(s), 0)",
                "(SELECT device, sessionize(2) OVER (PARTITION BY device ORDER BY t %s) AS s FROM e)"
                        .formatted(direction),
                events -> Definitions.sessions(events, 2));
    }

    @Test
    void oneLongHistoryTakesOnePass() {
        assertThat(Probes.lines(tarn, """
                SELECT window_funnel(1000000, 'increase', t, n % 2 = 0, n % 2 = 1, t < 0), window_funnel(9, 'default', 0 * t, n < 0, true),
                       sequence_count('(?1).*(?1).*(?2)', t, true, t = 299999)
                FROM (SELECT n, n * 7919 % 300000 AS t FROM range(300000) AS r(n))""")).containsExactly("2 | 0 | 1");
    }

    private static void check(String call, Function<List<Event>, Object> definition) {
        check(call, "e", definition);
    }

    private static void check(String call, String from, Function<List<Event>, Object> definition) {
        try (Result result = tarn.query("SELECT device, %s FROM %s GROUP BY device".formatted(call, from))) {
            List<Row> rows = result.stream().toList();
            assertThat(rows).hasSize(DEVICES);
            for (Row row : rows) {
                List<Event> events = EVENTS.get(row.getInt(0));
                assertThat(row.get(1))
                        .as(() -> call + " of " + Definitions.relevant(events))
                        .isEqualTo(definition.apply(events));
            }
        }
    }
}
