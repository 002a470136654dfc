package dev.tarn.internal.storage.paimon.catalog;

import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.manifest.MetadataJson;
import dev.tarn.internal.vector.data.failure.Failures;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Finds a remote table's head in one round of parallel requests, if it is still the one last seen, and in two after a
 * commit. It reads the snapshot and the schema that it takes for the latest, and asks whether either has a successor.
 */
final class HeadCheck {
    private static final int GUESSES = 3;

    private HeadCheck() {}

    /** Returns null if there is no table at the location. A snapshot of 0 stands for none. */
    static @Nullable TableHead read(LakeFileIO files, Path table, long lastSnapshot, long lastSchema)
            throws IOException {
        long snapshotId = lastSnapshot;
        long schemaId = lastSchema;
        for (int guess = 0; guess < GUESSES && snapshotId > 0; guess++) {
            Path snapshotFile = TableHead.snapshotFile(table, snapshotId);
            Path nextSnapshot = TableHead.snapshotFile(table, snapshotId + 1);
            Path schemaFile = TableHead.schemaFile(table, schemaId);
            Path nextSchema = TableHead.schemaFile(table, schemaId + 1);
            CompletableFuture<@Nullable String> snapshot = files.startRequest(() -> files.readIfExists(snapshotFile));
            CompletableFuture<@Nullable String> schema = files.startRequest(() -> files.readIfExists(schemaFile));
            CompletableFuture<Boolean> committed = files.startRequest(() -> files.exists(nextSnapshot));
            CompletableFuture<Boolean> altered = files.startRequest(() -> files.exists(nextSchema));
            // The hint shows a successor that has expired already, and a gap in a replica's numbers.
            long hinted = TableHead.hint(files, table);
            String snapshotText = await(snapshot);
            String schemaText = await(schema);
            // A hint below the last snapshot seen may be that of a rollback.
            if (hinted < lastSnapshot || snapshotText == null || schemaText == null) {
                break;
            }
            long newestSnapshot = Math.max(hinted, await(committed) ? snapshotId + 1 : snapshotId);
            long newestSchema = await(altered) ? schemaId + 1 : schemaId;
            if (snapshotId != lastSnapshot) {
                newestSchema = Math.max(
                        newestSchema, MetadataJson.snapshot(snapshotText).schemaId());
            }
            if (newestSnapshot == snapshotId && newestSchema == schemaId) {
                return new TableHead(schemaText, snapshotText);
            }
            snapshotId = newestSnapshot;
            schemaId = newestSchema;
        }
        return TableHead.read(files, table);
    }

    private static <T extends @Nullable Object> T await(CompletableFuture<T> request) throws IOException {
        try {
            return request.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failures.cancelled();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }
}
