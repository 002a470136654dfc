/** Cuts a plan into fragments that tasks on other machines run, and runs one such task. It moves no bytes itself. */
@NullMarked
package dev.tarn.internal.vector.runtime.distributed;

import org.jspecify.annotations.NullMarked;
