package dev.tarn.internal.storage.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.storage.format.parquet.DomainCondition;
import dev.tarn.internal.storage.format.parquet.Reading;
import dev.tarn.internal.storage.format.parquet.TestFiles;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetTableTest {
    @TempDir
    Path lake;

    private final Reading reading = new Reading();

    @AfterEach
    void nothingLeaks() {
        reading.close();
    }

    private Path write(String path, int value) {
        return TestFiles.write(lake.resolve(path), "required int32 v;", 1, (row, n) -> row.add("v", value));
    }

    @Test
    void directoriesBecomeTypedColumns() {
        write("n=12/day=2026-03-01/hh=07/city=S%C3%A3o+P%/a.parquet", 1);
        write("n=__HIVE_DEFAULT_PARTITION__/day=2026-03-02/hh=10/b.parquet", 2);
        Table table = reading.open(lake);
        assertThat(table.schema().fields())
                .containsExactly(
                        new Field("v", Scalar.INTEGER),
                        new Field("city", Scalar.VARCHAR),
                        new Field("day", Scalar.DATE),
                        new Field("hh", Scalar.VARCHAR),
                        new Field("n", Scalar.BIGINT));
        long day = LocalDate.of(2026, 3, 1).toEpochDay();
        assertThat(reading.rows(table))
                .containsExactly(
                        List.of(1L, Bytes.utf8("São+P%"), day, Bytes.utf8("07"), 12L),
                        Arrays.asList(2L, null, day + 1, Bytes.utf8("10"), null));
        assertThat(reading.open(lake.toString(), Map.of("hive_partitioning", "false"))
                        .schema()
                        .fields())
                .hasSize(1);
    }

    @Test
    void partitionsAndFilesArePruned() {
        for (int i = 0; i < 6; i++) {
            write("p=" + i % 3 + "/" + i + ".parquet", i);
        }
        ScanRequest request =
                Reading.request(List.of(0), DomainCondition.in(1, 2L), DomainCondition.between(0, 3L, 9L));
        assertThat(reading.rows(reading.open(lake + "/*/*.parquet", Map.of()), request))
                .containsExactly(List.of(5L));
        assertThat(Stream.of(
                                Counter.PARTITIONS_KEPT,
                                Counter.PARTITIONS_TOTAL,
                                Counter.FILES_OPENED,
                                Counter.FILES_TOTAL)
                        .map(request.metrics()::get))
                .containsExactly(1L, 3L, 1L, 6L);
    }

    @Test
    void differingSchemasAreUnitedByName() {
        write("a.parquet", 1);
        TestFiles.write(
                lake.resolve("b.parquet"),
                "optional binary s (STRING); required int64 V;",
                1,
                (row, n) -> row.append("s", "x").append("V", 1L << 40));
        Table table = reading.open(lake);
        assertThat(table.schema().fields())
                .containsExactly(new Field("v", Scalar.BIGINT), new Field("s", Scalar.VARCHAR));
        assertThat(reading.rows(table)).containsExactly(Arrays.asList(1L, null), List.of(1L << 40, Bytes.utf8("x")));
    }

    @Test
    void typesThatDoNotUniteAreRefused() {
        write("a.parquet", 1);
        Path other = TestFiles.write(
                lake.resolve("b.parquet"), "required binary v (STRING);", 1, (row, n) -> row.add("v", "x"));
        assertThatThrownBy(() -> reading.open(lake))
                .hasMessageStartingWith("Column v is VARCHAR in " + other + ", but INTEGER in earlier files");
    }

    @Test
    void aFileWithoutRowsHasItsColumns() {
        Table table = reading.open(TestFiles.write(lake.resolve("a.parquet"), "required int32 v;", 0, (row, n) -> {}));
        assertThat(table.schema().fields()).containsExactly(new Field("v", Scalar.INTEGER));
        assertThat(reading.rows(table)).isEmpty();
    }

    @Test
    void aFileReplacedAtTheSamePathIsReadAfresh() throws IOException {
        Path file = write("a.parquet", 1);
        DomainCondition either = DomainCondition.in(0, 1L, 2L);
        assertThat(reading.rows(reading.open(file), Reading.request(List.of(0), either)))
                .containsExactly(List.of(1L));
        Files.move(write("new.parquet", 2), file, StandardCopyOption.REPLACE_EXISTING);
        assertThat(reading.rows(reading.open(file), Reading.request(List.of(0), either)))
                .containsExactly(List.of(2L));
    }

    @Test
    void anUnknownOptionIsRefused() {
        assertThatThrownBy(() -> reading.open("x", Map.of("filename", "true")))
                .hasMessageContaining("no option 'filename'");
    }
}
