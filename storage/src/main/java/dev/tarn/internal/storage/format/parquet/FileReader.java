package dev.tarn.internal.storage.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.storage.format.parquet.column.FileColumn;
import dev.tarn.internal.storage.format.parquet.mapping.Deletions;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.Footer;
import dev.tarn.internal.storage.format.parquet.page.FileInput;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.prune.FileColumns;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** One reader's share of a file: it loads the footer and the deletions, then takes pieces until none is left. */
final class FileReader implements BatchReader {
    private final ParquetSplit split;
    private final SplitRead read;
    private final ScanRequest request;
    private final Arena arena;
    private final FileInput input;
    private final FooterLoader footerLoader;
    private final CompletableFuture<Selection> selecting;
    private final long @Nullable [] fetched;
    private int claimed;
    private @Nullable CompletableFuture<RoaringBitmap> deletions;
    private @Nullable Footer footer;
    private @Nullable PinnedRead indexes;
    private boolean ready;
    private @Nullable OpenFile file;
    private List<Piece> pieces = List.of();
    private @Nullable PieceReader current;

    /** Rows of no columns that the index has counted, and that are yet to be returned. */
    private long counted;

    FileReader(ParquetSplit split, SplitRead read, Arena arena) {
        this.split = split;
        this.read = read;
        this.request = read.request();
        this.arena = arena;
        Roaring64NavigableMap positions = read.positions();
        this.fetched = positions == null ? null : positions.toArray();
        this.input = split.input(read);
        this.footerLoader = arena.own(new FooterLoader(split.files(), input, arena));
        this.selecting = split.selection(read);
        this.claimed = read.claims().nextPiece();
    }

    private boolean isFetch() {
        return fetched != null;
    }

    @Override
    public Poll poll() {
        if (!ready) {
            if (!input.isDone(selecting)) {
                return blocked();
            }
            Selection selection = Failures.await(selecting);
            if (selection.isEmpty()) {
                request.metrics().add(Counter.FILES_KEPT, claimed == 0 ? -1 : 0);
                return done();
            }
            ready = selection.isCountedFor(request) ? count(selection) : open(selection);
            if (!ready) {
                return blocked();
            }
        }
        if (counted > 0) {
            int rows = (int) Math.min(counted, Batch.MAX_ROWS);
            counted -= rows;
            return new Poll.Ready(new Batch(List.of(), rows));
        }
        if (current == null) {
            if (claimed >= pieces.size()) {
                return done();
            }
            current = new PieceReader(requireNonNull(file), pieces.get(claimed), fetched, arena.newChild());
        }
        Batch batch = current.next();
        if (batch != null) {
            return new Poll.Ready(batch);
        }
        if (input.isWaiting()) {
            return blocked();
        }
        current.close();
        current = null;
        read.claims().finish(claimed);
        claimed = read.claims().nextPiece();
        return claimed < pieces.size() ? Poll.NOTHING_YET : done();
    }

    private Poll done() {
        read.claims().exhaust();
        return Poll.Done.DONE;
    }

    private Poll blocked() {
        return new Poll.Blocked(requireNonNull(input.takeAwaited()));
    }

    private CompletableFuture<RoaringBitmap> deletions() {
        if (deletions == null) {
            // Rows that are fetched have been returned before, so they are not deleted.
            deletions = (isFetch() ? Deletions.NONE : split.mapping().deletions()).load(request);
        }
        return deletions;
    }

    /** Leaves it to the first reader to return as many rows as are selected and not deleted. Returns false while it waits. */
    private boolean count(Selection selection) {
        pieces = List.of();
        if (claimed == 0) {
            if (!input.isDone(deletions())) {
                return false;
            }
            counted = RoaringBitmap.andNotCardinality(requireNonNull(selection.rows()), Failures.await(deletions()));
            request.metrics().add(Counter.FILES_COUNTED, 1);
        }
        return true;
    }

    private boolean open(Selection selection) {
        if (deletions == null && claimed == 0 && !isFetch()) {
            request.metrics().add(Counter.FILES_OPENED, 1);
            arena.reserveHeap(selection.heapBytes());
        }
        CompletableFuture<RoaringBitmap> deleted = deletions();
        FileColumns columns;
        try {
            Footer loaded = footer == null ? footerLoader.load() : footer;
            footer = loaded;
            if (loaded == null || !input.isDone(deleted) || !hasIndexes(loaded)) {
                return false;
            }
            Damage.check(loaded.rows() <= split.rowCount(), "it has more rows than its table says");
            columns = new FileColumns(loaded, split.mapping().columns());
            pieces = Piece.divide(loaded, columns, request, selection, !isFetch());
            // A column of the wrong type is found out here, where the error can name the file.
            Stream.concat(
                            request.columns().stream(),
                            request.conditions().stream().flatMap(condition -> condition.columns().stream()))
                    .filter(column -> column != ScanRequest.ROW_ID)
                    .forEach(columns::get);
            if (claimed == 0 && !isFetch()) {
                request.metrics()
                        .add(Counter.ROW_GROUPS_TOTAL, loaded.rowGroups().size());
            }
        } catch (RuntimeException e) {
            throw input.explain(e);
        }
        ReaderState state = read.workspace().get(ReaderState.class, owner -> new ReaderState(request, owner));
        List<RowTest> filters = filters(state, columns, selection);
        if (selection.rows() != null && filters.isEmpty() && request.columns().isEmpty() && !pieces.isEmpty()) {
            return count(selection);
        }
        file = new OpenFile(input, read, state, columns, selection, Failures.await(deleted), filters);
        return true;
    }

    /** Returns the tests that are left to run on the rows. One that the whole file fails leaves no pieces. */
    private List<RowTest> filters(ReaderState state, FileColumns columns, Selection selection) {
        List<RowTest> filters = new ArrayList<>();
        for (RowTest test : state.filters) {
            if (selection.settles(test.condition)) {
                continue;
            }
            test.narrowed = selection.narrowed().contains(test.condition);
            Batch row = constantRow(test.condition, columns, state.scratch);
            if (row == null) {
                filters.add(test);
            } else if (test.filter.select(row, test.positions) == 0) {
                pieces = List.of();
            }
        }
        if (request.uses(Shortcut.FILTER_REORDERING)) {
            filters.sort(RowTest.CHEAPEST_FIRST);
        }
        return filters;
    }

    /** Reads the file's indexes, if they are not left until they are needed. */
    private boolean hasIndexes(Footer loaded) {
        if (claimed > 0 || request.uses(Shortcut.INDEXES_ON_DEMAND)) {
            return true;
        }
        if (indexes == null) {
            indexes = arena.own(input.read(ChunkRanges.indexes(loaded)));
        }
        boolean done = input.isDone(indexes.ready());
        if (done) {
            indexes.close();
        }
        return done;
    }

    /** Returns one row on which a condition can be tested for the whole file, or null if it cannot. */
    private static @Nullable Batch constantRow(Condition condition, FileColumns columns, PageBuffers scratch) {
        if (!condition.isPure()) {
            return null;
        }
        List<Vector> values = new ArrayList<>();
        for (int column : condition.columns()) {
            if (!(columns.get(column) instanceof FileColumn.Constant constant)) {
                return null;
            }
            Vector value = scratch.borrowVector(constant.type());
            value.appendValue(constant.value());
            values.add(value);
        }
        return Batch.flat(values, 1);
    }
}
