package dev.tarn.internal.storage.paimon.manifest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Reads one manifest, for what it does to each partition or for some partitions' entries. For one thread; it blocks. */
final class ExtentReader {
    private final TableManifests table;
    private final ManifestFileMeta manifest;
    private final FileStatistics statistics;
    private final Map<Long, int[]> boundedFields = new HashMap<>();

    ExtentReader(TableManifests table, ManifestFileMeta manifest) {
        this.table = table;
        this.manifest = manifest;
        this.statistics = new FileStatistics(table::schema);
    }

    /** Returns an extent for each partition. If there is a {@code keeper}, it is given all their entries. */
    List<Extent> summarize(@Nullable BiConsumer<Extent, Entries> keeper) {
        Coverage all = table.everything();
        Map<BinaryRow, Summary> summaries = new LinkedHashMap<>();
        table.readEntries(
                manifest,
                null,
                (entry, block) -> summaries
                        .computeIfAbsent(
                                entry.partition(),
                                row -> new Summary(
                                        row, block, keeper == null ? null : new Entries.Builder(all, statistics)))
                        .add(entry, block));
        List<Extent> extents = new ArrayList<>();
        for (Summary summary : summaries.values()) {
            Extent extent = summary.extent();
            extents.add(extent);
            if (keeper != null) {
                keeper.accept(extent, requireNonNull(summary.entries).build());
            }
        }
        return List.copyOf(extents);
    }

    /** Loads what is wanted of some extents, decompressing only their blocks. */
    void load(List<Wanted> wanted, BiConsumer<Extent, Entries> consumer) {
        BitSet blocks = new BitSet();
        Map<BinaryRow, Entries.Builder> builders = new HashMap<>();
        for (Wanted each : wanted) {
            blocks.set(each.extent().firstBlock(), each.extent().lastBlock() + 1);
            builders.put(each.extent().partition(), new Entries.Builder(each.coverage(), statistics));
        }
        Queue<Extent> open = new PriorityQueue<>(Comparator.comparingInt(Extent::lastBlock));
        wanted.forEach(each -> open.add(each.extent()));
        // Entries take many times the room until they are packed.
        IntConsumer finishBefore = block -> {
            while (!open.isEmpty() && open.element().lastBlock() < block) {
                Extent extent = open.remove();
                consumer.accept(
                        extent,
                        requireNonNull(builders.remove(extent.partition())).build());
            }
        };
        table.readEntries(manifest, blocks, (entry, block) -> {
            finishBefore.accept(block);
            Entries.Builder builder = builders.get(entry.partition());
            if (builder != null) {
                builder.add(entry);
            }
        });
        finishBefore.accept(Integer.MAX_VALUE);
    }

    record Wanted(Extent extent, Coverage coverage) {}

    /** An extent in the making. */
    private final class Summary {
        private final BinaryRow partition;
        private final PartitionDirectory directory;
        private final int firstBlock;
        private final Tally.Builder tally = new Tally.Builder();
        private final List<Envelope> envelopes = new ArrayList<>();
        private final Entries.@Nullable Builder entries;
        private int lastBlock;

        Summary(BinaryRow partition, int firstBlock, Entries.@Nullable Builder entries) {
            this.partition = partition;
            this.directory = table.directoryOf(partition);
            this.firstBlock = firstBlock;
            this.entries = entries;
        }

        void add(ManifestEntry entry, int block) {
            DataFileMeta file = entry.file();
            lastBlock = block;
            tally.add(entry);
            if (entry.kind() == FileKind.ADD) {
                envelopeOf(statistics.schemaOf(file), entry.totalBuckets()).add(file, statistics);
            } else {
                table.onRemoved(directory.source(
                        entry.bucket(), file.fileName(), file.externalPath().orElse(null), file.fileSize()));
            }
            if (entries != null) {
                entries.add(entry);
            }
        }

        private Envelope envelopeOf(TableSchema schema, int totalBuckets) {
            for (Envelope envelope : envelopes) {
                if (envelope.schema().id() == schema.id() && envelope.totalBuckets() == totalBuckets) {
                    return envelope;
                }
            }
            Envelope first = new Envelope(
                    schema, totalBuckets, boundedFields.computeIfAbsent(schema.id(), id -> Envelope.fieldsOf(schema)));
            envelopes.add(first);
            return first;
        }

        Extent extent() {
            return new Extent(
                    manifest,
                    partition,
                    table.valuesOf(partition),
                    directory,
                    firstBlock,
                    lastBlock,
                    tally.build(),
                    List.copyOf(envelopes));
        }
    }
}
