/**
 * Merges the sorted runs of primary-key tables.
 *
 * <p>A read of a {@code deduplicate} table moves no row. Its merge keeps one stored row of each key, or none. So we merge the key columns alone, and note which rows lose.
 * That gives each file a deletion vector, after which it is read like any other: with its dictionaries, its statistics
 * and every filter. With (1, 'old') in one file and (1, 'new') in a later one, the first row is marked before {@code v =
 * 'old'} is ever tested.
 *
 * <p>The other engines make rows that no file holds. Their records are brought into order, and those of each key that has
 * several go to Paimon's merge function.
 */
@NullMarked
package dev.tarn.internal.storage.paimon.merge;

import org.jspecify.annotations.NullMarked;
