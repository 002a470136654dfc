/**
 * Parquet's shredded form of a VARIANT: which paths a file keeps in typed columns, and how values are put together again.
 *
 * <p>A value is a group of a {@code value}, which holds anything in the Variant encoding, and a {@code typed_value}, which
 * holds what has the expected type. That is a scalar, a list of such groups, or a row with one for each common key. Beside an
 * object's row, {@code value} has the fields that are left. All share the {@code metadata} of the outermost group.
 *
 * <pre>
 *                      value       typed_value.n.value   typed_value.n.typed_value
 * {"n": 1}                                               1
 * {"n": "x", "m": 2}   {"m": 2}    "x"
 * [3]                  [3]
 * </pre>
 */
@NullMarked
package dev.tarn.internal.storage.format.parquet.variant;

import org.jspecify.annotations.NullMarked;
