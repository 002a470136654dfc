package dev.tarn.internal.storage.paimon.manifest;

import static dev.tarn.internal.storage.paimon.catalog.Lake.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.storage.paimon.catalog.Lake;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.FileStore;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Tarn reads of Paimon's metadata by itself equals what Paimon reads. */
class MetadataReadingTest {
    private final Lake lake;

    MetadataReadingTest(@TempDir Path directory) {
        this.lake = new Lake(directory);
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "null"})
    void manifests(String codec) throws Exception {
        lake.create(
                "t",
                "p STRING; k INT; v STRING",
                "p",
                "p,k",
                "bucket=2",
                "deletion-vectors.enabled=true",
                "manifest.compression=" + codec);
        Random random = new Random(1);
        lake.insert(
                "t",
                IntStream.range(0, 2000)
                        .mapToObj(k -> row("p" + k % 2, k, k % 7 == 0 ? null : "v" + random.nextLong()))
                        .toList());
        lake.insert("t", List.of(row("p0", 2, "changed")));
        Snapshot snapshot = lake.stock("t").latestSnapshot().orElseThrow();
        FileStore<?> paimon = lake.stock("t").store();

        for (String list : List.of(snapshot.baseManifestList(), snapshot.deltaManifestList())) {
            List<ManifestFileMeta> manifests =
                    paimon.manifestListFactory().create().read(list);
            assertThat(TableManifests.LISTS.read(bytes(list))).contains(manifests);
            assertThat(manifests).isNotEmpty();
            for (ManifestFileMeta manifest : manifests) {
                assertThat(TableManifests.ENTRIES.read(bytes(manifest.fileName())))
                        .contains(paimon.manifestFileFactory().create().read(manifest.fileName()));
            }
        }
        List<IndexManifestEntry> indexes =
                paimon.indexManifestFileFactory().create().read(snapshot.indexManifest());
        assertThat(indexes).anyMatch(entry -> entry.indexFile().dvRanges() != null);
        assertThat(TableManifests.INDEXES.read(bytes(snapshot.indexManifest()))).contains(indexes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "deflate"})
    void anyCodecIsReadAndRefusedWhenCutOff(String codec) throws Exception {
        lake.create("t", "k INT", "", "", "manifest.compression=" + codec);
        lake.insert("t", List.of(row(1)));
        byte[] whole = bytes(lake.stock("t").latestSnapshot().orElseThrow().deltaManifestList());

        assertThat(lake.rows("t")).containsExactly(row(1));
        assertThat(TableManifests.LISTS.read(whole).isPresent()).isEqualTo(codec.equals("zstd"));
        for (int length : new int[] {0, 3, 100, whole.length - 17, whole.length - 1}) {
            assertThatThrownBy(() -> TableManifests.LISTS.read(Arrays.copyOf(whole, length)))
                    .hasMessage("it is truncated");
        }
    }

    @Test
    void onlyNullableFieldsAtTheEndMayBeMissing() throws IOException {
        RowType wanted = RowType.builder()
                .field("a", DataTypes.INT().notNull())
                .field("b", DataTypes.BIGINT())
                .build();
        String a = "{'name': 'a', 'type': 'int'}";
        String b = "{'name': 'b', 'type': ['null', 'long']}";

        assertThat(decoder(wanted, a).read(new AvroInput(new byte[] {3}))).isEqualTo(GenericRow.of(-2, null));
        assertThat(decoder(wanted, a, b).read(new AvroInput(new byte[] {3, 2, 4})))
                .isEqualTo(GenericRow.of(-2, 2L));
        assertThat(decoder(wanted, b, a)).isNull();
        assertThat(decoder(wanted, a, b, b.replace("'b'", "'c'"))).isNull();
        assertThat(decoder(wanted, a.replace("int", "long"))).isNull();
        assertThat(decoder(wanted, a, "{'name': 'b', 'type': ['long', 'null']}"))
                .isNull();
    }

    @Test
    void snapshots() throws IOException {
        Snapshot full = new Snapshot(
                3,
                "u",
                4,
                5,
                "base",
                6L,
                "delta",
                7L,
                "changes",
                8L,
                "index",
                "user",
                "writer",
                9,
                Snapshot.CommitKind.COMPACT,
                10,
                11,
                12,
                13L,
                14L,
                "statistics",
                Map.of("k", "\"é"),
                15L,
                Snapshot.Operation.MERGE);
        String old = """
                {"id": 1, "schemaId": 0, "baseManifestList": "b", "deltaManifestList": "d", "changelogManifestList": null,
                 "commitUser": "u", "commitIdentifier": 2, "commitKind": "APPEND", "timeMillis": 3, "logOffsets": {}}""";

        assertThat(MetadataJson.snapshot(MetadataJson.tree(full.toJson())).toJson())
                .isEqualTo(full.toJson());
        assertThat(MetadataJson.snapshot(old).toJson())
                .isEqualTo(Snapshot.fromJson(old).toJson());
        assertThatThrownBy(() -> MetadataJson.snapshot(old.substring(0, 40))).hasMessageContaining("end-of-input");
    }

    @Test
    void schemas() throws Exception {
        lake.create("t", "k INT NOT NULL; m MAP<STRING, ARRAY<ROW<x DECIMAL(9, 2)>>>", "", "k", "bucket=3");
        TableSchema schema = lake.stock("t").schema();

        assertThat(MetadataJson.schema(schema.toString())).hasToString(schema.toString());
    }

    @Test
    void keysAreOrderedAsPaimonOrdersThem() throws Exception {
        lake.create(
                "t",
                "a BOOLEAN; b STRING; c BYTES; d DECIMAL(30, 1); e TIMESTAMP(6); f TINYINT",
                "",
                "a,b,c,d,e,f",
                "bucket=1");
        Comparator<InternalRow> ours = Sections.keyOrder(lake.stock("t"));
        Comparator<InternalRow> paimons = ((KeyValueFileStore) lake.stock("t").store()).newKeyComparator();
        Random random = new Random(2);
        List<GenericRow> keys = Stream.generate(() -> GenericRow.of(
                        random.nextBoolean(),
                        BinaryString.fromString(List.of("", "z", "é").get(random.nextInt(3))),
                        new byte[] {(byte) (random.nextInt(3) - 1)},
                        Decimal.fromBigDecimal(BigDecimal.valueOf(random.nextInt(3) - 1), 30, 1),
                        Timestamp.fromMicros(random.nextInt(3) - 1),
                        (byte) (random.nextInt(3) - 1)))
                .limit(1000)
                .toList();

        assertThat(keys.stream().sorted(ours).toList())
                .isEqualTo(keys.stream().sorted(paimons).toList());
    }

    private static AvroDecoder decoder(RowType wanted, String... fields) throws IOException {
        String schema = "{'type': 'record', 'fields': [" + String.join(", ", fields) + "]}";
        return AvroDecoder.of(MetadataJson.tree(schema.replace('\'', '"')), wanted);
    }

    private byte[] bytes(String manifest) throws IOException {
        return Files.readAllBytes(lake.directory.resolve("default.db/t/manifest/" + manifest));
    }
}
