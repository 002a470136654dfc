package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.ClickHouse;
import dev.tarn.jmh.engine.Engine;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.Renamed;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.ServiceLog;
import dev.tarn.jmh.search.IndexedLoad;
import dev.tarn.jmh.search.Needles;
import dev.tarn.jmh.search.Question;
import dev.tarn.jmh.search.SearchTables;
import dev.tarn.jmh.search.Searcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "search",
        description = {
            "Searches the service log's messages, for another needle on each run, beside the quickest of several wordings on each peer. Its parts:",
            "index: five kinds of question, beside DuckDB's scan of the same files and, with --chdb, ClickHouse's text index.",
            "scan: the same with the index switched off, beside DuckDB.",
            "load: an INSERT with the index, beside one without.",
            "growth: a rare word in --times the rows, beside the usual number. Both tables have only the five columns that it reads, and are made alike: one INSERT for each --rows new lines, so the files multiply too. Each has needles from all its lines. Making them takes minutes."
        })
public final class SearchSuite implements Callable<Integer> {
    private static final int NEEDLES_CHECKED = 20;

    @Mixin
    private final Comparison comparison = new Comparison(2);

    @Option(
            names = "--part",
            split = ",",
            description = "Some of ${COMPLETION-CANDIDATES}. By default all but the last.")
    private List<Part> parts = List.of(Part.INDEX, Part.SCAN, Part.LOAD);

    @Option(names = "--question", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
    private List<Question> questions = List.of(Question.values());

    @Option(
            names = "--chdb",
            paramLabel = "DIRECTORY",
            description = "Where npm install chdb was run. Node must be on the PATH.")
    private @Nullable Path chdbInstall;

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "The log's size (${DEFAULT-VALUE}). Loading takes a third.")
    private long rows = 3_000_000;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Timed loads of each kind, after two that are not (${DEFAULT-VALUE}).")
    private int runs = 3;

    @Option(names = "--times", paramLabel = "N", description = "How many times the rows to grow to (${DEFAULT-VALUE}).")
    private int times = 10;

    @Option(
            names = "--lake",
            paramLabel = "DIRECTORY",
            description = "Where the log and its tables are kept (${DEFAULT-VALUE}).")
    private Path directory = ServiceLog.defaultDirectory();

    @Option(names = "--reload", description = "Make Tarn's tables anew, as after a change to its writer or its index.")
    private boolean reload;

    private final Map<Question, Searcher> duckDbsBest = new EnumMap<>(Question.class);

    enum Part {
        INDEX,
        SCAN,
        LOAD,
        GROWTH
    }

    @Override
    public Integer call() throws Exception {
        comparison.check(LakeSize.FULL_EVENTS);
        if (rows < 3 || runs <= 0 || times < 2) {
            throw new IllegalArgumentException("--rows must be at least 3, --runs 1 and --times 2.");
        }
        Path chdb = chdbInstall == null ? null : ClickHouse.find(chdbInstall);
        SearchTables tables = new SearchTables(new ServiceLog(directory, rows), reload, comparison::say);
        if (parts.contains(Part.INDEX) || parts.contains(Part.SCAN)) {
            ask(tables, chdb);
        }
        if (parts.contains(Part.LOAD)) {
            IndexedLoad.compare(new ServiceLog(directory, rows / 3).file(comparison::say), runs, comparison);
            comparison.endTable("Loading %,d rows".formatted(rows / 3));
        }
        if (parts.contains(Part.GROWTH)) {
            grow(tables.continued(times), tables.continued(1));
        }
        return comparison.finish();
    }

    private void ask(SearchTables tables, @Nullable Path chdb) throws Exception {
        Path warehouse = tables.whole();
        try (JdbcEngine duckDb = duckDb(warehouse)) {
            Needles needles = Needles.of(duckDb, rows);
            if (parts.contains(Part.INDEX)) {
                try (ClickHouse clickHouse = chdb == null
                        ? null
                        : ClickHouse.open(chdb, tables.clickHouse(chdb, comparison.threads), comparison.threads)) {
                    compare(warehouse, comparison.settings, needles, duckDb, clickHouse);
                    noteSize("Tarn's index", warehouse);
                    if (clickHouse != null) {
                        noteSizes(clickHouse);
                    }
                }
                comparison.endTable("With the index");
            }
            if (parts.contains(Part.SCAN)) {
                Map<String, String> settings = new HashMap<>(comparison.settings);
                settings.merge("disable", "inverted_index", (others, index) -> others + "," + index);
                compare(warehouse, settings, needles, duckDb, null);
                comparison.endTable("Without the index");
            }
        }
    }

