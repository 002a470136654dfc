package dev.tarn.internal.storage.scan;

import dev.tarn.internal.vector.table.ScanRequest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asks the indexes of one file, when its turn comes, which rows may match. */
@FunctionalInterface
public interface RowSelector {
    /** Starts to find them, without blocking. */
    CompletableFuture<Selection> select(ScanRequest request);

    static RowSelector both(RowSelector first, @Nullable RowSelector second) {
        return second == null
                ? first
                : request -> first.select(request).thenCombine(second.select(request), Selection::and);
    }
}
