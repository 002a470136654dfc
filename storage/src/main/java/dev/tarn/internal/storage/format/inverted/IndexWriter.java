package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.zip.CRC32C;

/** Writes an index file from sorted {@link PartialPostings}. */
final class IndexWriter {
    /** A lookup checks and searches one block, and the footer has an entry for each. */
    private static final int BLOCK_BYTES = 8 << 10;

    private static final int WRITTEN_TOGETHER = 128 << 10;

    private final OutputStream out;
    private final HeapBytes unwritten;
    private final HeapBytes piece;
    private final HeapBytes block;
    private final HeapBytes postings;
    private final IndexFooter.Builder footer;
    private final CRC32C checksum = new CRC32C();
    private final byte[] term = new byte[IndexFormat.LONGEST_TERM];

    private int termLength;
    private long size;

    /** Where the section that is being written began. */
    private long sectionStart;

    private int lastRow;

    IndexWriter(OutputStream out, Arena arena) {
        this.out = out;
        this.unwritten = new HeapBytes(arena);
        this.piece = new HeapBytes(arena);
        this.block = new HeapBytes(arena);
        this.postings = new HeapBytes(arena);
        this.footer = new IndexFooter.Builder(arena);
    }

    void add(Column pieces, int count) throws IOException {
        BytesVector values = pieces.bytes();
        for (int row = 0; row < count; row++) {
            piece.truncate(0);
            piece.write(values.data(), values.start(pieces.id(row)), values.length(pieces.id(row)));
            int length = PartialPostings.termLength(piece.array());
            int shared = Arrays.mismatch(term, 0, termLength, piece.array(), 0, length);
            if (shared >= 0) {
                endTerm();
                beginTerm(piece.array(), shared, length);
            }
            lastRow = PartialPostings.appendTo(postings, lastRow, piece, length);
            if (postings.size() >= WRITTEN_TOGETHER) {
                write(postings);
            }
        }
    }

    private void beginTerm(byte[] nextTerm, int shared, int length) throws IOException {
        if (block.size() >= BLOCK_BYTES) {
            footer.endBlock(endSection(block));
        }
        int omitted = block.size() == 0 ? 0 : shared;
        if (block.size() == 0) {
            footer.beginBlock(nextTerm, shared + 1);
        }
        block.write(omitted);
        block.write(length - omitted);
        block.write(nextTerm, omitted, length - omitted);
        System.arraycopy(nextTerm, 0, term, 0, length);
        termLength = length;

        lastRow = -1;
    }

    private void endTerm() throws IOException {
        if (termLength == 0) {
            return;
        }
        long length = size - sectionStart + postings.size();
        IndexFormat.writeVarint(block, length);
        if (length <= IndexFormat.LONGEST_INLINE_POSTINGS) {
            block.write(postings.array(), 0, postings.size());
            postings.truncate(0);
        } else {
            Section written = endSection(postings);
            IndexFormat.writeVarint(block, written.offset());
            block.writeInt(written.checksum());
        }
    }

    /** Completes the file, and leaves the stream open. */
    void finish(IndexSubject subject, BitSet characters, boolean dependsOnZone) throws IOException {
        endTerm();
        if (block.size() > 0) {
            footer.endBlock(endSection(block));
        }
        footer.writeTo(block, subject, characters, dependsOnZone);
        Section written = endSection(block);
        unwritten.writeInt(written.checksum());
        unwritten.writeInt(written.length());
        unwritten.writeInt(IndexFormat.MAGIC);
        flush();
    }

    private Section endSection(HeapBytes rest) throws IOException {
        write(rest);
        Section section = new Section(sectionStart, Math.toIntExact(size - sectionStart), (int) checksum.getValue());
        sectionStart = size;
        checksum.reset();
        return section;
    }

    private void write(HeapBytes bytes) throws IOException {
        checksum.update(bytes.array(), 0, bytes.size());
        unwritten.write(bytes.array(), 0, bytes.size());
        size += bytes.size();
        bytes.truncate(0);
        if (unwritten.size() >= WRITTEN_TOGETHER) {
            flush();
        }
    }

    private void flush() throws IOException {
        out.write(unwritten.array(), 0, unwritten.size());
        unwritten.truncate(0);
    }
}
