/**
 * Regular expressions on UTF-8 bytes. RE2/J parses and compiles them. A {@code Prefilter} rules out the rows that lack a
 * required literal, a {@code LazyDfa} runs the program on the others, and RE2/J matches whatever is too much for that.
 */
@NullMarked
package dev.tarn.internal.vector.function.regex;

import org.jspecify.annotations.NullMarked;
