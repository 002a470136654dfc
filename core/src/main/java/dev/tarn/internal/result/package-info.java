/** A statement in progress, and the forms in which its rows and its profile reach the caller. */
@NullMarked
package dev.tarn.internal.result;

import org.jspecify.annotations.NullMarked;
