package dev.tarn.write;

/** The kinds of table that {@link ModelTest} tries. All have the columns nested, p, k, seq, a and b, and are partitioned by p. */
enum TableKind {
    APPEND(Merging.NONE, ""),
    APPEND_BUCKETED_ORC(Merging.NONE, "bucket=2 bucket-key=k file.format=orc"),
    APPEND_WITH_VECTORS(Merging.NONE, "deletion-vectors.enabled=true"),
    FIXED_BUCKETS(Merging.DEDUPLICATE, "bucket=2 num-sorted-run.compaction-trigger=3"),
    DYNAMIC_BUCKETS(Merging.DEDUPLICATE, "dynamic-bucket.target-row-num=4 changelog-producer=input"),
    /** The ratio keeps small files of like size from being merged, after which no deletion vector would be left. */
    DELETION_VECTORS(Merging.DEDUPLICATE, "bucket=1 deletion-vectors.enabled=true compaction.size-ratio=-90"),
    DYNAMIC_WITH_VECTORS(
            Merging.DEDUPLICATE,
            "dynamic-bucket.target-row-num=6 deletion-vectors.enabled=true compaction.size-ratio=-90"),
    FULL_COMPACTION_AVRO(
            Merging.DEDUPLICATE,
            "bucket=1 changelog-producer=full-compaction full-compaction.delta-commits=3 file.format=avro"),
    SEQUENCE_FIELD(Merging.BY_SEQUENCE, "bucket=1 sequence.field=seq"),
    PARTIAL_UPDATE(Merging.PARTIAL, "bucket=1 merge-engine=partial-update partial-update.remove-record-on-delete=true"),
    SEQUENCE_GROUP(
            Merging.GROUPED,
            "merge-engine=partial-update fields.seq.sequence-group=a,b fields.a.aggregate-function=sum"),
    AGGREGATION(
            Merging.SUMMING,
            "bucket=2 num-sorted-run.compaction-trigger=3 merge-engine=aggregation fields.a.aggregate-function=sum aggregation.remove-record-on-delete=true"),
    AGGREGATION_WITH_VECTORS(
            Merging.SUMMING,
            "merge-engine=aggregation fields.a.aggregate-function=sum aggregation.remove-record-on-delete=true deletion-vectors.enabled=true changelog-producer=lookup compaction.size-ratio=-90"),
    FIRST_ROW(Merging.FIRST, "merge-engine=first-row");

    /** What becomes of two rows with the same p and k. */
    enum Merging {
        NONE,
        DEDUPLICATE,
        BY_SEQUENCE,
        PARTIAL,
        GROUPED,
        SUMMING,
        FIRST
    }

    final Merging merging;
    private final String options;

    TableKind(Merging merging, String options) {
        this.merging = merging;
        this.options = options;
    }

    boolean hasFixedBuckets() {
        return options.startsWith("bucket=");
    }

    String createStatement() {
        return "CREATE TABLE t (nested %s, p INT, k INT, seq INT, a INT, b INT%s) PARTITIONED BY (p) WITH (%s)"
                .formatted(
                        Model.NESTED_TYPE,
                        merging == Merging.NONE ? "" : ", PRIMARY KEY (p, k)",
                        options.replaceAll("(\\S+)=(\\S+)", "'$1'='$2'").replace(" ", ", "));
    }
}
