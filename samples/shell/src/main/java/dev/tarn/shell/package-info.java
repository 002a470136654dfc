/** The command line: the SQL shell and the demo, on the public API alone. */
@NullMarked
package dev.tarn.shell;

import org.jspecify.annotations.NullMarked;
