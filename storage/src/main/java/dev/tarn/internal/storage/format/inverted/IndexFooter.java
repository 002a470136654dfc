package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.text.WordCharacters;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Says which block of an index file a term would lie in. Immutable.
 *
 * <pre>
 * footer     name's length: varint  name  rows: varint  depends on zone: 1
 *            characters: varint  (code point: varint  its reading: varint)*
 *            blocks: varint  (offset: 8  length: 4  checksum: 4  end of separator: 4)*  separator*
 * </pre>
 *
 * <p>A block's separator is the shortest start of its first term that lies above all the terms before it. The characters are those
 * beyond ASCII that the text had, each with what the tokenizer took it for. A later JDK may know one of them as a letter, and would
 * then find other words than the index did. Likewise, the text of a zoned timestamp in a VARIANT depends on the session's time zone, so the index
 * of a file that has one answers nothing.
 */
final class IndexFooter {
    private static final int ENTRY_BYTES = Long.BYTES + 3 * Integer.BYTES;

    private final ByteBuffer bytes;
    private final boolean dependsOnZone;
    private final int blocks;
    private final int entries;
    private final int separators;

    /** Fails unless the index is of that subject, and has the terms that this JDK would find. */
    IndexFooter(ByteBuffer bytes, IndexSubject subject) throws IOException {
        byte[] name = new byte[(int) IndexFormat.readVarint(bytes)];
        bytes.get(name);
        if (!subject.equals(
                new IndexSubject(new String(name, StandardCharsets.UTF_8), IndexFormat.readVarint(bytes)))) {
            throw new IOException("it is the index of another file");
        }
        this.dependsOnZone = bytes.get() != 0;
        for (long left = IndexFormat.readVarint(bytes); left > 0; left--) {
            if (reading((int) IndexFormat.readVarint(bytes)) != IndexFormat.readVarint(bytes)) {
                throw new IOException("it was built under another version of Unicode");
            }
        }
        this.bytes = bytes;
        this.blocks = (int) IndexFormat.readVarint(bytes);
        this.entries = bytes.position();
        this.separators = entries + blocks * ENTRY_BYTES;
    }

    private static int reading(int c) {
        return WordCharacters.standsAlone(c) ? 1 : WordCharacters.fold(c) - WordCharacters.SEPARATOR;
    }

    boolean dependsOnZone() {
        return dependsOnZone;
    }

    long heapBytes() {
        return bytes.capacity();
    }

    /** Returns the blocks that may have a term, or those that begin with it. It stops after one more than {@code most}. */
    List<Section> blocksOf(byte[] term, boolean prefix, int most) {
        int low = 0;
        for (int high = blocks - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (compareSeparator(middle, IndexFormat.LONGEST_TERM, term) <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        List<Section> found = new ArrayList<>();
        for (int block = low;
                block < blocks
                        && found.size() <= most
                        && (block == low || (prefix && compareSeparator(block, term.length, term) == 0));
                block++) {
            int entry = entries + block * ENTRY_BYTES;
            found.add(new Section(
                    bytes.getLong(entry),
                    bytes.getInt(entry + Long.BYTES),
                    bytes.getInt(entry + Long.BYTES + Integer.BYTES)));
        }
        return found;
    }

    /** Compares the first bytes of a separator, which is not the first block's, with a term. */
    private int compareSeparator(int block, int length, byte[] term) {
        int start = separatorEnd(block - 1);
        byte[] separator = new byte[Math.min(separatorEnd(block) - start, length)];
        bytes.get(start, separator);
        return Arrays.compareUnsigned(separator, term);
    }

    private int separatorEnd(int block) {
        return separators + bytes.getInt(entries + (block + 1) * ENTRY_BYTES - Integer.BYTES);
    }

    /** Gathers a footer while the blocks are written. */
    static final class Builder {
        private final HeapBytes entries;
        private final HeapBytes separators;

        Builder(Arena arena) {
            this.entries = new HeapBytes(arena);
            this.separators = new HeapBytes(arena);
        }

        void beginBlock(byte[] firstTerm, int separatorLength) {
            separators.write(firstTerm, 0, separatorLength);
        }

        void endBlock(Section block) {
            entries.writeInt((int) block.offset());
            entries.writeInt((int) (block.offset() >>> Integer.SIZE));
            entries.writeInt(block.length());
            entries.writeInt(block.checksum());
            entries.writeInt(separators.size());
        }

        void writeTo(HeapBytes out, IndexSubject subject, BitSet characters, boolean dependsOnZone) {
            byte[] name = subject.name().getBytes(StandardCharsets.UTF_8);
            IndexFormat.writeVarint(out, name.length);
            out.write(name, 0, name.length);
            IndexFormat.writeVarint(out, subject.rows());
            out.write(dependsOnZone ? 1 : 0);
            IndexFormat.writeVarint(out, characters.cardinality());
            characters.stream().forEach(c -> {
                IndexFormat.writeVarint(out, c);
                IndexFormat.writeVarint(out, reading(c));
            });
            IndexFormat.writeVarint(out, entries.size() / ENTRY_BYTES);
            out.write(entries.array(), 0, entries.size());
            out.write(separators.array(), 0, separators.size());
        }
    }
}
