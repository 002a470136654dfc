/** Plans a query for many machines, and runs its tasks as statements. */
@NullMarked
package dev.tarn.internal.distributed;

import org.jspecify.annotations.NullMarked;
