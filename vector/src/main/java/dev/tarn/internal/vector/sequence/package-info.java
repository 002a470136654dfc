/** What funnels, patterns and paths make of one group's events in order of time. */
@NullMarked
package dev.tarn.internal.vector.sequence;

import org.jspecify.annotations.NullMarked;
