package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.LocalFile;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.VariantType;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What real writers get wrong, or write in a form of their own, is read rightly or refused by its column's name. */
class OddFilesTest {
    private static final int JULIAN_1970 = 2_440_588;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    @TempDir
    Path directory;

    private final Reading reading = new Reading();

    @AfterEach
    void nothingLeaks() {
        reading.close();
    }

    private Path ints(String field, int... values) {
        return TestFiles.write(
                directory.resolve("f.parquet"), field, values.length, (row, n) -> row.add("c", values[n]));
    }

    private Path int96(long nanos, int julianDay) {
        return TestFiles.write(
                directory.resolve("f.parquet"),
                "required int96 c;",
                100,
                (row, n) -> row.add("c", new NanoTime(julianDay, nanos)));
    }

    private static Path editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        int start = bytes.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
        edit.accept(footer);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, start);
        Util.writeFileMetaData(footer, out);
        out.write(littleEndian(out.size() - start));
        out.write(bytes, bytes.length - 4, 4);
        return Files.write(file, out.toByteArray());
    }

    private static Path editChunk(Path file, Consumer<ColumnMetaData> edit) throws IOException {
        return editFooter(
                file, footer -> edit.accept(footer.row_groups.get(0).columns.get(0).meta_data));
    }

    private static byte[] littleEndian(int value) {
        return ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(value)
                .array();
    }

    private ColumnStats stats(Path file) throws IOException {
        Field column = reading.open(file).schema().fields().get(0);
        return reading.files()
                .knownStats(LocalFile.of(file), List.of(ColumnSource.Stored.byName("c", column.type())), 0);
    }

    private List<Object> values(Table table) {
        return reading.rows(table).stream().map(row -> row.get(0)).distinct().toList();
    }

    private Table withPrecision(Path file, String digits) {
        return reading.open(file.toString(), Map.of("int96_precision", digits));
    }

    private void assertRefused(Table table, String... words) {
        assertThatThrownBy(() -> reading.rows(table))
                .isInstanceOf(TarnException.class)
                .hasMessageContainingAll(words);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "required int32 c;                     | 7   | 255 | 7 | 255",
                "required int32 c;                     | 255 | 7   |   |",
                "required int32 c (INTEGER(8,false));  | -1  | 255 |   |",
                "required int32 c (INTEGER(8,false));  | -56 | -1  |   |",
                "required int32 c (INTEGER(16,false)); | -56 | -1  |   |",
                "required int32 c (TIME(MILLIS,true)); | -5  | 255 |   |"
            })
    void boundsThatAreCrossedOrImpossibleAreNotUsed(String field, int min, int max, Long low, Long high)
            throws IOException {
        Path file = editChunk(
                ints(field, 200, 255),
                chunk -> chunk.statistics.setMin_value(littleEndian(min)).setMax_value(littleEndian(max)));
        assertThat(stats(file)).isEqualTo(new ColumnStats(low, high, false, true));
    }

    @Test
    void crossedBoundsOfFloatsAreNotUsedThoughTheMaximumNeverIs() throws IOException {
        Path file = editChunk(
                TestFiles.write(directory.resolve("f.parquet"), "required float c;", 1, (row, n) -> row.add("c", 1f)),
                chunk -> chunk.statistics
                        .setMin_value(littleEndian(Float.floatToIntBits(2)))
                        .unsetNan_count());
        assertThat(stats(file).min()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"required int32 c;", "optional int32 c;"})
    void countOfNullsThatLeavesNoRoomForTheValuesIsNotUsed(String field) throws IOException {
        Path file = editChunk(ints(field, 1, 2), chunk -> chunk.statistics.setNull_count(2));
        assertThat(stats(file).mayHaveValues()).isTrue();
    }

    @Test
    void dataPageOffsetMayPointIntoTheDictionary() throws IOException {
        Path file = editChunk(ints("required int32 c;", 5, 6, 5, 6, 5, 6, 5, 6, 5, 6), chunk -> {
            assertThat(chunk.isSetDictionary_page_offset()).isTrue();
            chunk.setData_page_offset(chunk.data_page_offset - 3).unsetEncoding_stats();
        });
        editFooter(file, footer -> footer.row_groups.get(0).columns.get(0).unsetOffset_index_offset());
        assertThat(values(reading.open(file))).containsExactly(5L, 6L);
    }

    @Test
    void columnWithoutANameIsNamedByItsPlace() throws IOException {
        Table table = reading.open(editFooter(
                ints("required int32 c;", 5), footer -> footer.schema.get(1).setName("")));
        assertThat(Field.names(table.schema().fields())).containsExactly("C0");
        assertThat(values(table)).containsExactly(5L);
    }

    @Test
    void timeThatUtcMovedIntoAnotherDayIsATimeOfDay() {
        assertThat(values(reading.open(ints("required int32 c (TIME(MILLIS,true));", -3_600_000, 90_000_000))))
                .containsExactly(
                        LocalTime.of(23, 0).toNanoOfDay(), LocalTime.of(1, 0).toNanoOfDay());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "required int32 c (TIME(MILLIS,false)); | -1         | TIME",
                "required int32 c (TIME(MILLIS,false)); | 86400000   | TIME",
                "required int32 c (TIME(MILLIS,true));  | 2000000000 | TIME",
                "required int32 c (INTEGER(8,true));    | 300        | TINYINT",
                "required int32 c (INTEGER(8,false));   | -1         | SMALLINT"
            })
    void valueThatItsTypeLacksIsRefused(String field, int value, String type) {
        assertRefused(reading.open(ints(field, 0, value)), "f.parquet", "column c", type);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999999Z", "+290000-12-30T23:00:00Z"})
    void int96OfAFarYearIsReadAsSparkWritesIt(String text) {
        Instant time = Instant.parse(text);
        long micros = time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
        long julian = micros + JULIAN_1970 * MICROS_PER_DAY;
        Path file = int96(julian % MICROS_PER_DAY * 1000, (int) (julian / MICROS_PER_DAY));
        assertThat(values(reading.open(file))).containsExactly(micros);
        assertRefused(withPrecision(file, "9"), "column c", "int96_precision = 6");
    }

    @Test
    void nanosecondsOfAnInt96AreDroppedOnlyOnRequest() {
        Path file = int96(1_000_000_123, JULIAN_1970);
        // Twice, so that the dictionary is cached.
        for (int i = 0; i < 2; i++) {
            assertThat(values(withPrecision(file, "6"))).containsExactly(1_000_000L);
        }
        assertThat(values(withPrecision(file, "9"))).containsExactly(1_000_000_123L);
        assertRefused(reading.open(file), "column c", "int96_precision = 9");
    }

    @Test
    void paimonWritesAnInt96OnlyForNanoseconds() throws IOException {
        Table table = reading.open(editFooter(
                int96(123, JULIAN_1970), footer -> footer.schema.get(0).setName("paimon_schema")));
        assertThat(Field.types(table.schema().fields())).containsExactly(new Type.Timestamp(9, false));
        assertThat(values(table)).containsExactly(123L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotated", "spark", "paimon", "no variant"})
    void variantIsRecognisedAsEachWriterMarksIt(String writer) throws IOException {
        Path file = TestFiles.write(
                directory.resolve("f.parquet"),
                "required int32 id; optional group outer { optional group v { required binary value; required binary metadata; } }",
                1,
                (row, n) -> row.append("id", 7)
                        .addGroup("outer")
                        .addGroup("v")
                        .append("value", Binary.fromString("\0"))
                        .append("metadata", Binary.fromString("\1\0\0")));
        Table table = reading.open(editFooter(file, footer -> {
            switch (writer) {
                case "annotated" -> footer.schema.get(3).setLogicalType(LogicalType.VARIANT(new VariantType()));
                case "spark" ->
                    footer.addToKey_value_metadata(new KeyValue("org.apache.spark.sql.parquet.row.metadata")
                            .setValue("{\"name\":\"v\",\"type\":\"variant\"}"));
                case "paimon" -> {
                    footer.schema.get(3).setField_id(2);
                    footer.schema.get(4).setField_id(0);
                    footer.schema.get(5).setField_id(1);
                }
                default -> {}
            }
        }));
        assertThat(reading.rows(table, Reading.request(List.of(0)))).containsExactly(List.of(7L));
        assertThat(table.schema().columns().get(1).type())
                .hasToString(
                        writer.equals("no variant")
                                ? "ROW<v ROW<value VARBINARY, metadata VARBINARY>>"
                                : "ROW<v VARIANT>");
        assertThat(reading.rows(table)).hasSize(1);
    }

    @Test
    void intervalIsRefused() {
        Path file = TestFiles.write(
                directory.resolve("f.parquet"),
                "required fixed_len_byte_array(12) c (INTERVAL);",
                1,
                (row, n) -> row.add("c", Binary.fromConstantByteArray(new byte[12])));
        assertRefused(reading.open(file), "column c", "INTERVAL");
    }
}
