package dev.tarn.internal.result;

import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.runtime.profile.OperatorProfile;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the lines of EXPLAIN and EXPLAIN ANALYZE: a tree of operators, with each scan's pruning beneath it. */
public final class PlanText {
    private final List<String> lines = new ArrayList<>();
    private final boolean analyzed;

    private PlanText(boolean analyzed) {
        this.analyzed = analyzed;
    }

    /** Describes operators that have not run, with what metadata alone has pruned. */
    public static List<String> planned(OperatorProfile root) {
        PlanText text = new PlanText(false);
        text.operator(root, "", "");
        return text.lines;
    }

    public static List<String> analyzed(StatementProfile profile) {
        PlanText text = new PlanText(true);
        if (profile.root() != null) {
            text.operator(profile.root(), "", "");
        }
        text.lines.add("Total %s, of which planning %s"
                .formatted(
                        time(profile.elapsed().toNanos()),
                        time(profile.planning().toNanos())));
        text.lines.addAll(profile.warnings());
        return text.lines;
    }

    private void operator(OperatorProfile operator, String branch, String indent) {
        String figures = analyzed ? "  (%s, %s)".formatted(count(operator.rows(), "row"), time(operator.nanos())) : "";
        lines.add(branch + (operator.name() + " " + operator.detail()).strip() + figures);
        List<OperatorProfile> inputs = operator.inputs();
        if (operator.scan() != null) {
            scan(operator.scan(), indent + (inputs.isEmpty() ? "   " : "│  "));
        }
        for (int i = 0; i < inputs.size(); i++) {
            boolean last = i == inputs.size() - 1;
            operator(inputs.get(i), indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "));
        }
    }

    private void scan(ScanMetrics metrics, String indent) {
        String kept = Stream.of(
                        share(metrics, "partitions", Counter.PARTITIONS_KEPT, Counter.PARTITIONS_TOTAL),
                        share(metrics, "buckets", Counter.BUCKETS_KEPT, Counter.BUCKETS_TOTAL),
                        share(metrics, "files", Counter.FILES_KEPT, Counter.FILES_TOTAL),
                        share(metrics, "row groups", Counter.ROW_GROUPS_KEPT, Counter.ROW_GROUPS_TOTAL),
                        share(metrics, "pages", Counter.PAGES_KEPT, Counter.PAGES_TOTAL))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(", "));
        if (!kept.isEmpty()) {
            lines.add(indent + "kept: " + kept);
        }
        if (metrics.get(Counter.WAVES) > 0) {
            lines.add(indent + "planned in waves: %,d so far".formatted(metrics.get(Counter.WAVES)));
        }
        if (analyzed && metrics.get(Counter.FILES_TOTAL) > 0) {
            lines.add(indent
                    + "opened: %s, %s"
                            .formatted(
                                    count(metrics.get(Counter.FILES_OPENED), "file"),
                                    count(metrics.get(Counter.MANIFESTS_READ), "manifest")));
            lines.add(indent
                    + "read: %s from memory, %s from disk, %s from source; the table has %s"
                            .formatted(
                                    size(metrics, Counter.BYTES_FROM_MEMORY), size(metrics, Counter.BYTES_FROM_DISK),
                                    size(metrics, Counter.BYTES_FROM_SOURCE), size(metrics, Counter.TABLE_BYTES)));
        }
        if (analyzed && metrics.get(Counter.REQUESTS) > 0) {
            lines.add(indent + "remote: " + count(metrics.get(Counter.REQUESTS), "request"));
        }
        if (metrics.get(Counter.PARTS_FROM_CACHE) > 0) {
            lines.add(
                    indent + "answered from the query cache: " + count(metrics.get(Counter.PARTS_FROM_CACHE), "file"));
        }
        if (metrics.get(Counter.FILES_SUMMARIZED) > 0) {
            lines.add(indent + "answered from statistics: " + count(metrics.get(Counter.FILES_SUMMARIZED), "file"));
        }
        if (metrics.get(Counter.ROW_INDEXES) > 0) {
            lines.add(indent + "row index: used " + count(metrics.get(Counter.ROW_INDEXES), "time"));
        }
        if (metrics.get(Counter.INDEXED_FILES) > 0) {
            lines.add(indent
                    + "inverted index: kept %s in %s"
                            .formatted(
                                    share(metrics, "rows", Counter.INDEXED_ROWS_KEPT, Counter.INDEXED_ROWS_TOTAL)
                                            .orElse("no rows"),
                                    count(metrics.get(Counter.INDEXED_FILES), "file")));
        }
        if (metrics.get(Counter.FILES_COUNTED) > 0) {
            lines.add(indent + "counted from the index: " + count(metrics.get(Counter.FILES_COUNTED), "file"));
        }
        if (metrics.get(Counter.UNINDEXED_FILES) > 0) {
            lines.add(indent + "index missing or damaged: " + count(metrics.get(Counter.UNINDEXED_FILES), "file"));
        }
        if (metrics.get(Counter.MERGED_RUNS) > 0) {
            lines.add(indent + "merged: " + count(metrics.get(Counter.MERGED_RUNS), "sorted run"));
        }
        if (metrics.get(Counter.ORC_SPLITS) > 0) {
            lines.add(indent + "ORC: Paimon's reader serves " + count(metrics.get(Counter.ORC_SPLITS), "file")
                    + " in column batches");
        }
        long slowSplits = metrics.get(Counter.PAIMON_READER_SPLITS);
        if (slowSplits > 0) {
            lines.add(indent + "slow path: Paimon's row reader serves " + count(slowSplits, "split"));
        }
    }

    /** A level that the table does not have is left out. */
    private static Optional<String> share(ScanMetrics metrics, String level, Counter kept, Counter total) {
        return metrics.get(total) == 0
                ? Optional.empty()
                : Optional.of(
                        String.format(Locale.ROOT, "%,d of %,d %s", metrics.get(kept), metrics.get(total), level));
    }

    private static String size(ScanMetrics metrics, Counter counter) {
        return ByteSizes.format(metrics.get(counter));
    }

    private static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    private static String time(long nanos) {
        return nanos < 1_000_000_000
                ? String.format(Locale.ROOT, "%.2f ms", nanos / 1e6)
                : String.format(Locale.ROOT, "%.2f s", nanos / 1e9);
    }
}
