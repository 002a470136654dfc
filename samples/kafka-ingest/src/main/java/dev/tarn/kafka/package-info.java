/** A recipe for reading Kafka into a table exactly once. */
@NullMarked
package dev.tarn.kafka;

import org.jspecify.annotations.NullMarked;
