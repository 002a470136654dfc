package dev.tarn.internal.storage.format.inverted;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows that an index would give for a query, before their postings are read.
 *
 * @param estimate roughly how many they are; 0 only for none
 * @param bytes how much is left to read
 * @param exact whether they all meet the query, and not just include all that do
 * @param rows reads them, and is called at most once
 */
record Matches(long estimate, long bytes, boolean exact, Supplier<CompletableFuture<RoaringBitmap>> rows) {
    /** Testing one row on its text costs about as much as reading so many bytes of postings. */
    private static final long BYTES_PER_ROW_TESTED = 16 << 10;

    static Matches anyOf(List<Matches> parts) {
        return combine(
                parts, parts.stream().mapToLong(Matches::estimate).sum(), true, (rows, others) -> rows.or(others));
    }

    /** Takes at least one part. */
    static Matches allOf(List<Matches> parts, boolean complete) {
        return combine(
                parts,
                parts.stream().mapToLong(Matches::estimate).min().orElseThrow(),
                complete,
                (rows, others) -> rows.and(others));
    }

    /** Returns the parts of a conjunction that are worth reading. Beside an order number, the postings of {@code order} are not. */
    static List<Matches> worthReading(List<Matches> parts, long mostBytes) {
        List<Matches> kept = new ArrayList<>();
        long room = mostBytes;
        for (Matches part : parts.stream()
                .sorted(Comparator.comparingLong(Matches::estimate))
                .toList()) {
            if (part.bytes <= room && (kept.isEmpty() || part.bytes <= kept.get(0).estimate * BYTES_PER_ROW_TESTED)) {
                kept.add(part);
                room -= part.bytes;
            }
        }
        return kept;
    }

    private static Matches combine(
            List<Matches> parts, long estimate, boolean complete, BiConsumer<RoaringBitmap, RoaringBitmap> operation) {
        return new Matches(
                estimate,
                parts.stream().mapToLong(Matches::bytes).sum(),
                complete && parts.stream().allMatch(Matches::exact),
                () -> parts.stream()
                        .map(part -> part.rows.get())
                        .reduce((left, right) -> left.thenCombine(right, (rows, others) -> {
                            operation.accept(rows, others);
                            return rows;
                        }))
                        .orElseGet(() -> CompletableFuture.completedFuture(new RoaringBitmap())));
    }
}
