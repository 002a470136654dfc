/** The settings of an engine, which have one name in the builder, the URL and the shell. */
@NullMarked
package dev.tarn.internal.settings;

import org.jspecify.annotations.NullMarked;
