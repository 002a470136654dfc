/** From the paths that statements name to stores and files. Start at {@link dev.tarn.internal.storage.io.resolve.StatementFiles}. */
@NullMarked
package dev.tarn.internal.storage.io.resolve;

import org.jspecify.annotations.NullMarked;
