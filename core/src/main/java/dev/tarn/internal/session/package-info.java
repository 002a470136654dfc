/** A user of the engine, and the life of each of its statements from its start to its release. */
@NullMarked
package dev.tarn.internal.session;

import org.jspecify.annotations.NullMarked;
