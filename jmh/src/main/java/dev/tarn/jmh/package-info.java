/** Times a workload on Tarn beside its peers. */
@NullMarked
package dev.tarn.jmh;

import org.jspecify.annotations.NullMarked;
