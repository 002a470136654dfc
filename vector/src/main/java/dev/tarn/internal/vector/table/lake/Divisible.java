package dev.tarn.internal.vector.table.lake;

import dev.tarn.internal.vector.table.Table;

/** A table of which several processes can each read a share, without a word between them. */
public interface Divisible {
    /**
     * One of {@code count} shares, which together have each row once.
     *
     * @param buckets 0 to share out files. Otherwise a divisor of {@link #commonBuckets}, and rows with equal bucket keys have one share.
     */
    record Share(int number, int count, int buckets) {
        public static final Share ALL = new Share(0, 1, 0);
    }

    /** Returns the greatest number that divides the bucket count of every file, or 0 if some were not hashed as the table's are today. Blocks. */
    int commonBuckets();

    Table share(Share share);
}
