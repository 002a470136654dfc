package dev.tarn.jmh.lake;

/** How many events the lake holds, and among how many users they are spread. */
public record LakeSize(long events, int users) {
    /** The size for which results are quoted. */
    public static final long FULL_EVENTS = 10_000_000;

    /** Below this, some partitions would be empty. */
    public static final long FEWEST_EVENTS = 1_000;

    private static final int FULL_USERS = 60_000;

    /** Returns a lake in which a user has as many events as in the full one. */
    public static LakeSize of(long events) {
        return new LakeSize(events, (int) Math.max(1, events * FULL_USERS / FULL_EVENTS));
    }
}
