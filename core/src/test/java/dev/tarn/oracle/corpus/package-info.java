/** SQLite's sqllogictest corpus, read from its Maven artifact. */
@NullMarked
package dev.tarn.oracle.corpus;

import org.jspecify.annotations.NullMarked;
