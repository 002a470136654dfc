package dev.tarn.internal.storage.format.inverted;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.table.prune.TermQuery;
import dev.tarn.internal.vector.table.prune.TermQuery.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Chooses the postings that are worth reading, once a query's terms have been looked up. Beside an order number, those of {@code order} are not. */
final class SearchPlanner {
    /** Testing one row on its text costs about as much as reading so many bytes of postings. */
    private static final long BYTES_PER_ROW_TESTED = 16 << 10;

    /** More terms than so many hardly ever rule out more rows. */
    private static final int MOST_CONJUNCTS = 32;

    private static final long LEAST_ROOM = 4 << 20;

    private final Map<Term, TermEntry> entries;
    private final long rows;

    /** Bounds the postings that are read, and so the heap that a search takes. It is enough for eight terms that every row has. */
    private final long mostBytes;

    /**
     * The part of a query that the index is to answer.
     *
     * @param query has no unknown part, and holds for every row that the whole does
     * @param estimate roughly for how many rows it holds; 0 only for none
     * @param bytes how much it takes to read
     * @param exact whether it holds for no other rows than the whole
     */
    record Plan(TermQuery query, long estimate, long bytes, boolean exact) {}

    SearchPlanner(Map<Term, TermEntry> entries, long rows) {
        this.entries = entries;
        this.rows = rows;
        this.mostBytes = Math.max(LEAST_ROOM, rows);
    }

    /** Returns the terms that a plan of a query may need, with repeats. */
    static Stream<Term> termsOf(TermQuery query) {
        if (query instanceof Term term) {
            return Stream.of(term);
        } else if (query instanceof TermQuery.Lacks lacks) {
            return Stream.of(lacks.term(), new Term(lacks.term().column(), IndexFormat.NULL_TERM, false));
        } else if (query instanceof TermQuery.AllOf all) {
            return conjuncts(all).stream().flatMap(SearchPlanner::termsOf);
        }
        return query instanceof TermQuery.AnyOf any
                ? any.parts().stream().flatMap(SearchPlanner::termsOf)
                : Stream.empty();
    }

    static List<TermQuery> conjuncts(TermQuery.AllOf all) {
        return all.parts().subList(0, Math.min(all.parts().size(), MOST_CONJUNCTS));
    }

    /** Gives nothing if the index can rule out no row. */
    Optional<Plan> plan(TermQuery query) {
        if (query instanceof Term term) {
            return Optional.ofNullable(entries.get(term))
                    .map(entry -> new Plan(term, entry.estimate(), entry.unreadBytes(), entry.exact()));
        } else if (query instanceof TermQuery.Lacks) {
            return termsOf(query)
                            .allMatch(term -> entries.containsKey(term)
                                    && entries.get(term).exact())
                    ? Optional.of(new Plan(query, rows, bytesOf(query), true))
                    : Optional.empty();
        } else if (query instanceof TermQuery.AllOf all) {
            List<Plan> kept = worthReading(plans(conjuncts(all)));
            return kept.isEmpty()
                    ? Optional.empty()
                    : Optional.of(combine(
                            TermQuery.AllOf::new,
                            kept,
                            kept.get(0).estimate(),
                            kept.size() == all.parts().size()));
        } else if (query instanceof TermQuery.AnyOf any) {
            List<Plan> parts = plans(any.parts());
            return parts.size() < any.parts().size()
                    ? Optional.empty()
                    : Optional.of(combine(
                            TermQuery.AnyOf::new,
                            parts,
                            parts.stream().mapToLong(Plan::estimate).sum(),
                            true));
        }
        return Optional.empty();
    }

    /** Returns those parts of a conjunction that rule out more than they cost, the rarest first. */
    List<Plan> worthReading(Collection<Plan> parts) {
        List<Plan> kept = new ArrayList<>();
        long room = mostBytes;
        for (Plan part :
                parts.stream().sorted(Comparator.comparingLong(Plan::estimate)).toList()) {
            if (part.bytes() <= room
                    && (kept.isEmpty() || part.bytes() <= kept.get(0).estimate() * BYTES_PER_ROW_TESTED)) {
                kept.add(part);
                room -= part.bytes();
            }
        }
        return kept;
    }

    private List<Plan> plans(List<TermQuery> queries) {
        return queries.stream().map(this::plan).flatMap(Optional::stream).toList();
    }

    private Plan combine(
            Function<List<TermQuery>, TermQuery> connective, List<Plan> parts, long estimate, boolean complete) {
        TermQuery query = connective.apply(parts.stream().map(Plan::query).toList());
        return new Plan(
                query, estimate, bytesOf(query), complete && parts.stream().allMatch(Plan::exact));
    }

    private long bytesOf(TermQuery query) {
        return termsOf(query)
                .distinct()
                .mapToLong(term -> requireNonNull(entries.get(term)).unreadBytes())
                .sum();
    }
}
