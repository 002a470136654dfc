package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which of a key's rows is the table's. Columns are numbered as in the table.
 *
 * @param keys the columns that files are sorted by
 * @param sequence the user's {@code sequence.field}, which decides before the order of writing does
 * @param width the table's number of columns; a file has a row's sequence number and its kind after them
 */
public record MergeRule(
        List<Integer> keys,
        List<Integer> partitionKeys,
        List<Integer> sequence,
        boolean ascending,
        boolean ignoresDeletes,
        int width) {

    /** Returns the columns that a {@link RunCursor} reads, of files that have so many paths between the table's columns and the others. */
    List<Integer> columns(int paths) {
        return Stream.of(keys, sequence, List.of(width + paths, width + paths + 1, ScanRequest.ROW_ID))
                .flatMap(List::stream)
                .toList();
    }

    /** Returns whether a condition keeps or drops all rows of a key together, so that it may go below the merge. */
    boolean isOnKeys(Condition condition) {
        return condition.isPure()
                && condition.columns().stream().anyMatch(keys::contains)
                && condition.columns().stream()
                        .allMatch(column -> keys.contains(column) || partitionKeys.contains(column));
    }
}
