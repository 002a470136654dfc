/** Creates tables and adds rows to them, through one commit path. */
@NullMarked
package dev.tarn.internal.storage.write;

import org.jspecify.annotations.NullMarked;
