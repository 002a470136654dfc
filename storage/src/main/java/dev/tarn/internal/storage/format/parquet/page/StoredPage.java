package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.PageHeader;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** A page's header, and where the page lies in its file. */
record StoredPage(PageHeader header, long offset) {
    private static final int USUAL_HEADER_BYTES = 256;
    private static final int MAX_HEADER_BYTES = 16 << 20;

    /**
     * Parses the header at an offset. Returns null if it has yet to arrive.
     *
     * @param bound where the page should have ended. A byte past it might cost a request of its own.
     */
    static @Nullable StoredPage read(Window window, long offset, long bound, long readAheadTo, long fileSize) {
        // Nothing says how long a header is, and one with statistics may be long.
        long most = Math.min(MAX_HEADER_BYTES, fileSize - offset);
        for (long length = bound > offset ? Math.min(USUAL_HEADER_BYTES, bound - offset) : USUAL_HEADER_BYTES;
                ;
                length *= 16) {
            PinnedBytes bytes = window.get(offset, Math.min(length, most), readAheadTo);
            if (bytes == null) {
                return null;
            }
            try {
                return new StoredPage(new PageHeader(bytes.toArray()), offset);
            } catch (Damage perhapsCutShort) {
                if (length >= most) {
                    throw perhapsCutShort;
                }
            }
        }
    }

    long bodyOffset() {
        return offset + header.length();
    }

    long end() {
        return bodyOffset() + header.storedBytes();
    }

    boolean isData() {
        return header.is(PageType.DATA_PAGE) || header.is(PageType.DATA_PAGE_V2);
    }

    int entries() {
        return header.entries();
    }

    /** Returns the bytes after the header, verified if they have a checksum, or null if they have yet to arrive. */
    @Nullable
    PinnedBytes body(Window window, long readAheadTo, PageBuffers scratch) {
        PinnedBytes body = window.get(bodyOffset(), end() - bodyOffset(), readAheadTo);
        if (body != null && header.checksum().isPresent()) {
            CRC32 checksum = new CRC32();
            byte[] piece = scratch.transientArray();
            for (long at = 0; at < body.length(); at += piece.length) {
                int length = (int) Math.min(piece.length, body.length() - at);
                body.copyTo(at, piece, 0, length);
                checksum.update(piece, 0, length);
            }
            Damage.check((int) checksum.getValue() == header.checksum().getAsInt(), "a page fails its checksum");
        }
        return body;
    }
}
