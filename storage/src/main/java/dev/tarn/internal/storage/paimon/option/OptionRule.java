package dev.tarn.internal.storage.paimon.option;

import java.util.Set;

/**
 * The verdict on one of Paimon's options.
 *
 * @param read for planning a scan and decoding its files
 * @param merge for the merge of a primary-key table's sorted runs
 * @param write for our Parquet writer
 */
public record OptionRule(Support read, Support merge, Support write, Alter alter, Set<Trait> traits) {

    /** What one of our paths does about an option. */
    public enum Support {
        /** The option has no bearing on it. The file spells this "-". */
        NONE,
        /** It follows the option. */
        OURS,
        /** Paimon's merge function follows it, and our merge can feed that. */
        ENGINE,
        /** Paimon's own code must do the work. */
        PAIMON,
        /** Neither we nor Paimon's code may follow it, so Paimon is not shown it. */
        DROPPED,
        /** Tarn does not open the table. */
        REFUSED
    }

    /** When an option may be altered, from the most lenient to the strictest. */
    public enum Alter {
        ANY,
        /** It may always be removed, but be set only while there are no rows. */
        RESET,
        /** While each key has one record, so that there is nothing to merge. */
        MERGED,
        /** While there are no rows. */
        EMPTY
    }

    public enum Trait {
        /** Altering it matters only to a table with a primary key. */
        KEYED,
        /** The same, and only if a key's last record is not simply its row. */
        COMBINING,
        /** Altering it matters only to a table with partitions. */
        PARTITIONED,
        /** Altering it matters only to a table that has had ORC files. */
        ORC,
        /** Its value is a list of columns. */
        COLUMNS,
        /** Only another engine may set it. Most such options put files outside the table's directory. */
        EXTERNAL,
        /** Nobody has judged it: the verdict is the safe one. */
        UNKNOWN
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Returns whether Tarn's own answer to a query may depend on the option. */
    public boolean decidesRows() {
        return merge != Support.NONE || (read != Support.NONE && read != Support.DROPPED);
    }
}
