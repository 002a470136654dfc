package dev.tarn.internal.storage.catalog;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A catalog that is a directory, and so also has a place for views and jobs. */
public interface Warehouse extends Tables {

    /** This database exists even while it has no directory. */
    String DEFAULT_DATABASE = "default";

    /** What a round of replication did. The snapshot is 0 for a table without commits. */
    record Copied(String table, long snapshot, long files, long bytes) {}

    String location();

    boolean isRemote();

    /** Returns whether it is a local directory that is missing or empty, as when its disk is not mounted. */
    boolean isMissing();

    boolean holds(LakeTable table);

    /** Returns the data files of all tables as they are now, by table, but for tables that cannot be read. */
    Map<String, List<ByteSource>> dataFiles();

    /** Shows {@code check} the location of a catalog to be attached, and the names of any properties that could lead elsewhere. */
    void checkReach(Map<String, String> properties, BiConsumer<String, Collection<String>> check);

    /** Opens another catalog, which shares this one's caches. */
    Tables attach(String name, Map<String, String> properties);

    /** Opens another warehouse, which shares this one's caches. Without an endpoint of its own, it has the engine's. */
    Warehouse openBeside(String location, @Nullable String s3Endpoint);

    /**
     * Brings the copy of a table up to date, in a database of this warehouse that is given in its own spelling.
     *
     * @param source returns the table as it is now, with a lease on its snapshot
     */
    Copied replicate(Supplier<LakeTable> source, String database, String table, Executor io, Runnable checkCancelled);

    /** Removes what statements left that died while they created or dropped a table. */
    void removeLeftovers();

    Views views();

    MaterializedViews materializedViews();

    JobFiles jobFiles();
}
