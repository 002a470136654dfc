package dev.tarn.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.ingest.WatchedDisk;
import dev.tarn.search.IndexedTable.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.jspecify.annotations.Nullable;

/** Changes an indexed table at random beside a model of its rows, and searches both. */
final class IndexHistory implements AutoCloseable {
    private static final List<String> WORDS = List.of("disk", "Disk", "dish", "full", "é1", "order", "7741", "错", "误");
    private static final String CREATE_INDEX = "CREATE INDEX words ON t (m) USING INVERTED";

    enum Layout {
        LOG(false, "'compaction.min.file-num' = '2'"),
        BUCKETED_LOG(false, "'bucket' = '1', 'bucket-key' = 'k'"),
        LOG_WITH_VECTORS(false, "'deletion-vectors.enabled' = 'true', 'compaction.min.file-num' = '2'"),
        KEYED(true, "'bucket' = '1', 'write-only' = 'true'"),
        /** The ratio keeps small files from being merged, after which no deletion vector would be left. */
        KEYED_WITH_VECTORS(
                true, "'bucket' = '1', 'deletion-vectors.enabled' = 'true', 'compaction.size-ratio' = '-90'");

        private final boolean keyed;
        private final String options;

        Layout(boolean keyed, String options) {
            this.keyed = keyed;
            this.options = options;
        }
    }

    enum Step {
        INSERT,
        INSERT_ELSEWHERE,
        DELETE,
        UPDATE,
        COMPACT,
        COMPACT_ELSEWHERE,
        EXPIRE,
        EXPIRE_ELSEWHERE,
        BUILD,
        STOPPED_BUILD,
        DAMAGE
    }

    /** A condition, and what it means for a row's words. */
    private record Search(String sql, Predicate<List<String>> meaning) {
        boolean finds(Line line) {
            return line.m() != null && meaning.test(wordsOf(line.m()));
        }
    }

    final IndexedTable table;
    final Tarn indexed;

    private final Tarn unindexed;
    private final Layout layout;
    private final Random random;
    private final Map<Integer, Line> model = new TreeMap<>();
    private final List<String> steps = new ArrayList<>();
    private final AtomicInteger draftsAllowed = new AtomicInteger(Integer.MAX_VALUE);
    private int keys;
    private int searchesNarrowed;

    IndexHistory(Path warehouse, Layout layout, long seed) {
        this.table = new IndexedTable(warehouse);
        this.layout = layout;
        this.random = new Random(seed);
        this.indexed = Probes.open(warehouse, Map.of("disable", "result_cache"), WatchedDisk.of(change -> {
            if (IndexedTable.isIndexDraft(change) && !change.done() && draftsAllowed.getAndDecrement() <= 0) {
                throw new IOException("Input/output error");
            }
        }));
        this.unindexed =
                Tarn.builder(warehouse).set("disable", "inverted_index").open();
        run("CREATE TABLE t (%s%s) PARTITIONED BY (p) WITH (%s)"
                .formatted(IndexedTable.COLUMNS, layout.keyed ? ", PRIMARY KEY (p, k)" : "", layout.options));
        run(nextInsert(60));
    }

    /** Takes each step once or twice, in any order, and searches after each. */
    void takeEachStep() throws Exception {
        List<Step> order = new ArrayList<>(List.of(Step.values()));
        order.addAll(List.of(Step.INSERT, Step.DELETE));
        Collections.shuffle(order, random);
        for (Step step : order) {
            take(step);
            check();
        }
    }

    void take(Step step) throws Exception {
        steps.add(step.name());
        switch (step) {
            case INSERT -> run(nextInsert(20));
            case INSERT_ELSEWHERE -> table.writeElsewhere(nextLines(20).toArray(Line[]::new));
            case DELETE -> {
                Search search = nextSearch();
                run("DELETE FROM t WHERE k % 3 = 0 AND " + search.sql());
                model.values().removeIf(line -> line.k() % 3 == 0 && search.finds(line));
            }
            case UPDATE -> {
                Search search = nextSearch();
                String text = nextText();
                run("UPDATE t SET m = %s WHERE k %% 3 = 1 AND %s".formatted(literal(text), search.sql()));
                model.replaceAll((k, line) -> k % 3 == 1 && search.finds(line) ? new Line(line.p(), k, text) : line);
            }
            case COMPACT -> run("CALL sys.compact('t')");
            case COMPACT_ELSEWHERE -> {
                // Paimon leaves a log's bucket with fewer than three files alone.
                take(Step.INSERT);
                take(Step.INSERT_ELSEWHERE);
                table.compactElsewhere();
                assertThat(table.stock().latest().commitKind()).isEqualTo(Snapshot.CommitKind.COMPACT);
            }
            case EXPIRE -> run("CALL sys.expire_snapshots('t', retain_max => 1)");
            case EXPIRE_ELSEWHERE -> table.expireElsewhere();
            case BUILD -> run("BUILD INDEX words ON t");
            case STOPPED_BUILD -> stopBuild();
            case DAMAGE -> damage();
        }
    }

