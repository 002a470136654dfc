package dev.tarn.internal.storage.format.parquet.page;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.cache.Tier;
import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.Deferred;
import dev.tarn.internal.storage.format.parquet.meta.PageLocations;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Moves forward through a chunk's data pages, and decompresses only those that it stops at. With an offset index it
 * goes straight to a row's page; without one it walks from header to header. Methods return false while they wait.
 */
public final class PageCursor implements AutoCloseable {
    private static final int READ_AHEAD_BYTES = 512 << 10;
    /** A remote read grows to this, but only in steps that the memory limit can afford. */
    private static final int REMOTE_READ_AHEAD_BYTES = 4 << 20;

    private static final int WINDOWS_PER_LIMIT = 512;

    private final Decoding decoding;
    private final FileInput input;
    private final Chunk chunk;
    private final Window window;
    private final CacheSlot cached;
    private final DictionaryLoader dictionary;
    private @Nullable PageLocations locations;
    private @Nullable Buffer image;
    /** The header of the page whose body is awaited. */
    private @Nullable StoredPage awaited;

    private @Nullable DecodedPage page;
    private long nextOffset;
    /** These count rows, except in a repeated column without an index, where they count entries. */
    private long start;

    private long end;

    /** Opens a cursor that closes with the row group. */
    public static PageCursor open(Decoding decoding, Chunk chunk, Conversion conversion) {
        return decoding.arena().own(new PageCursor(decoding, chunk, conversion));
    }

    private PageCursor(Decoding decoding, Chunk chunk, Conversion conversion) {
        this.decoding = decoding;
        this.input = decoding.input();
        this.chunk = chunk;
        this.window = new Window(input, decoding.arena());
        boolean admitted = PageAdmission.admits(decoding, chunk);
        this.cached = new CacheSlot(decoding, chunk.leaf(), null, admitted);
        this.dictionary = new DictionaryLoader(decoding, chunk, conversion, admitted);
        this.nextOffset = chunk.firstDataPage();
    }

    public DictionaryLoader dictionary() {
        return dictionary;
    }

    public DecodedPage page() {
        return requireNonNull(page);
    }

    /** Returns the first row of the page. */
    public long start() {
        return start;
    }

    /** Returns the row after the page. */
    public long end() {
        return end;
    }

    /** Returns whether pages are found by the offset index, which also promises that no row spans two. */
    public boolean isIndexed() {
        return locations != null;
    }

    /** Loads the offset index, if there is one to use. */
    public boolean prepare() {
        Deferred<PageLocations> index = chunk.locations();
        if (locations != null
                || index == null
                || chunk.pages() == 1
                || !input.request().uses(Shortcut.PAGE_PRUNING)) {
            return true;
        }
        locations = window.load(index, bytes -> new PageLocations(bytes, chunk.rows()));
        return locations != null;
    }

    /** Moves to the page that holds a row; in a repeated column without an index, an entry. */
    public boolean seek(long row) {
        return seek(row, null);
    }

    /**
     * Does the same for a reader of a few rows of a flat column. The page may then {@link #end} early.
     *
     * @param lastBefore gives the last row that is wanted before some row
     */
    public boolean seek(long row, @Nullable LongUnaryOperator lastBefore) {
        if (row < end) {
            return true;
        }
        if (!prepare()) {
            return false;
        }
        PageLocations index = locations;
        if (index != null) {
            return jump(index, index.pageOf(row), lastBefore);
        }
        while (row >= end) {
            if (!step(row)) {
                return false;
            }
        }
        return true;
    }

