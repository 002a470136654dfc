/** What the suites share: reading a workload, timing it beside the peers, and reporting the figures. */
@NullMarked
package dev.tarn.jmh.harness;

import org.jspecify.annotations.NullMarked;
