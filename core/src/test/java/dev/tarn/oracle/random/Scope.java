package dev.tarn.oracle.random;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an expression may refer to.
 *
 * @param terms the columns; above a grouping, its keys and aggregates
 * @param outer the columns of enclosing queries
 * @param unique a number that differs in every row, if one is known
 * @param rows the most rows for which the expression is evaluated
 * @param nesting how many more levels of subqueries may follow
 */
record Scope(List<Term> terms, List<Term> outer, @Nullable String unique, long rows, int nesting) {
    /** Returns the scope of an aggregate's argument, or of a join's condition. */
    Scope local() {
        return new Scope(terms, List.of(), unique, rows, 0);
    }

    Scope with(List<Term> more) {
        return new Scope(Stream.concat(terms.stream(), more.stream()).toList(), outer, unique, rows, nesting);
    }

    /** Returns what a subquery may refer to: only columns, since an aggregate would change its meaning there. */
    List<Term> visibleInside() {
        return Stream.concat(terms.stream().filter(term -> term.sql().matches("\\w+\\.\\w+")), outer.stream())
                .toList();
    }
}
