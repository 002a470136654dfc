package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.TermQuery;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.roaringbitmap.RoaringBitmap;

/** An index file whose footer has been read. Its futures fail if it is damaged or gone. Immutable. */
public final class IndexFile {
    /** The footer is about this part of the file at most, so one read mostly has it. */
    private static final int FOOTER_SHARE = 256;

    private static final int SMALLEST_TAIL = 8 << 10;

    /** A prefix that spans more has so many terms that the rows are better scanned. */
    private static final int MOST_PREFIX_BLOCKS = 128;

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
        return input.read(List.of(new ByteRange(size - guess, guess)), read -> footerRange(read.bytes(0), size))
                .thenCompose(range -> input.read(
                        List.of(range),
                        read -> new IndexFile(
                                cache,
                                source,
                                new IndexFooter(
                                        IndexFormat.verified(read.bytes(0).toArray()), subject))));
    }

    private static ByteRange footerRange(PinnedBytes tail, long size) throws IOException {
        ByteBuffer trailer = ByteBuffer.wrap(
                        tail.slice(tail.length() - IndexFormat.TRAILER_BYTES, IndexFormat.TRAILER_BYTES)
                                .toArray())
                .order(ByteOrder.LITTLE_ENDIAN);
        int length = trailer.getInt();
        // Each block has a short entry, and each character one.
        long longest = Math.min(size - IndexFormat.TRAILER_BYTES, size / 64 + 6L * Character.MAX_CODE_POINT);
        if (trailer.getInt() != IndexFormat.MAGIC || length < IndexFormat.CHECKSUM_BYTES || length > longest) {
            throw new IOException("it is no index of version " + IndexFormat.VERSION);
        }
        return new ByteRange(size - IndexFormat.TRAILER_BYTES - length, length);
    }

    public long heapBytes() {
        return footer.heapBytes();
    }

    /** Looks a term up, and leaves long postings unread. */
    CompletableFuture<Optional<Matches>> find(TermQuery.Term term, ScanRequest request) {
        byte[] text =
                Arrays.copyOf(term.text().array(), Math.min(term.text().array().length, IndexFormat.LONGEST_TERM));
        List<ByteRange> blocks = footer.blocksOf(text, term.prefix(), MOST_PREFIX_BLOCKS);
        if (blocks.size() > MOST_PREFIX_BLOCKS) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        IndexInput input = new IndexInput(cache, source, request);
        return input.read(blocks, read -> {
            RoaringBitmap inline = new RoaringBitmap();
            List<ByteRange> lists = new ArrayList<>();
            for (int i = 0; i < blocks.size(); i++) {
                search(IndexFormat.verified(read.bytes(i).toArray()), text, term.prefix(), inline, lists);
            }
            long bytes = lists.stream().mapToLong(ByteRange::length).sum();
            return Optional.of(new Matches(
                    inline.getCardinality() + bytes,
                    bytes,
                    text.length < IndexFormat.LONGEST_TERM,
                    () -> load(input, lists, inline)));
        });
    }

    /** No term is put together. One that shares more with the term before than that did with the text lies below the text too. */
    private static void search(
            ByteBuffer block, byte[] text, boolean prefix, RoaringBitmap inline, List<ByteRange> lists) {

        int matched = 0;
        while (block.hasRemaining()) {
            int shared = block.get();
            int length = block.get();
            int at = block.position();
            int end = at + length;
            if (shared < matched) {
                return;
            }
            if (shared == matched) {
                for (; at < end && matched < text.length && block.get(at) == text[matched]; at++) {
                    matched++;
                }
                if (at < end && matched < text.length && Byte.compareUnsigned(block.get(at), text[matched]) > 0) {
                    return;
                }
            }
            boolean begins = matched == text.length;
            if (begins && !prefix && shared + length > text.length) {
                return;
            }
            int size = (int) IndexFormat.readVarint(block.position(end));
            if (size > IndexFormat.LONGEST_INLINE_POSTINGS) {
                long offset = IndexFormat.readVarint(block);
                if (begins) {
                    lists.add(new ByteRange(offset, (long) size + IndexFormat.CHECKSUM_BYTES));
                }
            } else {
                if (begins) {
                    Postings.decode(block.slice(block.position(), size).order(ByteOrder.LITTLE_ENDIAN), inline);
                }
                block.position(block.position() + size);
            }
        }
    }

    private static CompletableFuture<RoaringBitmap> load(IndexInput input, List<ByteRange> lists, RoaringBitmap rows) {
        return lists.isEmpty()
                ? CompletableFuture.completedFuture(rows)
                : input.read(lists, read -> {
                    for (int i = 0; i < lists.size(); i++) {
                        Postings.decode(IndexFormat.verified(read.bytes(i).toArray()), rows);
                    }
                    return rows;
                });
    }
}
