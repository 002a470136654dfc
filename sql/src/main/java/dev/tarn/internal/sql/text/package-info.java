/** What can be learned from SQL text without parsing it. */
@NullMarked
package dev.tarn.internal.sql.text;

import org.jspecify.annotations.NullMarked;
