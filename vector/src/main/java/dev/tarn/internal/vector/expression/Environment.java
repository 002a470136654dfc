package dev.tarn.internal.vector.expression;

import dev.tarn.internal.vector.expression.simd.Loops;
import java.time.Instant;
import java.time.ZoneId;

/**
 * What an expression may know of the world. It is fixed for one run of a statement.
 *
 * @param zone the session's {@code time_zone}
 * @param now when the statement began
 * @param loops plain, or SIMD
 * @param sharesJson whether the parsing of JSON is shared among the kernels of a task, and among rows of one shape
 * @param regexDfa whether regular expressions run as a DFA on bytes
 * @param matchAnchors whether the MATCH operators first search for a part of each word
 * @param batchSearch whether one search for a text may run through many rows
 */
public record Environment(
        ZoneId zone,
        Instant now,
        Loops loops,
        boolean sharesJson,
        boolean regexDfa,
        boolean matchAnchors,
        boolean batchSearch) {
    public Environment(ZoneId zone, Instant now, Loops loops) {
        this(zone, now, loops, false, true, true, true);
    }

    public Environment(ZoneId zone, Instant now) {
        this(zone, now, Loops.get(true));
    }

    /** Returns the same, but for the time and its zone. */
    public Environment at(Instant otherNow, ZoneId otherZone) {
        return new Environment(otherZone, otherNow, loops, sharesJson, regexDfa, matchAnchors, batchSearch);
    }
}
