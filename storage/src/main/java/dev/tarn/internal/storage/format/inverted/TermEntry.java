package dev.tarn.internal.storage.format.inverted;

import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * What an index's dictionary says of one term, or of all that begin with a prefix.
 *
 * @param inline the rows of the postings that lay in the dictionary itself
 * @param unread where the other postings lie
 * @param exact false if the term was cut short, so that the rows include those of others that begin alike
 */
record TermEntry(RoaringBitmap inline, List<Section> unread, boolean exact) {
    long unreadBytes() {
        return unread.stream().mapToLong(Section::length).sum();
    }

    /** Returns roughly how many rows it has, and 0 only for none. A row takes about a byte. */
    long estimate() {
        return inline.getLongCardinality() + unreadBytes();
    }
}
