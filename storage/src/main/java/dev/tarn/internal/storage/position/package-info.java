/** Where named writers have got to in their sources. */
@NullMarked
package dev.tarn.internal.storage.position;

import org.jspecify.annotations.NullMarked;
