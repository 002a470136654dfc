package dev.tarn.internal.vector.table.lake;

import java.util.Optional;
import java.util.Set;

/**
 * Which tables a materialized view has been filled from. Its query does not tell, since a name in that may have come to mean
 * another table. Its methods block.
 */
public interface Lineage {

    /**
     * Returns what views know this table by. It outlasts renames and replacements, and replicas share it. A table that cannot be
     * purged may have none.
     */
    Optional<String> id();

    /** Returns the ids of the tables whose values any of this view's files may hold, directly or through other views. */
    Set<String> sources();

    void keepSources(Set<String> ids);
}
