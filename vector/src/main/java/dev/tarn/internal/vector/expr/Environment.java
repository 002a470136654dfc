package dev.tarn.internal.vector.expr;

import java.time.Instant;
import java.time.ZoneId;

/**
 * What an expression may know of the world. It is fixed for one run of a statement.
 *
 * @param zone the session's {@code time_zone}
 * @param now when the statement began
 */
public record Environment(ZoneId zone, Instant now) {}
