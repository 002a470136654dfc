/** Aggregates over the events of a user or a device: funnels, patterns, paths and retention. */
@NullMarked
package dev.tarn.internal.vector.function.aggregate.event;

import org.jspecify.annotations.NullMarked;
