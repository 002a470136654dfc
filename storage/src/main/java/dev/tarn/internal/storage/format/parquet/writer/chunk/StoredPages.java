package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.writer.encode.Compressor;
import dev.tarn.internal.storage.format.parquet.writer.encode.PageBytes;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/** The finished pages of one chunk, as they will lie in the file, and the metadata that describes them. */
public final class StoredPages {
    /** A page states its sizes as ints, and a codec may add to them. */
    private static final int LARGEST_PAGE = 1 << 30;

    /** Roughly the heap that the index entries of a page take. */
    private static final int INDEX_BYTES = 400;

    private final ColumnFormat format;
    private final EncodingBuffers buffers;
    private final ChunkBloom bloom;
    private final Arena arena;
    private final PageBytes stored;
    private final List<PageLocation> locations = new ArrayList<>();
    private final ColumnIndex index =
            new ColumnIndex(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), BoundaryOrder.ASCENDING);
    private final Extremes extremes = new Extremes();
    private Encoding encoding = Encoding.PLAIN;
    private long plainSize;
    private long rows;
    private long entries;

    StoredPages(ColumnFormat format, EncodingBuffers buffers, ChunkBloom bloom, Arena arena) {
        this.format = format;
        this.buffers = buffers;
        this.bloom = bloom;
        this.arena = arena;
        this.stored = new PageBytes(arena);
    }

    /** Adds the page that comes first. The values of all others are then ids. */
    void addDictionary(PageBytes body, int count) throws IOException {
        encoding = Encoding.RLE_DICTIONARY;
        store(
                new PageHeader()
                        .setType(PageType.DICTIONARY_PAGE)
                        .setDictionary_page_header(new DictionaryPageHeader(count, Encoding.PLAIN)),
                List.of(body));
    }

    /** Adds a page of {@code entryCount} entries, which make up {@code rowCount} whole rows. */
    void addPage(PageBytes levels, PageBytes values, int entryCount, int rowCount, Extremes bounds) throws IOException {
        arena.reserveHeap(INDEX_BYTES);
        long start = stored.size();
        store(
                new PageHeader()
                        .setType(PageType.DATA_PAGE)
                        .setData_page_header(new DataPageHeader(entryCount, encoding, Encoding.RLE, Encoding.RLE)),
                List.of(levels, values));
        locations.add(new PageLocation(start, (int) (stored.size() - start), rows));
        addToIndex(bounds);
        extremes.add(bounds);
        rows += rowCount;
        entries += entryCount;
    }

    private void store(PageHeader header, List<PageBytes> parts) throws IOException {
        long size = parts.stream().mapToLong(PageBytes::size).sum();
        if (size > LARGEST_PAGE) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "A value of column '%s' takes more than the %s that a Parquet page holds"
                            .formatted(format.path().get(0), ByteSizes.format(LARGEST_PAGE)));
        }
        Compressor.Page page = buffers.compressor().compress(format.options().codec(), parts, (int) size);
        header.setUncompressed_page_size((int) size)
                .setCompressed_page_size((int) page.bytes().size())
                .setCrc(page.checksum());
        long start = stored.size();
        Util.writePageHeader(header, stored);
        plainSize += stored.size() - start + size;
        stored.write(page.bytes().buffer(), 0, page.bytes().size());
    }

    private void addToIndex(Extremes page) {
        Statistics bounds = format.statistics(page, format.options().columnIndexBytes(), buffers.small());
        boolean bounded = bounds.isSetMin_value();
        index.addToNull_pages(page.min() == null);
        index.addToMin_values(bounded ? bounds.min_value : ByteBuffer.allocate(0));
        index.addToMax_values(bounded ? bounds.max_value : ByteBuffer.allocate(0));
        index.addToNull_counts(page.nulls());
        if (format.isFloating()) {
            index.addToNan_counts(0);
        }
        Object before = extremes.max();
        Object lowest = page.min();
        boolean overlaps = before != null && lowest != null && Values.compare(lowest, before) < 0;
        if (overlaps || (bounded && !(bounds.is_min_value_exact && bounds.is_max_value_exact))) {
            index.setBoundary_order(BoundaryOrder.UNORDERED);
        }
    }

    public boolean hasDictionary() {
        return encoding == Encoding.RLE_DICTIONARY;
    }

    public Extremes extremes() {
        return extremes;
    }

    /** Writes the pages at the end of a file, as those of their own leaf or of a copy of it, and describes them. */
    public WrittenChunk writeTo(FileOutput file, ColumnFormat leaf) throws IOException {
        long start = file.position();
        stored.copyTo(file, buffers.window());
        List<PageLocation> placed = locations.stream()
                .map(page -> new PageLocation(page).setOffset(start + page.offset))
                .toList();
        return new WrittenChunk(
                metadata(start, leaf.path()),
                format.canBound(extremes) ? index : null,
                new OffsetIndex(placed),
                bloom.isEmpty() || leaf.options().bloomFilter().isEmpty() ? null : bloom);
    }

    private ColumnMetaData metadata(long start, List<String> path) {
        ColumnMetaData meta = new ColumnMetaData(
                format.element().type,
                new ArrayList<>(List.of(Encoding.RLE, Encoding.PLAIN)),
                path,
                format.options().codec(),
                entries,
                plainSize,
                stored.size(),
                start + locations.get(0).offset);
        if (hasDictionary()) {
            meta.setDictionary_page_offset(start).addToEncodings(encoding);
            meta.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
        }
        meta.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, locations.size()));
        return meta.setStatistics(format.statistics(extremes, format.options().statisticsBytes(), buffers.small()));
    }
}