    private boolean jump(PageLocations index, int number, @Nullable LongUnaryOperator lastBefore) {
        long offset = index.offset(number);
        long first = index.firstRow(number);
        long rows = index.firstRow(number + 1) - first;
        // A reader that comes back for more of a page gets all of it.
        boolean isAgain = page != null && start == first;
        long served = rows;
        DecodedPage found = findCached(offset);
        if (found == null) {
            StoredPage stored = header(offset, offset + index.size(number));
            Damage.check(stored == null || stored.isData(), "its offset index points to no data page");
            PinnedBytes body = stored == null ? null : body(stored);
            if (stored == null || body == null) {
                return false;
            }
            if (lastBefore != null && !isAgain && stored.entries() == rows && mayCut()) {
                long wanted = lastBefore.applyAsLong(first + rows) + 1 - first;
                found = newBuilder().buildPrefix(stored, body, (int) wanted);
                served = found == null ? rows : wanted;
            }
            found = found == null ? decode(stored, body) : found;
        }
        Damage.check(chunk.leaf().maxRepetition() > 0 || found.entries() == rows, "its row counts disagree");
        start = first;
        end = first + served;
        if (!isAgain) {
            count(true);
        }
        page = found;
        return true;
    }

    /** A page for the cache must be whole, and a scan will want the rest. */
    private boolean mayCut() {
        return !decoding.readsAhead() && input.request().uses(Shortcut.PAGE_PREFIX) && !cached.wants(0);
    }

    /** Passes one page, decoding it only if it holds the row. */
    private boolean step(long row) {
        Damage.check(nextOffset < chunk.end(), "a column ends before its rows do");
        DecodedPage found = findCached(nextOffset);
        if (found == null) {
            StoredPage stored = header(nextOffset, 0);
            if (stored == null) {
                return false;
            }
            if (!stored.isData() || end + stored.entries() <= row) {
                pass(stored.end() - stored.offset(), stored.isData() ? stored.entries() : 0, row);
                return true;
            }
            PinnedBytes body = body(stored);
            if (body == null) {
                return false;
            }
            found = decode(stored, body);
        }
        pass(found.get(DecodedPage.Word.STORED_BYTES), found.entries(), row);
        page = found;
        return true;
    }

    private void pass(long bytes, int entries, long wanted) {
        Damage.check(entries <= chunk.entries() - end, "its row counts disagree");
        nextOffset += bytes;
        start = end;
        end += entries;
        if (entries > 0) {
            count(wanted < end);
        }
    }

    private void count(boolean kept) {
        ScanMetrics metrics = input.request().metrics();
        if (kept) {
            metrics.add(Counter.PAGES_KEPT, 1);
        }
        if (chunk.pages() == 0) {
            metrics.add(Counter.PAGES_TOTAL, 1);
        }
    }

    private @Nullable DecodedPage findCached(long offset) {
        Buffer found = cached.find(offset);
        if (found == null) {
            return null;
        }
        DecodedPage hit = new DecodedPage(found);
        input.count(Tier.MEMORY, hit.get(DecodedPage.Word.STORED_BYTES));
        return hit;
    }

    private @Nullable StoredPage header(long offset, long knownEnd) {
        if (awaited == null || awaited.offset() != offset) {
            awaited = StoredPage.read(
                    window,
                    offset,
                    knownEnd > 0 ? knownEnd : chunk.end(),
                    Math.min(chunk.end(), Math.max(knownEnd, readAheadFrom(offset))),
                    input.source().size());
        }
        return awaited;
    }

    private long readAheadFrom(long offset) {
        long remote =
                Math.min(REMOTE_READ_AHEAD_BYTES, decoding.arena().budget().limit() / WINDOWS_PER_LIMIT);
        long bytes = Math.max(READ_AHEAD_BYTES, input.source().isRemote() ? remote : 0);
        return decoding.readsAhead() ? Math.min(chunk.end(), offset + bytes) : 0;
    }

    private @Nullable PinnedBytes body(StoredPage stored) {
        return stored.body(window, readAheadFrom(stored.end()), decoding.scratch());
    }

    private DecodedPage decode(StoredPage stored, PinnedBytes body) {
        Damage.check(stored.entries() <= chunk.entries(), "its row counts disagree");
        PageBuilder builder = newBuilder();
        DecodedPage built = builder.build(stored, body);
        if (cached.wants(builder.size())) {
            builder.addMarks();
            cached.publish(stored.offset(), requireNonNull(image), builder.size());
        }
        return built;
    }

    private PageBuilder newBuilder() {
        if (image == null) {
            image = decoding.newImage();
        }
        return new PageBuilder(decoding, chunk, image);
    }

    @Override
    public void close() {
        window.close();
        cached.close();
        dictionary.close();
    }
}
