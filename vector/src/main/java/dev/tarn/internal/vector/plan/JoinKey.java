package dev.tarn.internal.vector.plan;

/**
 * A probe column and a build column of the same type that must be equal.
 *
 * @param nullsMatch true for IS NOT DISTINCT FROM
 */
public record JoinKey(int probe, int build, boolean nullsMatch) {}
