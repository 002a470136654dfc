package dev.tarn.write;

import dev.tarn.write.TableKind.Merging;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A table as a plain list of rows, which follows the merge engines' documentation. A row is a list of nullable numbers. The table has
 * a nested column before those, whose value follows from the key, so that every engine must keep it as it is.
 */
final class Model {
    static final String NESTED_TYPE = "MAP<STRING, ARRAY<ROW<n INT>>>";

    static final int P = 0;
    static final int K = 1;
    static final int SEQ = 2;
    static final int A = 3;
    static final int B = 4;

    final List<String> columns = new ArrayList<>(List.of("p", "k", "seq", "a", "b"));
    final List<List<Long>> rows = new ArrayList<>();
    private final Merging merging;

    Model(Merging merging) {
        this.merging = merging;
    }

    boolean canUpdate() {
        return merging != Merging.FIRST;
    }

    boolean canDelete() {
        return merging != Merging.FIRST && merging != Merging.GROUPED;
    }

    /** Returns whether an UPDATE can take away a column's value. */
    boolean canSetNull(int column) {
        return switch (merging) {
            case NONE, DEDUPLICATE, BY_SEQUENCE -> true;
            case GROUPED -> column == B;
            default -> false;
        };
    }

    static boolean sameKey(List<Long> left, List<Long> right) {
        return left.subList(P, K + 1).equals(right.subList(P, K + 1));
    }

    void insert(List<Long> row) {
        Optional<List<Long>> existing = rows.stream()
                .filter(other -> merging != Merging.NONE && sameKey(row, other))
                .findAny();
        if (existing.isEmpty()) {
            rows.add(new ArrayList<>(row));
            return;
        }
        List<Long> old = existing.get();
        boolean newer = row.get(SEQ) >= old.get(SEQ);
        for (int column = SEQ; column < row.size(); column++) {
            old.set(column, merge(column, old.get(column), row.get(column), newer));
        }
    }

    private Long merge(int column, Long old, Long value, boolean newer) {
        Long lastNotNull = value == null ? old : value;
        Long sum = old == null || value == null ? lastNotNull : Long.valueOf(old + value);
        Long bySequence = newer ? value : old;
        return switch (merging) {
            case NONE, DEDUPLICATE -> value;
            case BY_SEQUENCE -> bySequence;
            case PARTIAL -> lastNotNull;
            case SUMMING -> column == A ? sum : lastNotNull;
            case GROUPED -> column == A ? sum : column <= B ? bySequence : lastNotNull;
            case FIRST -> old;
        };
    }

    long delete(Predicate<List<Long>> where) {
        int before = rows.size();
        rows.removeIf(where);
        return before - rows.size();
    }

    List<String> lines() {
        return rows.stream()
                .map(row -> nested(row).text() + " | " + join(row, " | "))
                .toList();
    }

    /** Returns a row as SQL, in the table's order of columns. */
    static String literal(List<Long> row) {
        return "(CAST(%s AS %s), %s)".formatted(nested(row).sql(), NESTED_TYPE, join(row, ", "));
    }

    private record Nested(String sql, String text) {}

    /** Paimon reads an Avro map into a hash table, so the keys are in the order that this gives them. */
    private static Nested nested(List<Long> row) {
        long p = row.get(P);
        long k = row.get(K);
        return switch ((int) k % 4) {
            case 0 -> new Nested("NULL", "NULL");
            case 1 -> new Nested("map()", "{}");
            case 2 ->
                new Nested("MAP['none', NULL, 'p', [ROW(%d)]]".formatted(p), "{none=NULL, p=[{'n': %d}]}".formatted(p));
            default ->
                new Nested(
                        "MAP['empty', [], 'k', [NULL, ROW(%d), ROW(NULL)]]".formatted(k),
                        "{empty=[], k=[NULL, {'n': %d}, {'n': NULL}]}".formatted(k));
        };
    }

    static String join(List<Long> row, String separator) {
        return row.stream().map(value -> Objects.toString(value, "NULL")).collect(Collectors.joining(separator));
    }
}
