package dev.tarn.jmh.search;

import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.jmh.engine.ClickHouse;
import dev.tarn.jmh.lake.ServiceLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.paimon.utils.FileIOUtils;

/** The service log as tables with an index on its messages. They are kept beside it, and one that was left unfinished is made again. */
public final class SearchTables {
    /** ClickHouse has a table for each, named after it. The first makes the smaller index; the second splits Chinese as Tarn does. */
    public static final List<String> TOKENIZERS = List.of("splitByNonAlpha", "asciiCJK");

    static final String CREATE_INDEX = "CREATE INDEX words ON %s (message) USING INVERTED".formatted(ServiceLog.TABLE);

    private static final String COLUMNS_READ = "id, ts, service, level, message";

    private final ServiceLog log;
    private final boolean reload;
    private final Consumer<String> progress;

    private interface Loader {
        void load(Path directory) throws Exception;
    }

    /** @param reload whether to make Tarn's tables anew */
    public SearchTables(ServiceLog log, boolean reload, Consumer<String> progress) {
        this.log = log;
        this.reload = reload;
        this.progress = progress;
    }

    /** Returns a warehouse with the whole log. */
    public Path whole() throws Exception {
        return indexed("whole", warehouse -> {
            ServiceLog.load(log.file(progress), "*", warehouse);
            try (Tarn tarn = Tarn.open(warehouse)) {
                tarn.execute(CREATE_INDEX);
            }
        });
    }

    /** Returns a warehouse with the columns that the questions read, for some times the rows. Each log's worth is one INSERT. */
    public Path continued(int times) throws Exception {
        return indexed("times-" + times, warehouse -> {
            Path lines = Files.createDirectories(warehouse).resolve("lines.tmp");
            try (Tarn tarn = Tarn.open(warehouse)) {
                for (int round = 0; round < times; round++) {
                    log.writeContinuation(round, COLUMNS_READ, lines);
                    if (round == 0) {
                        createEmpty(tarn, lines);
                        tarn.execute(CREATE_INDEX);
                    }
                    insert(tarn, lines);
                    Files.delete(lines);
                    progress.accept("%,d rows".formatted((round + 1) * log.rows()));
                }
            }
        });
    }

    /** Returns a database with the columns that the questions read, each table merged into one part. */
    public Path clickHouse(Path chdb, int threads) throws Exception {
        return kept("clickhouse", false, database -> {
            try (ClickHouse engine = ClickHouse.open(chdb, database, threads)) {
                for (String tokenizer : TOKENIZERS) {
                    engine.query("""
                            CREATE TABLE %s (id Int64, ts DateTime64(3, 'UTC'), service LowCardinality(String), level LowCardinality(String),
                              message String, INDEX words message TYPE text(tokenizer = '%s')) ENGINE = MergeTree ORDER BY ts""".formatted(tokenizer, tokenizer));
                    engine.query("INSERT INTO %s SELECT %s FROM file('%s', Parquet)"
                            .formatted(
                                    tokenizer,
                                    COLUMNS_READ,
                                    ServiceLog.escaped(log.file(progress).toAbsolutePath())
                                            .replace("\\", "\\\\")));
                    engine.query("OPTIMIZE TABLE %s FINAL".formatted(tokenizer));
                }
            }
        });
    }

    /** An index that another version of Tarn built may be passed over, and a scan would then be timed in its place. */
    private Path indexed(String name, Loader loader) throws Exception {
        Path warehouse = kept(name, reload, loader);
        try (Tarn tarn = Tarn.open(warehouse);
                Result found = tarn.query(Question.RARE_WORD.forTarn().replace("$1", "absent"))) {
            if (found.stream().findAny().isPresent()
                    || found.profile().toString().contains("index missing")) {
                throw new IllegalStateException("The index in %s cannot be used. Try --reload.".formatted(warehouse));
            }
        }
        return warehouse;
    }

    private Path kept(String name, boolean anew, Loader loader) throws Exception {
        Path directory = Files.createDirectories(log.directory().resolve("search-" + log.rows()))
                .resolve(name);
        Path complete = directory.resolveSibling(name + ".complete");
        if (anew || !Files.exists(complete)) {
            progress.accept("Loading " + directory);
            Files.deleteIfExists(complete);
            FileIOUtils.deleteDirectory(directory.toFile());
            loader.load(directory);
            Files.createFile(complete);
        } else {
            progress.accept("Using %s, as loaded at %s".formatted(directory, Files.getLastModifiedTime(complete)));
        }
        return directory;
    }

    static void createEmpty(Tarn tarn, Path file) {
        tarn.execute("CREATE DATABASE ops");
        tarn.execute(
                "CREATE TABLE %s AS SELECT * FROM read_parquet(?) LIMIT 0".formatted(ServiceLog.TABLE),
                file.toString());
    }

    static void insert(Tarn tarn, Path file) {
        tarn.execute("INSERT INTO %s SELECT * FROM read_parquet(?)".formatted(ServiceLog.TABLE), file.toString());
    }

    /** Returns the sizes of a warehouse's index files, having checked that there is one for each data file. */
    public static LongSummaryStatistics indexSizes(Path warehouse) throws IOException {
        LongSummaryStatistics indexes = sizes(warehouse, ".idx");
        if (indexes.getCount() != sizes(warehouse, ".parquet").getCount()) {
            throw new IllegalStateException("Some files in %s have no index. Try --reload.".formatted(warehouse));
        }
        return indexes;
    }

    private static LongSummaryStatistics sizes(Path warehouse, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(warehouse)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .mapToLong(file -> file.toFile().length())
                    .summaryStatistics();
        }
    }
}
