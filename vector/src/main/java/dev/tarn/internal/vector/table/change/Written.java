package dev.tarn.internal.vector.table.change;

/**
 * The data files that a commit added.
 *
 * @param fullestBucketBytes the most that one bucket of one partition got
 */
public record Written(int files, long bytes, long fullestBucketBytes) {

    public static final Written NOTHING = new Written(0, 0, 0);

    /** Adds the new files of one more bucket. */
    public Written plusBucket(int moreFiles, long moreBytes) {
        return new Written(files + moreFiles, bytes + moreBytes, Math.max(fullestBucketBytes, moreBytes));
    }

    public long meanFileBytes() {
        return bytes / Math.max(1, files);
    }
}
