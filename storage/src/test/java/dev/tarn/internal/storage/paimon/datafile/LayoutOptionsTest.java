package dev.tarn.internal.storage.paimon.datafile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.paimon.catalog.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutOptionsTest {
    @Test
    void optionsNameALeafByItsPath(@TempDir Path directory) throws IOException {
        Path file;
        try (Lake lake = new Lake(directory)) {
            lake.create(
                    "t",
                    "id INT; tags ARRAY<STRING>; labels MAP<STRING, STRING>; client ROW<os STRING, build INT>",
                    "",
                    "",
                    "parquet.compression#client.os=gzip",
                    "parquet.enable.dictionary#labels.key_value.key=false",
                    "parquet.bloom.filter.expected.ndv#tags.list.element=10",
                    "parquet.bloom.filter.enabled#id=true",
                    "parquet.bloom.filter.enabled#client.build=true",
                    "parquet.bloom.filter.fpp#id=0.00001",
                    "parquet.statistics.truncate.length=5",
                    "parquet.columnindex.truncate.length=3");
            lake.insert(
                    "t",
                    IntStream.range(0, 1000)
                            .mapToObj(i -> Lake.row(
                                    i, Lake.row("t" + i), List.of(Lake.row("note", "abcdefgh")), Lake.row("ios", i)))
                            .toList());
            file = lake.tree().stream()
                    .filter(path -> path.toString().endsWith(".parquet"))
                    .findAny()
                    .orElseThrow();
        }
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            assertThat(reader.getFileMetaData().getCreatedBy()).startsWith("tarn");
            Map<String, ColumnChunkMetaData> chunks = reader.getRowGroups().get(0).getColumns().stream()
                    .collect(Collectors.toMap(chunk -> chunk.getPath().toDotString(), chunk -> chunk));
            assertThat(chunks.keySet())
                    .filteredOn(leaf -> chunks.get(leaf).getCodec() == CompressionCodecName.GZIP)
                    .containsExactly("client.os");
            assertThat(chunks.keySet())
                    .filteredOn(leaf -> chunks.get(leaf).getBloomFilterOffset() > 0)
                    .containsExactlyInAnyOrder("id", "tags.list.element", "client.build");
            assertThat(chunks.get("id").getBloomFilterLength())
                    .isGreaterThan(chunks.get("client.build").getBloomFilterLength());
            assertThat(chunks.get("client.os").hasDictionaryPage()).isTrue();
            assertThat(chunks.get("labels.key_value.key").hasDictionaryPage()).isFalse();
            ColumnChunkMetaData notes = chunks.get("labels.key_value.value");
            assertThat(notes.getStatistics().minAsString()).isEqualTo("abcde");
            assertThat(reader.readColumnIndex(notes).getMinValues().get(0).remaining())
                    .isEqualTo(3);
        }
    }
}
