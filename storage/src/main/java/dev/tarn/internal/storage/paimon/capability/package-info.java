/** A Paimon table as the rest of the engine sees it, behind the capabilities of the table contract. */
@NullMarked
package dev.tarn.internal.storage.paimon.capability;

import org.jspecify.annotations.NullMarked;
