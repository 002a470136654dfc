/** A small web application that embeds Tarn: a search for words, one user's timeline, and charts of everyone's. */
@NullMarked
package dev.tarn.explorer;

import org.jspecify.annotations.NullMarked;