    private void stopBuild() {
        run("DROP INDEX words ON t");
        draftsAllowed.set(1);
        TarnException failure = Probes.failure(ErrorKind.IO, () -> run(CREATE_INDEX));
        assertThat(failure).hasMessageContaining("Cannot index");
        draftsAllowed.set(Integer.MAX_VALUE);
    }

    private void damage() throws IOException {
        List<Path> files = table.indexFiles();
        if (!files.isEmpty()) {
            Path file = files.get(random.nextInt(files.size()));
            byte[] bytes = Files.readAllBytes(file);
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
            Files.write(file, bytes);
        }
    }

    /** Adds rows to the model, and returns the statement that adds them to the table. */
    String nextInsert(int count) {
        return nextLines(count).stream()
                .map(line -> "(%d, %d, %s)".formatted(line.p(), line.k(), literal(line.m())))
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
    }

    private List<Line> nextLines(int count) {
        Map<Integer, Line> lines = new TreeMap<>();
        while (lines.size() < count) {
            int k = layout.keyed && keys > 0 && random.nextBoolean() ? random.nextInt(keys) : keys++;
            lines.put(k, new Line(k % 2, k, nextText()));
        }
        model.putAll(lines);
        return List.copyOf(lines.values());
    }

    private @Nullable String nextText() {
        return random.nextInt(10) == 0 ? null : nextWords(random.nextInt(5), random.nextBoolean() ? " " : ": ");
    }

    private String nextWords(int count, String separator) {
        return Stream.generate(() -> WORDS.get(random.nextInt(WORDS.size())))
                .limit(count)
                .collect(Collectors.joining(separator));
    }

    private static String literal(@Nullable String text) {
        return text == null ? "NULL" : "'" + text + "'";
    }

    private static List<String> wordsOf(String text) {
        return Stream.of(text.toLowerCase(Locale.ROOT).split("[ :]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private Search nextSearch() {
        String text = nextWords(1 + random.nextInt(2), " ");
        List<String> sought = wordsOf(text);
        return switch (random.nextInt(5)) {
            case 0 -> new Search("m MATCH_ANY " + literal(text), words -> !Collections.disjoint(words, sought));
            case 1 -> new Search("m MATCH_ALL " + literal(text), words -> words.containsAll(sought));
            case 2 ->
                new Search("m MATCH_PHRASE " + literal(text), words -> Collections.indexOfSubList(words, sought) >= 0);
            case 3 ->
                new Search("NOT (m MATCH %s)".formatted(literal(text)), words -> Collections.disjoint(words, sought));
            default ->
                new Search(
                        "m MATCH_PHRASE_PREFIX 'dis'",
                        words -> words.stream().anyMatch(word -> word.startsWith("dis")));
        };
    }

    /** Compares the rows, the count and the latest few of one search. */
    void check() {
        Search search = nextSearch();
        List<String> found =
                model.values().stream().filter(search::finds).map(Line::text).toList();
        check("SELECT * FROM t WHERE %s ORDER BY k".formatted(search.sql()), found);
        check("SELECT count(*) FROM t WHERE " + search.sql(), List.of(Integer.toString(found.size())));
        List<String> latest = new ArrayList<>(found.subList(Math.max(0, found.size() - 3), found.size()));
        Collections.reverse(latest);
        check("SELECT * FROM t WHERE %s ORDER BY k DESC LIMIT 3".formatted(search.sql()), latest);
    }

    private void check(String query, List<String> expected) {
        try (Result result = indexed.query(query)) {
            assertThat(Probes.lines(result)).as("%s after %s", query, steps).isEqualTo(expected);
            searchesNarrowed += result.profile().toString().contains("inverted index: kept") ? 1 : 0;
        }
        assertThat(Probes.lines(unindexed, query))
                .as("%s without the index after %s", query, steps)
                .isEqualTo(expected);
    }

    /** Checks that a build and a clean-up leave just the right index files, and that Paimon reads the model's rows. */
    void checkEnd() throws IOException {
        run("BUILD INDEX words ON t");
        run("CALL sys.expire_snapshots('t', retain_max => 1)");
        run("CALL sys.remove_orphan_files('t', older_than => now() + INTERVAL 1 HOUR)");
        table.assertAnIndexFileForEachDataFile();
        check();
        assertThat(searchesNarrowed).as("searches that an index narrowed").isPositive();
        assertThat(table.stock().lines())
                .containsExactlyInAnyOrderElementsOf(model.values().stream()
                        .map(line -> line.text().replace("(empty)", ""))
                        .toList());
        Probes.assertNothingHeld(indexed);
    }

    private void run(String sql) {
        try (Result result = indexed.query(sql)) {
            result.forEach(row -> {});
            assertThat(result.warnings()).isEmpty();
        }
    }

    @Override
    public void close() {
        indexed.close();
        unindexed.close();
    }
}
