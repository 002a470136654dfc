/** Which rows of a materialized view are still what its query would give. */
@NullMarked
package dev.tarn.internal.freshness;

import org.jspecify.annotations.NullMarked;
