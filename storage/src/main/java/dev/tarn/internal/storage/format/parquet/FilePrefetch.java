package dev.tarn.internal.storage.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Deferred;
import dev.tarn.internal.storage.format.parquet.meta.Footer;
import dev.tarn.internal.storage.format.parquet.meta.PageLocations;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.FileInput;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.page.Window;
import dev.tarn.internal.storage.format.parquet.prune.FileColumns;
import dev.tarn.internal.storage.format.parquet.prune.PagePruner;
import dev.tarn.internal.storage.format.parquet.prune.RowGroupPruner;
import dev.tarn.internal.storage.scan.Prefetch;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Fetches ahead of the readers of a remote file. A reader learns what it needs step by step: dictionary, then a condition's
 * pages, then the other columns', then those fetched late. Each step would be a round trip. This asks at once for all that
 * the footer and the page index cannot rule out.
 */
final class FilePrefetch implements Prefetch {
    /** So much costs about as long as another round trip, so it is fetched even if it may not be needed. */
    private static final long WORTH_A_GUESS = 8 << 20;

    private static final long STRETCH_BYTES = 4 << 20;
    private static final long MOST_BYTES_PER_PIECE = 16 << 20;
    private static final long MOST_BYTES_PER_FILE = 32 << 20;

    /** Rows that an index left are fetched as one run if they lie this close. */
    private static final int NEARBY_ROWS = 1024;

    private final ParquetSplit split;
    private final SplitRead read;
    private final ScanRequest request;
    private final Arena arena;
    private final FileInput input;
    private final FooterLoader footerLoader;
    private final Set<Integer> tested = new TreeSet<>();
    private final Set<Integer> returned = new TreeSet<>();
    private final Set<Integer> possible = new TreeSet<>();
    private final List<Stretch> stretches = new ArrayList<>();
    private final CompletableFuture<Selection> selecting;
    private Selection selection = Selection.ALL;
    private @Nullable FileColumns columns;
    private @Nullable ReadAhead tail;
    private @Nullable ReadAhead indexes;
    private List<Piece> pieces = List.of();
    private int next;

    /** Pieces that are fetched together, so that small row groups share requests. */
    private record Stretch(int firstPiece, int endPiece, ReadAhead bytes) {}

    FilePrefetch(ParquetSplit split, SplitRead read, Arena arena) {
        this.split = split;
        this.read = read;
        this.request = read.request();
        this.arena = arena;
        this.input = split.input(read);
        this.footerLoader = arena.own(new FooterLoader(split.files(), input, arena));
        this.selecting = split.selection(read);
    }

    private void chooseColumns() {
        request.conditions().stream()
                .filter(condition -> !selection.settles(condition))
                .forEach(condition -> tested.addAll(condition.columns()));
        returned.addAll(tested);
        returned.addAll(request.columns());
        // Row ids are asked for in order to fetch more columns.
        if (returned.remove(ScanRequest.ROW_ID)) {
            IntStream.range(0, split.mapping().columns().size()).forEach(possible::add);
        }
        possible.addAll(returned);
    }

    @Override
    public @Nullable CompletableFuture<?> advance() {
        try {
            return proceed();
        } catch (RuntimeException e) {
            throw input.explain(e);
        }
    }

    private @Nullable CompletableFuture<?> proceed() {
        if (!input.isDone(selecting)) {
            return input.takeAwaited();
        }
        selection = Failures.await(selecting);
        if (selection.isEmpty() || selection.isCountedFor(request)) {
            return null;
        }
        if ((columns == null && !open()) || (indexes != null && !input.isDone(indexes.ready()))) {
            return input.takeAwaited();
        }
        stretches.removeIf(stretch -> {
            boolean finished =
                    IntStream.range(stretch.firstPiece(), stretch.endPiece()).allMatch(read.claims()::isFinished);
            if (finished) {
                stretch.bytes().close();
            }
            return finished;
        });
        for (boolean room = true; room && next < pieces.size() && heldBytes() < MOST_BYTES_PER_FILE; ) {
            room = fetchStretch();
        }
        return null;
    }

