package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.internal.vector.data.batch.Column;

/**
 * Up to a batch of one leaf's entries. Each has a repetition level and a definition level, and those with the leaf's highest definition
 * level have a value too. They may begin and end within a row.
 *
 * @param values the {@code present} values alone, none of them NULL
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Triplets(byte[] repetitions, byte[] definitions, int count, Column values, int present) {
    Triplets withValues(Column others) {
        return new Triplets(repetitions, definitions, count, others, present);
    }
}
