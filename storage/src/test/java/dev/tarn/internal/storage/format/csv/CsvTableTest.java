package dev.tarn.internal.storage.format.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.text.TextRequest;
import dev.tarn.internal.storage.io.LocalFiles;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.DeclaredColumns;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.testing.Batches;
import dev.tarn.internal.vector.testing.Shared;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvTableTest {
    private static final String CLEAN =
            "id,name,day,amount\n1,Ada,2024-01-02,1234.5\n2,José,2024-03-15,-7.25\n3,,2024-12-31,\n";

    private final MemoryBudget budget = new MemoryBudget(64 << 20);
    private final Arena arena = budget.newArena();
    private final ExecutorService io = Executors.newSingleThreadExecutor();

    @TempDir
    Path directory;

    @AfterEach
    void releasesEverything() {
        arena.close();
        io.shutdownNow();
        assertThat(budget.usedBytes()).isZero();
        budget.close();
    }

    static Stream<String> savedForms() {
        return Stream.of(
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.strip(),
                CLEAN.replace(',', ';'),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(',', '|'),
                "sep=;\n" + CLEAN.replace(',', ';'),
                "\uFEFFsep=,\r\n" + CLEAN,
                "sep=\t\n" + CLEAN.replace(',', '\t'),
                "\n" + CLEAN.replace("\n", "\n  \n") + ",,,\n",
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace(",", " , "),
                "Orders of 2024\n" + CLEAN,
                "Orders,,,\n,,,\n" + CLEAN,
                "Orders, all shops\nExported;2025-01-01\n\n" + CLEAN.replace(',', ';'),
                CLEAN.replace(',', ';').replace('.', ','),
                CLEAN.replace(',', ';').replace('.', ',').replace("1234", "1.234"),
                CLEAN.replace("1234.5", "\"1,234.50\"").replace("-7.25", "(7.25)"),
                CLEAN.replace("1234.5", "1.2345E+3"),
                CLEAN.replaceAll("2024-(..)-(..)", "$2/$1/2024"),
                CLEAN.replaceAll("2024-0?(\\d+)-0?(\\d+)", "$1/$2/2024"),
                CLEAN.replaceAll("2024-(..)-(..)", "$2.$1.2024"),
                CLEAN.replace("2024-01-02", "2 Jan 2024")
                        .replace("2024-03-15", "15 MAR 2024")
                        .replace("2024-12-31", "31 Dec 2024"));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void readsFilesAsPeopleSaveThem(String text) throws IOException {
        Table table = open(text);

        assertThat(describe(table)).containsExactly("id BIGINT", "name VARCHAR", "day DATE", "amount DOUBLE");
        assertThat(rows(table))
                .containsExactly(
                        Arrays.asList(1L, Bytes.utf8("Ada"), day("2024-01-02"), 1234.5),
                        Arrays.asList(2L, Bytes.utf8("José"), day("2024-03-15"), -7.25),
                        Arrays.asList(3L, null, day("2024-12-31"), null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true | FALSE | BOOLEAN | 0
            1 | -9223372036854775808 | BIGINT | -9223372036854775808
            1 | 9223372036854775808 | VARCHAR | 9223372036854775808
            1 | 007 | VARCHAR | 007
            1 | +4915112345678 | VARCHAR | +4915112345678
            1 | 1.234 | DOUBLE | 1.234
            1 | NaN | DOUBLE | NaN
            1 | 0.30000000000000004 | DOUBLE | 0.30000000000000004
            0.5 | 9007199254740993 | DECIMAL(17, 1) | 90071992547409930
            1 | 1234567890.0123456789012 | DECIMAL(23, 13) | 12345678900123456789012
            1 | 1e999 | VARCHAR | 1e999
            1 | n/a | VARCHAR | n/a
            Nan | Nan | VARCHAR | Nan
            192.168.100.200 | 192.168.100.201 | VARCHAR | 192.168.100.201
            2024-02-29 | 2024-02-30 | VARCHAR | 2024-02-30
            1970-01-01 | 1970-01-01 00:00:01.5 | TIMESTAMP(6) | 1500000
            1/13/1970 | 1/1/1970 1:00 PM | TIMESTAMP(6) | 46800000000
            1970-01-01 | 1969-12-31T23:59:59.999999999 | TIMESTAMP(9) | -1
            1970-01-01T00:00:00Z | 1970-01-01 08:00:01+08:00 | TIMESTAMP(6) WITH LOCAL TIME ZONE | 1000000
            1970-01-01 00:00:00 UTC | 1970-01-01 05:30:00 +0530 | TIMESTAMP(6) WITH LOCAL TIME ZONE | 0
            1970-01-01T00:00:00Z | 1970-01-01 08:00 | VARCHAR | 1970-01-01 08:00
            """)
    void aLateValueWidensTheTypeAndKeepsItsDigits(String usual, String late, String type, String physical)
            throws IOException {
        Table table = open("v\n" + (usual + "\n").repeat(300) + late + "\n");

        assertThat(describe(table)).containsExactly("v " + type);
        Object value = rows(table).get(300).get(0);
        assertThat(value instanceof Bytes text ? new String(text.array(), StandardCharsets.UTF_8) : value.toString())
                .isEqualTo(physical);
    }

    @Test
    void ambiguousValuesNameTheOptionThatDecides() throws IOException {
        String dates = "id,day\n1,01/01/2024\n2,01/02/2024\n3,01/01/2024\n";
        assertRefused(dates, "line 3, column day: '01/02/2024'", "dateformat = '%d/%m/%Y'");
        assertThat(rows(open(dates, "dateformat", "%d/%m/%Y")).get(1)).containsExactly(2L, day("2024-02-01"));
        assertThat(rows(open(dates, "dateformat", "%m/%d/%Y")).get(1)).containsExactly(2L, day("2024-01-02"));

        String numbers = "id;price\n1;1.234\n";
        assertRefused(numbers, "line 2, column price: '1.234'", "decimal_separator");
        assertThat(rows(open(numbers, "decimal_separator", ","))).containsExactly(List.of(1L, 1234L));
        assertThat(rows(open(numbers, "decimal_separator", "."))).containsExactly(List.of(1L, 1.234));
        assertRefused("id,tags\n1,\"4,5\"\n", "'4,5'", "decimal_separator");

        assertRefused("1,a\n2,b\n", "line 1: '1'", "header = false");
        assertThat(describe(open("1,a\n2,b\n", "header", "false")))
                .containsExactly("column0 BIGINT", "column1 VARCHAR");
    }

    @Test
    void otherColumnsSettleAnAmbiguousOne() throws IOException {
        assertThat(rows(open("a;b;c;d\n1.234;0,5;01/02/2024;13/02/2024\n")))
                .containsExactly(List.of(1234L, 0.5, day("2024-02-01"), day("2024-02-13")));
    }

    @Test
    void badRowsNameTheirPlace() throws IOException {
        assertRefused("a,b,c\n1,\"x\ny\",3\n\n4,5\n", "data.csv, line 5", "ends with '5', before column c");
        assertRefused("a,b\n1,2\nw,x,y,z\n5,6\n", "line 3", "'z'");
        assertRefused("a,b\n1,2\n3,\"open\n4,5\n", "line 3", "quote");
        assertRefused("a,b\nkg,m\n1,2\n3,4\n5,6\n", "line 2, column a: 'kg'", "second header");
        assertRefused("a,b\n1,2\n3,4\n5,6\nTotal,12\n", "line 5, column a: 'Total'", "totals");
        assertRefused("a,b\nx,2\ny,4\nz,6\nTotal,12\n", "line 5, column a: 'Total'", "totals");
        assertRefused("a,b\n,ms\nx,2\ny,4\nz,6\n", "line 2, column b: 'ms'", "second header");
        assertRefused("Report\n\nms\n2\n4\n6\n", "line 3, column Report: 'ms'", "skip = 2");
        assertRefused("", "data.csv is empty", "no columns");

        Path file = Files.write(
                directory.resolve("latin.csv"),
                ("a,b\n" + "1,x\n".repeat(5000) + "2,é\n").getBytes(StandardCharsets.ISO_8859_1));
        assertThatThrownBy(() -> openPath(file.toString(), Map.of(), io))
                .hasMessageContainingAll("latin.csv, line 5002", "UTF-8");
    }

    @Test
    void honoursOptions() throws IOException {
        assertThat(rows(open("junk \"\nmore\na:b\n-:2\n", "skip", "2", "DELIM", ":", "nullstr", "-")))
                .containsExactly(Arrays.asList(null, 2L));
        assertThat(describe(open("a,b\n1,true\n", "all_varchar", "true"))).containsExactly("a VARCHAR", "b VARCHAR");
        assertThat(rows(open("a\n19700102\n", "dateformat", "%Y%m%d"))).containsExactly(List.of(1L));
        assertThatThrownBy(() -> open(CLEAN, "headr", "true")).hasMessageContaining("Did you mean 'header'?");
        assertThatThrownBy(() -> open(CLEAN, "dateformat", "dd/MM/yyyy")).hasMessageContaining("'%d/%m/%Y'");
        assertThatThrownBy(() -> open(CLEAN, "skip", "-1")).hasMessageContaining("skip cannot be '-1'");
    }

    @Test
    void namesEveryColumnOnceAndKeepsQuotedText() throws IOException {
        Table table = open(",a,A,a_1\n1,\" x, \"\"y\"\" \",5\" disk,🏿\n");

        assertThat(Field.names(table.schema().fields())).containsExactly("column0", "a", "A_2", "a_1");
        assertThat(rows(table))
                .containsExactly(List.of(1L, Bytes.utf8(" x, \"y\" "), Bytes.utf8("5\" disk"), Bytes.utf8("🏿")));
        assertThat(describe(open("agent\nMozilla (X11; Linux)\nMozilla (Mac; Intel)\n")))
                .containsExactly("agent VARCHAR");
    }

    @Test
    void refusesRowsPastTheLimits() throws IOException {
        assertThat(open("a" + ",a".repeat(Limits.COLUMNS - 1)).schema().columns())
                .hasSize(Limits.COLUMNS);
        assertRefused("a" + ";a".repeat(Limits.COLUMNS), "line 1", "limit of 10000 columns");
        assertThatThrownBy(() -> open("a,b\n1,\"" + "x".repeat(Limits.VALUE_BYTES), "delim", ","))
                .hasMessageContainingAll("line 2", "limit of 64.0 MiB");
    }

    @Test
    void readsManyFilesInOrderMatchingColumnsByName() throws IOException {
        Files.writeString(directory.resolve("1.csv"), "a,b\n" + lines(0, 5000, "%d,1"));
        Files.writeString(directory.resolve("2.csv"), "");
        Files.writeString(directory.resolve("3.csv"), "B;A\n" + lines(5000, 9000, "0.5;%d"));
        String glob = directory + "/*.csv";
        Table table = openPath(glob, Map.of(), io);

        assertThat(describe(table)).containsExactly("a BIGINT", "b DOUBLE");
        assertThat(rows(table).stream().map(row -> row.get(0)).toList())
                .isEqualTo(LongStream.range(0, 9000).boxed().toList());
        assertThat(Batches.drain(reader(table, List.of(1), List.of(new MultipleOf(0, 1000), new MultipleOf(0, 3)))))
                .containsExactly(List.of(1.0), List.of(1.0), List.of(0.5));
        assertThat(Batches.drain(reader(table, List.of(), List.of()))).hasSize(9000);

        Files.writeString(directory.resolve("4.csv"), "a,c\n1,2\n");
        assertThatThrownBy(() -> openPath(glob, Map.of(), io)).hasMessageContainingAll("4.csv", "column b");
    }

    @Test
    void parsesOnlyOnTheExecutor() throws IOException {
        Queue<Runnable> tasks = new ArrayDeque<>();
        Path file = Files.writeString(directory.resolve("data.csv"), CLEAN);
        try (BatchReader reader = reader(openPath(file.toString(), Map.of(), tasks::add), List.of(0), List.of())) {
            assertThat(reader.poll()).isInstanceOf(Poll.Blocked.class);
            tasks.remove().run();
            assertThat(((Poll.Ready) reader.poll()).batch().rows()).isEqualTo(3);
        }
    }

    @Test
    void aCancelStopsTheFirstReading() throws IOException {
        Path file = Files.writeString(directory.resolve("data.csv"), "a\n" + lines(0, 1000, "%d"));
        AtomicInteger checks = new AtomicInteger();
        assertThatThrownBy(() -> openPath(file.toString(), Map.of(), io, () -> {
                    if (checks.incrementAndGet() == 500) {
                        throw Failures.cancelled();
                    }
                }))
                .hasMessageContaining("cancelled");
    }

    @Test
    void aFileThatChangesBeforeTheScanFailsIt() throws IOException {
        Table table = open("a,b\n1,2\n");

        Files.writeString(directory.resolve("data.csv"), "a,b\n1,x\n");
        assertThatThrownBy(() -> rows(table)).hasMessageContaining("line 2, column b: 'x' is not a BIGINT");
        Files.writeString(directory.resolve("data.csv"), "b,a\n1,2\n");
        assertThatThrownBy(() -> rows(table)).hasMessageContaining("header changed");
    }

    @Test
    void loadsRealLogs() {
        Table events = openPath(Shared.path("real-logs/snowplow_events.csv").toString(), Map.of(), io);
        assertThat(describe(events))
                .contains(
                        "collector_tstamp TIMESTAMP(6)",
                        "domain_sessionidx BIGINT",
                        "br_features_pdf BOOLEAN",
                        "user_id VARCHAR");
        assertThat(rows(events)).hasSize(160);

        String access = Shared.path("real-logs/web_access.csv").toString();
        assertThat(rows(openPath(access, Map.of(), io)))
                .hasSize(10_000)
                .filteredOn(row ->
                        Bytes.utf8("c0045").equals(row.get(1)) && row.get(5).equals(404L))
                .hasSize(60);
        assertThat(rows(openPath(access, Map.of("timestampformat", "%d/%b/%Y:%H:%M:%S %z"), io))
                        .get(0)
                        .get(2))
                .isEqualTo(Instant.parse("2015-05-17T10:05:03Z").toEpochMilli() * 1000);
    }

    private Table open(String text, String... namesAndValues) throws IOException {
        Map<String, String> options = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            options.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return openPath(Files.writeString(directory.resolve("data.csv"), text).toString(), options, io);
    }

    private void assertRefused(String text, String place, String remedy) {
        assertThatThrownBy(() -> open(text)).isInstanceOf(TarnException.class).hasMessageContainingAll(place, remedy);
    }

    private List<List<Object>> rows(Table table) {
        return Batches.drain(reader(
                table,
                IntStream.range(0, table.schema().columns().size()).boxed().toList(),
                List.of()));
    }

    private BatchReader reader(Table table, List<Integer> columns, List<Condition> conditions) {
        return table.scan(new ScanRequest(columns, conditions, null, Shortcut.all(), new ScanMetrics()))
                .join()
                .newReader(arena);
    }

    private static List<String> describe(Table table) {
        return table.schema().fields().stream()
                .map(field -> field.name() + " " + field.type())
                .toList();
    }

    private static String lines(int from, int to, String format) {
        return IntStream.range(from, to)
                .mapToObj(i -> format.formatted(i) + "\n")
                .collect(Collectors.joining());
    }

    private static long day(String date) {
        return LocalDate.parse(date).toEpochDay();
    }

    private record MultipleOf(int column, long divisor) implements Condition {
        @Override
        public List<Integer> columns() {
            return List.of(column);
        }

        @Override
        public Constraint constraint() {
            return Constraint.allOf(List.of());
        }

        @Override
        public boolean isPure() {
            return true;
        }

        @Override
        public RowFilter newFilter(Arena arena) {
            return (batch, positions) -> {
                int count = 0;
                for (int row = 0; row < batch.rows(); row++) {
                    if ((Long) batch.column(0).getValue(row) % divisor == 0) {
                        positions[count++] = row;
                    }
                }
                return count;
            };
        }
    }

    private static Table openPath(String glob, Map<String, String> options, Executor io) {
        return openPath(glob, options, io, () -> {});
    }

    private static Table openPath(String glob, Map<String, String> options, Executor io, Runnable checkCancelled) {
        return CsvTable.open(new TextRequest(
                List.of(glob), options, DeclaredColumns.NONE, ZoneOffset.UTC, LocalFiles.anywhere(io), checkCancelled));
    }
}
