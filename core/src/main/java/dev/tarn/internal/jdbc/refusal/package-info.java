/** The methods of JDBC that Tarn does not support, kept apart so that the driver's classes hold only those it does. */
@NullMarked
package dev.tarn.internal.jdbc.refusal;

import org.jspecify.annotations.NullMarked;
