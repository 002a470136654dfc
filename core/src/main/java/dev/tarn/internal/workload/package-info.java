/** Who runs when: workload groups, their queues, deadlines, and the record of statements. */
@NullMarked
package dev.tarn.internal.workload;

import org.jspecify.annotations.NullMarked;
