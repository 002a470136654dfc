/** What names stand for: attached catalogs, the standby, and the snapshots that statements and sessions hold. */
@NullMarked
package dev.tarn.internal.catalog;

import org.jspecify.annotations.NullMarked;
