/** What a table in a lake can do besides being scanned: it is writable, versioned and maintainable. */
@NullMarked
package dev.tarn.internal.vector.table.lake;

import org.jspecify.annotations.NullMarked;
