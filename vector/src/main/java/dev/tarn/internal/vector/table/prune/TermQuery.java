package dev.tarn.internal.vector.table.prune;

import dev.tarn.internal.vector.data.type.Bytes;
import java.util.List;

/**
 * What a condition demands of the words in text columns, for an inverted index to answer. It holds for exactly the rows that pass,
 * unless it has an {@link Unknown} part.
 *
 * <p>So {@code text MATCH_ALL 'disk full'} is all of two terms. The phrase is all of those two and of an unknown, their order, which
 * is left to test on the rows that the index finds.
 */
public sealed interface TermQuery {
    TermQuery UNKNOWN = new Unknown();

    /** A column has a term or, with {@code prefix}, one that begins so. */
    record Term(int column, Bytes text, boolean prefix) implements TermQuery {}

    /** A column is not NULL, and does not have a term. */
    record Lacks(Term term) implements TermQuery {}

    /** Every part holds. There is at least one. */
    record AllOf(List<TermQuery> parts) implements TermQuery {}

    /** Some part holds. */
    record AnyOf(List<TermQuery> parts) implements TermQuery {}

    /** Something that only the row itself can tell. */
    record Unknown() implements TermQuery {}
}
