package dev.tarn.internal.storage.paimon.purge;

import dev.tarn.internal.storage.paimon.fs.DoubleListing;
import dev.tarn.internal.storage.paimon.position.PaimonNamedWriter;
import dev.tarn.internal.storage.paimon.position.WriterPositions;
import dev.tarn.internal.storage.paimon.replica.ReplicaMark;
import dev.tarn.internal.storage.paimon.replica.ReplicaNote;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.StreamingWriter;
import dev.tarn.internal.vector.table.lake.Purge;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.paimon.consumer.ConsumerManager;
import org.apache.paimon.fs.Path;
import org.apache.paimon.table.FileStoreTable;

/** Describes what keeps a table's old snapshots and is not a purge's to remove, each with its remedy. Its methods block. */
record Obstacles(TableDefinition table, SnapshotLeases leases, Purge.Options options) {
    static final String JOB_WITH_HASHES =
            ("Another engine's streaming job has the hashes of deleted keys in memory, and would write them"
                            + " back to the index of a dynamic bucket. Stop it, and set '%s' to less than the time since its last commit.")
                    .formatted(StreamingWriter.TIMEOUT.key());

    /** Returns what no waiting would clear, if all snapshots below {@code first} are to go. */
    List<String> lasting(long first) throws IOException {
        PaimonTable latest = table.latest();
        FileStoreTable paimon = latest.definition().open(new DoubleListing(table.files()), Map.of());
        List<String> found = new ArrayList<>();
        paimon.tagManager().tags().forEach((snapshot, names) -> {
            if (snapshot.id() < first) {
                names.forEach(tag -> found.add(
                        "Tag '%s' keeps snapshot %d. Remove it with sys.delete_tag.".formatted(tag, snapshot.id())));
            }
        });
        for (String branch : paimon.branchManager().branches()) {
            found.add("Branch '%s' shares its files. Delete it with the engine that made it.".formatted(branch));
        }
        LiveIndexes.of(table, latest.snapshot()).stream()
                .filter(index -> !LiveIndexes.isKnown(index))
                .map(index -> index.indexFile().indexType())
                .distinct()
                .forEach(type ->
                        found.add("Tarn cannot rebuild its index of type %s. Drop that with the engine that made it."
                                .formatted(type)));
        if (!paimon.options()
                        .getOrDefault("metadata.iceberg.storage", "disabled")
                        .equalsIgnoreCase("disabled")
                || table.files().listFiles(new Path(table.location(), "metadata"), false).length > 0) {
            found.add(
                    "Its Iceberg metadata has statistics of its own. Reset 'metadata.iceberg.storage', and delete that metadata.");
        }
        if (ReplicaMark.isUntouched(table.files(), table.location(), latest.snapshot())) {
            found.add(
                    "It is a replica, and a commit would end its replication. Purge its source, and then run sys.replicate twice.");
        }
        if (!options.ignoreReplicas()) {
            for (ReplicaNote replica : ReplicaNote.behind(table, first)) {
                found.add(
                        ("The replica in %s keeps earlier snapshots. Drop it there. Or purge with ignore_replicas => true, and then"
                                        + " run sys.replicate twice. If it is gone for good, delete %s.")
                                .formatted(replica.location(), replica.fileIn(table)));
            }
        }
        return found;
    }

    /** Returns the streaming readers, of any engine, that hold a snapshot below {@code first}. */
    List<String> consumers(long first) throws IOException {
        PaimonNamedWriter.finishAbandoned(table);
        return new ConsumerManager(new DoubleListing(table.files()), table.location())
                .consumers().entrySet().stream()
                        .filter(consumer -> consumer.getValue() < first)
                        .map(consumer -> describe(consumer.getKey(), consumer.getValue(), first))
                        .sorted()
                        .toList();
    }

    private static String describe(String consumer, long next, long first) {
        // Removing a writer's consumer could lose its position.
        return WriterPositions.writerOf(consumer)
                .map("Writer '%s' is in a checkpoint. Let that end, or raise max_wait."::formatted)
                .orElse(
                        "Consumer '%s' keeps snapshot %d. Let it read up to snapshot %d, or remove it with sys.reset_consumer."
                                .formatted(consumer, next, first));
    }

    /** Returns those of this engine's present readers that, whenever it is asked, still hold a snapshot below {@code first}. */
    Supplier<List<String>> readers(long first) {
        Supplier<List<String>> holders = leases.watchHolders(table.directory(), first);
        return () -> holders.get().stream()
                .map(holder -> "A reader of this engine, %s, holds an earlier snapshot. End it, or raise max_wait."
                        .formatted(holder))
                .toList();
    }
}
