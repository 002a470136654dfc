package dev.tarn.internal.storage.format.inverted;

/**
 * What an index file is of. Its footer says so too, and one that was put in another's place is not believed.
 *
 * @param name tells the data file and the column from all others
 */
public record IndexSubject(String name, long rows) {
    /** Rows are numbered by ints. */
    public boolean fitsAnIndex() {
        return rows < Integer.MAX_VALUE;
    }
}
