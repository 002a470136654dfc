/** {@code COPY}: writes the rows of a query to plain files. Start at {@link dev.tarn.internal.storage.files.export.Exports}. */
@NullMarked
package dev.tarn.internal.storage.files.export;

import org.jspecify.annotations.NullMarked;
