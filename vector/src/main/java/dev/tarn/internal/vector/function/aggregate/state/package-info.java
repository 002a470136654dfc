/** What an aggregate implements, and the flat state that most build on. */
@NullMarked
package dev.tarn.internal.vector.function.aggregate.state;

import org.jspecify.annotations.NullMarked;
