/** Pages of an ordered query, found by where the last one ended. */
@NullMarked
package dev.tarn.internal.paging;

import org.jspecify.annotations.NullMarked;