    private void compare(
            Path warehouse, Map<String, String> settings, Needles needles, Engine duckDb, @Nullable Engine clickHouse)
            throws Exception {
        try (JdbcEngine tarn = JdbcEngine.tarn(warehouse, comparison.threads, settings)) {
            // Otherwise the first questions would be timed on code that was compiled for them alone.
            for (Question question : questions) {
                new Searcher(tarn, question.forTarn(), needles.of(question)).ask(0);
            }
            for (Question question : questions) {
                Searcher ours = new Searcher(tarn, question.forTarn(), needles.of(question));
                if (!duckDbsBest.containsKey(question)) {
                    duckDbsBest.put(question, Searcher.quickest(duckDb, question.forDuckDb(), ours, comparison::say));
                }
                List<Engine> peers = new ArrayList<>(List.of(duckDbsBest.get(question)));
                if (clickHouse != null) {
                    peers.add(Searcher.quickest(
                            clickHouse, question.forClickHouse(SearchTables.TOKENIZERS), ours, comparison::say));
                }
                comparison.run(
                        question.label(),
                        ours.wording(),
                        ours,
                        peers,
                        ours.needles().size());
            }
        }
    }

    private void grow(Path grown, Path usual) throws Exception {
        try (JdbcEngine large = JdbcEngine.tarn(grown, comparison.threads, comparison.settings);
                JdbcEngine small = JdbcEngine.tarn(usual, comparison.threads, comparison.settings)) {
            Searcher ofLarge = rareWords(large, grown, rows * times);
            Searcher ofSmall = rareWords(new Renamed("Tarn on %,d rows".formatted(rows), small, false), usual, rows);
            comparison.runInTurns(
                    Question.RARE_WORD.label(),
                    ofLarge.wording(),
                    ofLarge,
                    ofSmall,
                    Math.min(ofLarge.needles().size(), ofSmall.needles().size()));
        }
        noteSize("The larger index", grown);
        noteSize("The smaller index", usual);
        comparison.endTable("On %,d rows".formatted(rows * times));
    }

    /** The two tables have other needles, so their rows cannot be compared. At least some are shown to be found. */
    private Searcher rareWords(Engine tarn, Path warehouse, long lines) throws Exception {
        try (JdbcEngine duckDb = duckDb(warehouse)) {
            List<List<String>> words = new ArrayList<>(Needles.of(duckDb, lines).of(Question.RARE_WORD));
            Collections.shuffle(words, new Random(0));
            Searcher searcher = new Searcher(tarn, Question.RARE_WORD.forTarn(), words);
            for (int needle = 0; needle < Math.min(NEEDLES_CHECKED, words.size()); needle++) {
                if (searcher.ask(needle).rows().isEmpty()) {
                    throw new IllegalStateException("Tarn does not find " + searcher.describe(needle));
                }
            }
            return searcher;
        }
    }

    private JdbcEngine duckDb(Path warehouse) throws Exception {
        return JdbcEngine.duckDb(List.of(ServiceLog.table(warehouse)), comparison.threads);
    }

    private void noteSize(String index, Path warehouse) throws IOException {
        LongSummaryStatistics sizes = SearchTables.indexSizes(warehouse);
        comparison.note(String.format(
                Locale.ROOT, "%s: %.1f MiB, for %d data files", index, sizes.getSum() / 0x1p20, sizes.getCount()));
    }

    private void noteSizes(ClickHouse clickHouse) throws IOException {
        clickHouse
                .query(
                        "SELECT table, round(data_compressed_bytes / 1048576, 1) FROM system.data_skipping_indices ORDER BY 2")
                .rows()
                .forEach(
                        row -> comparison.note("ClickHouse's index with %s: %s MiB".formatted(row.get(0), row.get(1))));
    }
}
