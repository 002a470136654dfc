package dev.tarn.internal.vector.plan;

/** Which rows and columns a join returns. The probe side counts as the left one, and its columns come first. */
public enum JoinKind {
    INNER,
    /** Also the probe rows without a match. */
    LEFT,
    /** Also the build rows without a match. */
    RIGHT,
    FULL,
    /** As LEFT, but a second match is an error: a scalar subquery. */
    SINGLE,
    /** The probe rows that have a match. */
    SEMI,
    /** The probe rows that have none. */
    ANTI,
    /** The build rows that have a match. */
    RIGHT_SEMI,
    /** The build rows that have none. */
    RIGHT_ANTI,
    /**
     * Every probe row, with the three-valued OR of the join's mark over its matches. So {@code x IN (SELECT y … WHERE
     * k = outer.k)} has the key k and the mark {@code x = y}, and EXISTS has the mark TRUE.
     */
    MARK;

    public boolean returnsProbe() {
        return this != RIGHT_SEMI && this != RIGHT_ANTI;
    }

    public boolean returnsBuild() {
        return this != SEMI && this != ANTI && this != MARK;
    }

    /** Returns whether a probe row without a match shows in the output, so that it may not be filtered out early. */
    public boolean keepsUnmatchedProbe() {
        return this == LEFT || this == FULL || this == SINGLE || this == ANTI || this == MARK;
    }

    public boolean keepsUnmatchedBuild() {
        return this == RIGHT || this == FULL || this == RIGHT_ANTI;
    }
}
