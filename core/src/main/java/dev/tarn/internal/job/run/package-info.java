/** Plans and runs a job's statement for one tick. */
@NullMarked
package dev.tarn.internal.job.run;

import org.jspecify.annotations.NullMarked;