    private long heldBytes() {
        return stretches.stream().mapToLong(stretch -> stretch.bytes().bytes()).sum();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Loading the deletions leaves their bytes in the cache.
    private boolean open() {
        if (tail == null && !footerLoader.isCached()) {
            tail = hold(List.of(footerLoader.tail()));
            split.mapping().deletions().load(request);
        }
        Footer footer = footerLoader.load();
        if (footer == null) {
            return false;
        }
        FileColumns found = new FileColumns(footer, split.mapping().columns());
        columns = found;
        chooseColumns();
        pieces = Piece.divide(footer, found, request, selection, read.positions() == null);
        Constraint constraint = request.constraint();
        List<ByteRange> pageIndexes = new ArrayList<>();
        List<ByteRange> bloomFilters = new ArrayList<>();
        List<Integer> probed = RowGroupPruner.requiredPoints(constraint).stream()
                .map(Constraint.On::column)
                .toList();
        for (RowGroup group : footer.rowGroups()) {
            if (selection.intersects(group.firstRow(), group.firstRow() + group.rows())
                    && constraint.mightMatchStats(column -> found.stats(group, column))) {
                ChunkRanges.unparsed(found.chunks(group, possible), Chunk::locations)
                        .forEach(pageIndexes::add);
                ChunkRanges.unparsed(found.chunks(group, tested), Chunk::pageBounds)
                        .forEach(pageIndexes::add);
                ChunkRanges.bloomFilters(found.chunks(group, probed)).forEach(bloomFilters::add);
            }
        }
        indexes = hold(pageIndexes);
        hold(bloomFilters);
        return true;
    }

    /** Starts to fetch the next pieces, or returns false if there is no room for them yet. */
    private boolean fetchStretch() {
        List<ByteRange> ranges = new ArrayList<>();
        int end = next;
        for (; end < pieces.size() && ChunkRanges.bytes(ranges) < STRETCH_BYTES; end++) {
            if (!read.claims().isFinished(end)) {
                ranges.addAll(rangesOf(pieces.get(end)));
            }
        }
        ReadAhead held = hold(ranges);
        if (held != null) {
            stretches.add(new Stretch(next, end, held));
            next = end;
        }
        return held != null;
    }

    private List<ByteRange> rangesOf(Piece piece) {
        try (Arena planning = arena.newChild()) {
            Decoding decoding = new Decoding(input, new PageBuffers(planning), planning, false);
            List<PagePruner.Run> runs = candidates(piece, decoding);
            return runs.isEmpty() ? List.of() : rangesOf(piece.group(), runs, decoding);
        } finally {
            // What was missing has counted as a maybe.
            input.stopWaiting();
        }
    }

    private List<PagePruner.Run> candidates(Piece piece, Decoding decoding) {
        RowGroup group = piece.group();
        Roaring64NavigableMap positions = read.positions();
        if (positions != null) {
            return positions.stream()
                    .map(position -> position - group.firstRow())
                    .filter(row -> row >= 0 && row < group.rows())
                    .mapToObj(row -> new PagePruner.Run(row, row + 1))
                    .toList();
        }
        FileColumns found = requireNonNull(columns);
        Constraint constraint = request.constraint();
        List<PagePruner.Run> runs = new ArrayList<>();
        if (RowGroupPruner.mightMatchUndecoded(decoding, found, group, constraint)) {
            input.stopWaiting();
            PagePruner pruner = new PagePruner(decoding, found, group);
            for (long from = piece.start(); from < piece.end(); ) {
                PagePruner.Run run = Objects.requireNonNullElse(
                        pruner.next(constraint, from, piece.end()), new PagePruner.Run(from, piece.end()));
                addSelected(run, group.firstRow(), runs);
                from = run.end();
            }
        }
        return runs;
    }

    private void addSelected(PagePruner.Run run, long firstRow, List<PagePruner.Run> runs) {
        RoaringBitmap rows = selection.rows();
        long end = firstRow + run.end();
        for (long from = firstRow + run.start(); from < end && selection.intersects(from, end); ) {
            long first = rows == null ? from : rows.nextValue((int) from);
            from = rows == null ? end : rows.previousValue((int) Math.min(end - 1, first + NEARBY_ROWS)) + 1;
            runs.add(new PagePruner.Run(first - firstRow, from - firstRow));
        }
    }

    private List<ByteRange> rangesOf(RowGroup group, List<PagePruner.Run> runs, Decoding decoding) {
        boolean fewRows =
                runs.stream().mapToLong(run -> run.end() - run.start()).sum() <= group.rows() / 2;
        // Over many files the round trips overlap, and guesses would only add up.
        if ((fewRows && input.hasMovedLittle()) || input.isLookup()) {
            List<ByteRange> all = pagesOf(possible, group, runs, decoding);
            if (ChunkRanges.bytes(all) <= WORTH_A_GUESS) {
                return all;
            }
        }
        List<ByteRange> needed =
                pagesOf(input.isLookup() && !tested.isEmpty() ? tested : returned, group, runs, decoding);
        // The rest of each column is left to its reader's own reading ahead.
        double share = Math.min(1, (double) MOST_BYTES_PER_PIECE / Math.max(1, ChunkRanges.bytes(needed)));
        return needed.stream()
                .map(range -> new ByteRange(range.offset(), (long) (range.length() * share)))
                .toList();
    }

    private List<ByteRange> pagesOf(Set<Integer> wanted, RowGroup group, List<PagePruner.Run> runs, Decoding decoding) {
        List<ByteRange> ranges = new ArrayList<>();
        for (Chunk chunk : requireNonNull(columns).chunks(group, wanted)) {
            Deferred<PageLocations> index = chunk.locations();
            if (index != null && chunk.pages() != 1) {
                try (Window window = new Window(input, decoding.arena())) {
                    window.load(index, bytes -> new PageLocations(bytes, chunk.rows()));
                }
            }
            ranges.addAll(ChunkRanges.pages(chunk, runs));
        }
        return ranges;
    }

    private @Nullable ReadAhead hold(List<ByteRange> ranges) {
        return ReadAhead.tryStart(input, ranges, split.files().bytesAhead(), arena);
    }
}
