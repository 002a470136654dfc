/** Where a Paimon table keeps its inverted indexes, and how a scan asks them. */
@NullMarked
package dev.tarn.internal.storage.paimon.inverted;

import org.jspecify.annotations.NullMarked;
