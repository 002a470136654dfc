package dev.tarn.internal.vector.table;

import java.util.EnumSet;
import java.util.Set;

/** The ways in which Tarn avoids work. Each can be switched off, and must never change a result. */
public enum Shortcut {
    PARTITION_PRUNING,
    BUCKET_PRUNING,
    FILE_PRUNING,
    /** A scan of many files is planned some partitions at a time, as far as it gets. */
    LAZY_PLANNING,
    /** Paimon's file indexes rule out files and rows. */
    FILE_INDEX_PRUNING,
    /** Inverted indexes rule out files and rows. */
    INVERTED_INDEX,
    ROW_GROUP_PRUNING,
    BLOOM_FILTER_PRUNING,
    DICTIONARY_PRUNING,
    PAGE_PRUNING,
    /** A column that lookups keep searching gets an index from its values to its rows. */
    ROW_INDEX,
    /** Counts and extremes come from the manifests, where those are exact. */
    FILE_SUMMARIES,
    /** WHERE is evaluated inside the scan, before other columns are decoded. */
    FILTER_PUSHDOWN,
    /** A scan reads only the members, keys and paths of a nested column that the query names. */
    PATH_PUSHDOWN,
    /** A scan runs first the conditions that have lately rejected rows most cheaply. */
    FILTER_REORDERING,
    /** A join's build keys filter the scan of its probe side. */
    JOIN_FILTERS,
    /** A join on inequalities searches its sorted build rows, in place of trying every pair. */
    RANGE_JOINS,
    /** A top-N orders its scan, and feeds its cut-off back to it. */
    TOP_N_CUTOFF,
    /** Columns that a top-N only carries are fetched for its winners alone. */
    LATE_FETCH,
    /** Tarn merges the runs of a primary-key table itself, and decodes Parquet for the reads that stay Paimon's. */
    VECTORIZED_MERGE,
    /** Which rows lost the merge of a deduplicating table is remembered. */
    MERGE_CACHE,
    /** Each thread reads whole buckets, so that few of its groups have to be merged with another's. */
    BUCKET_AFFINITY,
    /** Large tables that are bucketed alike are joined a bucket at a time. */
    BUCKET_JOINS,
    /** A large table is grouped or windowed a bucket at a time, if the keys include its bucket key. */
    BUCKET_GROUPS,
    /** Grouping sets are computed from the groups of all their keys together. */
    FINEST_GROUPING,
    /** A large OFFSET is found in a sort's runs by searching, and the rows before it are not merged. */
    OFFSET_SEARCH,
    /** A recursive query keeps the hash tables of its joins from one round to the next. */
    KEPT_JOINS,
    /** Tarn writes a table's Parquet files itself, in place of Paimon's writer. */
    VECTORIZED_WRITE,
    /** Tarn's writer keeps the common paths of a VARIANT in typed columns. */
    VARIANT_SHREDDING,
    /** A query is answered from materialized views, where they are fresh. */
    MATERIALIZED_VIEWS,
    PLAN_CACHE,
    MANIFEST_CACHE,
    FOOTER_CACHE,
    /** A lookup decompresses a page of text only as far as its rows, unless it is to be kept. */
    PAGE_PREFIX,
    /** Decompressed pages and decoded dictionaries are kept. */
    PAGE_CACHE,
    /** A query that has not run before adds to those only what many scans have read. */
    PAGE_PROBATION,
    BLOCK_CACHE,
    /** Where there is a disk tier, blocks are looked for in memory first. */
    MEMORY_TIER,
    /** Page indexes and bloom filters are read only as they are needed. */
    INDEXES_ON_DEMAND,
    /** What a scan will need of remote files is fetched at once and ahead of the decoder. */
    PREFETCH,
    /** The query cache keeps whole results. */
    RESULT_CACHE,
    /** The query cache keeps what each file adds to an aggregation. */
    PARTIAL_CACHE,
    /** A row's JSON is parsed once for all the functions that read it, and by the shape of the rows before it. */
    SHARED_JSON,
    /** Regular expressions run as a DFA on bytes, in only the rows that hold their literals. */
    REGEX_DFA,
    /** The MATCH operators cut into words only the rows that hold a part of each word sought. */
    MATCH_ANCHORS,
    /** One search for a constant text runs through all the rows of a batch that lie end to end. */
    BATCH_SEARCH,
    SIMD;

    public static Set<Shortcut> all() {
        return EnumSet.allOf(Shortcut.class);
    }
}
