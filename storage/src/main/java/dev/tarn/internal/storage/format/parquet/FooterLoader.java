package dev.tarn.internal.storage.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.Footer;
import dev.tarn.internal.storage.format.parquet.page.FileInput;
import dev.tarn.internal.storage.format.parquet.page.Window;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Gets one file's footer from the cache, or reads it. */
final class FooterLoader implements AutoCloseable {
    /** The footer's length, then the magic word. */
    private static final int TAIL_BYTES = 8;

    /** For a lookup, the end of a remote file that mostly holds the footer and the indexes before it. A scan takes a quarter. */
    private static final int REMOTE_TAIL_BYTES = 512 << 10;
    /** A file of no more tails than this is taken whole, which is about as quick as a second request. */
    private static final int TAILS_IN_SMALL_FILE = 4;
    /** A large file has a larger footer. */
    private static final int FILE_BYTES_PER_TAIL_BYTE = 256;

    private static final int LARGEST_TAIL_BYTES = 4 << 20;

    private static final int MAGIC_BYTES = 4;
    private static final int LOADED_TOGETHER = 64;
    /** Planning happens outside any statement's arena, so its reads have a budget of their own. */
    private static final long PLANNING_BYTES = Runtime.getRuntime().maxMemory() / 2;

    private final ParquetFiles files;
    private final FileInput input;
    private final Window window;
    private @Nullable ByteRange tail;
    private int length;
    private @Nullable Footer loaded;
    private long weightWhenLoaded;

    FooterLoader(ParquetFiles files, FileInput input, Arena arena) {
        this.files = files;
        this.input = input;
        this.window = new Window(input, arena);
    }

    static void loadAll(ParquetFiles files, List<ByteSource> sources, BiConsumer<ByteSource, Footer> action) {
        ScanRequest request = new ScanRequest(List.of(), List.of(), null, Shortcut.all(), new ScanMetrics());

        try (MemoryBudget budget = new MemoryBudget(PLANNING_BYTES, files.heap());
                Arena arena = budget.newArena()) {
            Deque<FooterLoader> underWay = new ArrayDeque<>();
            for (Iterator<ByteSource> rest = sources.iterator(); rest.hasNext() || !underWay.isEmpty(); ) {
                if (rest.hasNext() && underWay.size() < LOADED_TOGETHER) {
                    FooterLoader loader = arena.own(new FooterLoader(
                            files, new FileInput(files.blocks(), rest.next(), request, () -> false), arena));
                    loader.start();
                    underWay.add(loader);
                } else {
                    FooterLoader loader = underWay.remove();
                    action.accept(loader.input.source(), loader.await());
                }
            }
        }
    }

    /** Returns what the first read of a file takes. */
    ByteRange tail() {
        if (tail == null) {
            long size = input.source().size();
            long bytes = input.source().isRemote() ? remoteTailBytes(size) : TAIL_BYTES;
            tail = new ByteRange(size - bytes, bytes);
        }
        return tail;
    }

    private long remoteTailBytes(long size) {
        // Warming takes all that a lookup would.
        long usual = input.isLookup() || !input.request().uses(Shortcut.INDEXES_ON_DEMAND)
                ? REMOTE_TAIL_BYTES
                : REMOTE_TAIL_BYTES / 4;
        return size <= TAILS_IN_SMALL_FILE * usual
                ? size
                : Math.max(usual, Math.min(LARGEST_TAIL_BYTES, size / FILE_BYTES_PER_TAIL_BYTE));
    }

    boolean isCached() {
        return input.request().uses(Shortcut.FOOTER_CACHE)
                && files.footerCache().peek(input.source().identity()) != null;
    }

    private @Nullable PinnedBytes readTail() {
        return window.get(tail().offset(), tail().length(), 0);
    }

    private void start() {
        if (input.source().size() >= TAIL_BYTES && !isCached()) {
            try {
                readTail();
            } catch (RuntimeException e) {
                throw input.explain(e);
            }
        }
    }

    private Footer await() {
        while (true) {
            Footer footer;
            try {
                footer = load();
            } catch (RuntimeException e) {
                throw input.explain(e);
            }
            if (footer != null) {
                return footer;
            }
            Failures.await(requireNonNull(input.takeAwaited()).handle((result, failure) -> true));
        }
    }

    /** Returns the footer, or null if it has yet to arrive. */
    @Nullable
    Footer load() {
        boolean cached = input.request().uses(Shortcut.FOOTER_CACHE);
        Footer footer = cached ? files.footerCache().find(input.source().identity()) : null;
        if (footer == null) {
            footer = read();
            if (footer != null && cached) {
                files.footerCache().put(input.source().identity(), footer);
            }
        }
        if (footer != null) {
            window.close();
            loaded = footer;
            weightWhenLoaded = footer.weight().get();
        }
        return footer;
    }

    private @Nullable Footer read() {
        long size = input.source().size();
        if (length == 0) {
            Damage.check(size > MAGIC_BYTES + TAIL_BYTES, "it is truncated, or not a Parquet file");
            PinnedBytes end = readTail();
            if (end == null) {
                return null;
            }
            byte[] bytes = end.slice(end.length() - TAIL_BYTES, TAIL_BYTES).toArray();
            String magic = new String(bytes, Integer.BYTES, MAGIC_BYTES, US_ASCII);
            if (magic.equals("PARE")) {
                throw Footer.encrypted();
            }
            Damage.check(magic.equals("PAR1"), "it is truncated, or not a Parquet file");
            length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
            Damage.check(
                    length > 0 && length <= size - MAGIC_BYTES - TAIL_BYTES, "its footer has an impossible length");
        }
        return window.parse(size - TAIL_BYTES - length, length, bytes -> Footer.parse(bytes, size, files.schemas()));
    }

    @Override
    public void close() {
        window.close();
        // The cache weighs an entry only when it is written, and the reader may have parsed indexes.
        if (loaded != null && loaded.weight().get() != weightWhenLoaded) {
            files.footerCache().update(input.source().identity(), footer -> footer);
        }
    }
}
