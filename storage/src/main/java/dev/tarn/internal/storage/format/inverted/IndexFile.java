package dev.tarn.internal.storage.format.inverted;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.TermQuery.Term;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.roaringbitmap.RoaringBitmap;

/** An index file whose footer has been read. Its futures fail if it is damaged or gone. Immutable. */
public final class IndexFile {
    /** The footer is about this part of the file at most, so one read mostly has it. */
    private static final int FOOTER_SHARE = 256;

    private static final int SMALLEST_TAIL = 8 << 10;

    /** A prefix that spans more has so many terms that the rows are better scanned. */
    private static final int MOST_PREFIX_BLOCKS = 128;

    /** Bounds what one search pins. */
    private static final int MOST_BLOCKS = 1024;

    private final BlockCache cache;
    private final ByteSource source;
    private final IndexFooter footer;

    private IndexFile(BlockCache cache, ByteSource source, IndexFooter footer) {
        this.cache = cache;
        this.source = source;
        this.footer = footer;
    }

    public static CompletableFuture<IndexFile> open(
            BlockCache cache, ByteSource source, IndexSubject subject, ScanRequest request) {
        IndexInput input = new IndexInput(cache, source, request);
        long size = source.size();
        long guess = Math.min(size, SMALLEST_TAIL + size / FOOTER_SHARE);
        return input.read(List.of(new ByteRange(size - guess, guess)), read -> footerOf(read.bytes(0), size))
                .thenCompose(footer -> input.read(
                        List.of(footer.range()),
                        read -> new IndexFile(
                                cache, source, new IndexFooter(footer.verified(read.bytes(0)), subject))));
    }

    private static Section footerOf(PinnedBytes tail, long size) throws IOException {
        if (size < IndexFormat.TRAILER_BYTES) {
            throw new IOException("it is truncated");
        }
        ByteBuffer trailer = ByteBuffer.wrap(
                        tail.slice(tail.length() - IndexFormat.TRAILER_BYTES, IndexFormat.TRAILER_BYTES)
                                .toArray())
                .order(ByteOrder.LITTLE_ENDIAN);
        int checksum = trailer.getInt();
        int length = trailer.getInt();
        // Each block has a short entry, and each character one.
        long longest = Math.min(size - IndexFormat.TRAILER_BYTES, size / 64 + 6L * Character.MAX_CODE_POINT);
        if (trailer.getInt() != IndexFormat.MAGIC || length < 0 || length > longest) {
            throw new IOException("it is no index of version " + IndexFormat.VERSION);
        }
        return new Section(size - IndexFormat.TRAILER_BYTES - length, length, checksum);
    }

    public long heapBytes() {
        return footer.heapBytes();
    }

    /** Looks terms up in the dictionary, in one read. It leaves out those of which it can tell nothing, or only at too high a cost. */
    CompletableFuture<Map<Term, TermEntry>> lookUp(List<Term> terms, ScanRequest request) {
        Map<Section, List<Term>> wanted = new LinkedHashMap<>();
        Map<Term, TermEntry> entries = new HashMap<>();
        for (Term term : terms) {
            byte[] text = storedText(term);
            List<Section> blocks = footer.blocksOf(text, term.prefix(), MOST_PREFIX_BLOCKS);
            if (blocks.size() <= MOST_PREFIX_BLOCKS) {
                blocks.forEach(block ->
                        wanted.computeIfAbsent(block, key -> new ArrayList<>()).add(term));
                entries.put(
                        term,
                        new TermEntry(new RoaringBitmap(), new ArrayList<>(), text.length < IndexFormat.LONGEST_TERM));
            }
        }
        if (footer.dependsOnZone() || wanted.size() > MOST_BLOCKS) {
            return CompletableFuture.completedFuture(Map.of());
        }
        return read(
                        wanted,
                        request,
                        (block, term) -> TermBlock.search(
                                block, storedText(term), term.prefix(), requireNonNull(entries.get(term))))
                .thenApply(done -> entries);
    }

    private static byte[] storedText(Term term) {
        byte[] text = term.text().array();
        return text.length > IndexFormat.LONGEST_TERM ? Arrays.copyOf(text, IndexFormat.LONGEST_TERM) : text;
    }

    /** Returns all the rows of terms that have been looked up, in at most one read. It uses up their entries. */
    CompletableFuture<Map<Term, RoaringBitmap>> rowsOf(
            List<Term> terms, Map<Term, TermEntry> entries, ScanRequest request) {
        Map<Section, List<Term>> wanted = new LinkedHashMap<>();
        Map<Term, RoaringBitmap> rows = new HashMap<>();
        for (Term term : terms) {
            TermEntry entry = requireNonNull(entries.get(term));
            entry.unread()
                    .forEach(postings -> wanted.computeIfAbsent(postings, key -> new ArrayList<>())
                            .add(term));
            rows.put(term, entry.inline());
        }
        return read(
                        wanted,
                        request,
                        (postings, term) -> Postings.decode(postings.rewind(), requireNonNull(rows.get(term))))
                .thenApply(done -> rows);
    }

    /** Reads each section once, and shows it to each term that wants it. */
    private CompletableFuture<?> read(
            Map<Section, List<Term>> wanted, ScanRequest request, BiConsumer<ByteBuffer, Term> reader) {
        if (wanted.isEmpty()) {
            return CompletableFuture.completedFuture(wanted);
        }
        List<ByteRange> ranges = wanted.keySet().stream().map(Section::range).toList();
        return new IndexInput(cache, source, request).read(ranges, read -> {
            int range = 0;
            for (Map.Entry<Section, List<Term>> each : wanted.entrySet()) {
                ByteBuffer bytes = each.getKey().verified(read.bytes(range++));
                each.getValue().forEach(term -> reader.accept(bytes, term));
            }
            return wanted;
        });
    }
}
