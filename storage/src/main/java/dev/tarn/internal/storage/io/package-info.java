/** Where files lie, with the guarantees that safe commits need. Start at {@link dev.tarn.internal.storage.io.FileStore}. */
@NullMarked
package dev.tarn.internal.storage.io;

import org.jspecify.annotations.NullMarked;
