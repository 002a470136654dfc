package dev.tarn.internal.storage.format.parquet.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.storage.format.parquet.ParquetJava;
import dev.tarn.internal.storage.format.parquet.Reading;
import dev.tarn.internal.storage.format.parquet.writer.FileLayout.Sizes;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkOptions;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ColumnSummary;
import dev.tarn.internal.storage.paimon.append.RandomRows;
import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.testing.Batches;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nested columns, as parquet-java finds them. Tables, with Paimon and DuckDB as judges too, are in {@code AppendSinkTest}. */
class ParquetWriterTest {
    private static final Type NUMBERS = new Type.ArrayOf(Type.Scalar.BIGINT);

    private final Path file;

    ParquetWriterTest(@TempDir Path directory) {
        this.file = directory.resolve("nested.parquet");
    }

    static IntStream manySeeds() {
        return IntStream.range(4, 100);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void agreesOnManyFiles(int seed) throws IOException {
        valuesStatisticsAndPageIndexesAgree(seed);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void valuesStatisticsAndPageIndexesAgree(int seed) throws IOException {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        TableSchema schema = Lake.schema("id BIGINT NOT NULL" + RandomRows.nestedColumns(4, random), "", "");
        List<List<Object>> rows = RandomRows.of(schema.columns(), 1 + random.nextInt(3000), random);
        Sizes sizes = new Sizes(20_000L << random.nextInt(8), 50 << random.nextInt(10), 1 + random.nextInt(500));
        write(schema.fields(), rows, sizes);

        assertThat(ParquetJava.read(file, schema.fields())).isEqualTo(rows);
        assertThat(ColumnIndexValidator.checkContractViolations(new LocalInputFile(file)))
                .isEmpty();
        assertChunkStatistics();

        // A reader finds a row in another column's pages by their first rows alone.
        int wanted = random.nextInt(rows.size());
        ParquetReadOptions lookup = ParquetReadOptions.builder()
                .withRecordFilter(FilterCompat.get(FilterApi.eq(FilterApi.longColumn("id"), (long) wanted)))
                .usePageChecksumVerification()
                .build();
        List<List<Object>> page = ParquetJava.read(file, schema.fields(), lookup);
        int first = ((Long) page.get(0).get(0)).intValue();
        assertThat(page)
                .hasSizeLessThanOrEqualTo(sizes.pageRows())
                .contains(rows.get(wanted))
                .isEqualTo(rows.subList(first, first + page.size()));
    }

    @Test
    void aRowMaySpanManyBlocksOfLevels() throws IOException {
        List<Field> fields = List.of(new Field("lists", new Type.ArrayOf(NUMBERS)));
        List<Object> inner = Arrays.asList(null, List.of(), Arrays.asList(1L, null, 2L), Collections.nCopies(5000, 7L));
        List<Object> outer = IntStream.range(0, 9000)
                .mapToObj(i -> inner.get(i % 4000 == 1 ? 3 : i % 3))
                .toList();
        List<List<Object>> rows =
                List.of(List.of(List.of()), List.of(outer), Arrays.asList((Object) null), List.of(outer));
        write(fields, rows, new Sizes(1 << 20, 100, 1000));

        assertThat(ParquetJava.read(file, fields)).isEqualTo(rows);
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            ColumnChunkMetaData chunk =
                    reader.getRowGroups().get(0).getColumns().get(0);
            assertThat(chunk.hasDictionaryPage()).isTrue();
            assertThat(reader.readOffsetIndex(chunk).getPageCount()).isEqualTo(2);
            assertThat(reader.readOffsetIndex(chunk).getFirstRowIndex(1)).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ZSTD", "UNCOMPRESSED"})
    void aRowManyTimesTheHeapLimitIsWritten(CompressionCodec codec) throws IOException {
        int elements = 2_000_000;
        try (HeapBudget heap = HeapBudget.of(2 << 20);
                MemoryBudget budget = new MemoryBudget(128 << 20, heap);
                Arena arena = budget.newArena()) {
            ListVector list = (ListVector) Vector.create(NUMBERS, arena);
            new Random(1).longs(elements).forEach(((LongVector) list.elements())::append);
            list.endList();
            write(List.of(new Field("numbers", NUMBERS)), Batch.flat(List.of(list), 1), codec, Sizes.FOR_SCANS, arena);

            try (Reading reading = new Reading()) {
                List<Integer> orders = new ArrayList<>();
                reading.forEachBatch(
                        reading.open(file).scan(Reading.request(List.of(0))).join(),
                        1,
                        batch -> orders.add(list.compare(
                                0, batch.column(0).values(), batch.column(0).id(0))));
                assertThat(orders).containsExactly(0);
            }
        }
    }

    @Test
    void takesAsDeepATypeAsTheReaderDoes() throws IOException {
        Type type = Type.Scalar.BIGINT;
        Object value = 1L;
        for (int depth = 0; depth < 124; depth++) {
            type = new Type.ArrayOf(type);
            value = Arrays.asList(value, null);
        }
        List<List<Object>> rows = List.of(List.of(value), List.of(List.of()));
        write(List.of(new Field("deep", type)), rows, Sizes.FOR_SCANS);
        try (Reading reading = new Reading()) {
            assertThat(reading.rows(reading.open(file))).isEqualTo(rows);
        }

        List<Field> deeper = List.of(new Field("deep", new Type.ArrayOf(type)));
        assertThatThrownBy(() -> write(deeper, List.of(), Sizes.FOR_SCANS))
                .hasMessageContaining("Column 'deep' nests deeper than 250 levels");
    }

    @Test
    void forksAddTheirRowGroupsToOneFile() throws IOException {
        List<Field> fields = List.of(new Field("numbers", NUMBERS));
        List<List<Object>> rows = LongStream.range(0, 4000)
                .mapToObj(i -> Arrays.asList((Object) (i % 4 == 0 ? null : List.of(i, -i))))
                .toList();
        try (MemoryBudget budget = new MemoryBudget(64 << 20);
                Arena arena = budget.newArena();
                OutputStream out = Files.newOutputStream(file)) {
            Batch batch = Batches.of(Field.types(fields), rows, arena);
            ParquetWriter writer =
                    new ParquetWriter(layout(fields, CompressionCodec.ZSTD, new Sizes(1000, 100, 100)), out, arena);
            IntStream.range(0, 4).parallel().forEach(part -> {
                ParquetWriter fork = writer.fork(arena.newChild());
                assertThatNoException().isThrownBy(() -> {
                    writeAll(fork, batch.slice(part * 1000, 1000));
                    fork.flush();
                });
            });
            assertThat(writer.finish()).containsExactly(new ColumnSummary(null, null, 1000));
        }
        assertThat(ParquetJava.read(file, fields))
                .hasSameSizeAs(rows)
                .matches(read -> Set.copyOf(read).equals(Set.copyOf(rows)));
    }

    @Test
    void refusesANullKey() {
        List<Field> fields = List.of(new Field("labels", new Type.MapOf(Type.Scalar.BIGINT, Type.Scalar.BIGINT)));
        assertThatThrownBy(() -> write(fields, List.of(List.of(List.of(Arrays.asList(null, 1L)))), Sizes.FOR_SCANS))
                .hasMessageContaining("Column 'labels' cannot take NULL as its 'key'");
    }

    private void write(List<Field> fields, List<List<Object>> rows, Sizes sizes) throws IOException {
        try (MemoryBudget budget = new MemoryBudget(256 << 20);
                Arena arena = budget.newArena()) {
            write(fields, Batches.of(Field.types(fields), rows, arena), CompressionCodec.ZSTD, sizes, arena);
        }
    }

    private void write(List<Field> fields, Batch rows, CompressionCodec codec, Sizes sizes, Arena arena)
            throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            ParquetWriter writer = new ParquetWriter(layout(fields, codec, sizes), out, arena);
            writeAll(writer, rows);
            writer.finish();
        }
    }

    private static void writeAll(ParquetWriter writer, Batch rows) throws IOException {
        for (int next = 0; next < rows.rows(); ) {
            next = writer.write(rows, next, rows.rows());
        }
    }

    private static FileLayout layout(List<Field> fields, CompressionCodec codec, Sizes sizes) {
        ChunkOptions defaults = ChunkOptions.defaults(codec);
        ChunkOptions wholeBounds = new ChunkOptions(
                codec,
                defaults.dictionaryBytes(),
                defaults.bloomFilter(),
                Integer.MAX_VALUE,
                defaults.columnIndexBytes());
        return new FileLayout(
                fields.stream().map(OutputColumn::of).toList(),
                List.of(),
                FileLayout.TimeTypes.NANOSECONDS,
                leaf -> wholeBounds,
                1,
                sizes);
    }

    /** Each chunk has the statistics that parquet-java works out from its values. */
    private void assertChunkStatistics() throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            MessageType schema = reader.getFileMetaData().getSchema();
            for (BlockMetaData group : reader.getRowGroups()) {
                ColumnReadStoreImpl chunks = new ColumnReadStoreImpl(
                        reader.readNextRowGroup(), new GroupRecordConverter(schema).getRootConverter(), schema, null);
                for (ColumnChunkMetaData chunk : group.getColumns()) {
                    ColumnDescriptor leaf =
                            schema.getColumnDescription(chunk.getPath().toArray());
                    Statistics<?> expected = statisticsOf(chunks.getColumnReader(leaf), chunk.getValueCount());
                    Statistics<?> stored = chunk.getStatistics();
                    assertThat(stored.getNumNulls()).as("%s", leaf).isEqualTo(expected.getNumNulls());
                    // NaN and the zeros have rules of their own, which the pruning of flat columns tests.
                    if (!leaf.getPrimitiveType().getPrimitiveTypeName().name().matches("FLOAT|DOUBLE")) {
                        assertThat(stored.getMinBytes()).as("%s", leaf).isEqualTo(expected.getMinBytes());
                        assertThat(stored.getMaxBytes()).as("%s", leaf).isEqualTo(expected.getMaxBytes());
                    }
                }
            }
        }
    }

    private static Statistics<?> statisticsOf(ColumnReader entries, long count) {
        ColumnDescriptor leaf = entries.getDescriptor();
        Statistics<?> statistics = Statistics.createStats(leaf.getPrimitiveType());
        for (long entry = 0; entry < count; entry++, entries.consume()) {
            if (entries.getCurrentDefinitionLevel() < leaf.getMaxDefinitionLevel()) {
                statistics.incrementNumNulls();
                continue;
            }
            switch (leaf.getPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> statistics.updateStats(entries.getBoolean());
                case INT32 -> statistics.updateStats(entries.getInteger());
                case INT64 -> statistics.updateStats(entries.getLong());
                case FLOAT, DOUBLE -> entries.skip();
                default -> statistics.updateStats(entries.getBinary());
            }
        }
        return statistics;
    }
}
