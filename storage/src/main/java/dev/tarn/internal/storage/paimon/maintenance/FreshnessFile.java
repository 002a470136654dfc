package dev.tarn.internal.storage.paimon.maintenance;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.JsonSerdeUtil;

/**
 * A materialized view's {@code _tarn/freshness.json}. It has a digest for each slice that was computed, of its sources and its own
 * files. A digest is a fact that never stops being true, so it needs no lock, and need not commit together with the rows.
 */
public record FreshnessFile(TableDefinition view) {

    private static final int VERSION = 1;

    /** The file's contents. */
    record Stored(int version, List<String> digests) {}

    /** Returns the digests, or none if they cannot be read. */
    public Set<String> read() {
        try {
            String json = view.files().readIfExists(path());
            return json == null
                    ? Set.of()
                    : Set.copyOf(VersionedJson.read(json, VERSION, Stored.class, "The freshness of " + view.name())
                            .digests());
        } catch (IOException | RuntimeException e) {
            return Set.of();
        }
    }

    public void write(List<String> digests) {
        try {
            view.files().overwriteFileUtf8(path(), JsonSerdeUtil.toFlatJson(new Stored(VERSION, digests)));
        } catch (IOException e) {
            throw FileFailures.writing(view.name(), e);
        }
    }

    private Path path() {
        return new Path(TableLocks.directoryOf(view.location()), "freshness.json");
    }
}
