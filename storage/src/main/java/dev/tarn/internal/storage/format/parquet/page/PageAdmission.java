package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Usage;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;

/**
 * Decides whose decoded pages are worth their memory.
 *
 * <p>That a chunk has been read before says little, since any few queries of a table share some columns. That a query has run
 * before says much: it comes from a program, and will come again. So a query that is new is on probation, and adds only the
 * chunks that many scans have read. One that is repeated adds what it reads, if it is a lookup, since those return to the same
 * pages; if it is a scan, only the chunks that were read before, since it may go on to another partition each time.
 */
public final class PageAdmission {
    /** The scan that is the so-manyth to read a chunk keeps its pages, whatever its query. */
    static final int POPULAR = 8;

    private PageAdmission() {}

    /** Notes that a chunk is being read, and returns whether what is decoded of it should be kept. */
    public static boolean admits(Decoding decoding, Chunk chunk) {
        return admits(decoding.input().request(), decoding.readsAhead(), chunk.usage());
    }

    static boolean admits(ScanRequest request, boolean isScan, Usage usage) {
        int before = usage.noteRead(request.metrics());
        return request.uses(Shortcut.PAGE_PROBATION) ? before + 1 >= POPULAR : !isScan || before > 0;
    }
}
