/** File systems as Paimon sees them, with the guarantees that safe commits need. */
@NullMarked
package dev.tarn.internal.storage.fs;

import org.jspecify.annotations.NullMarked;
