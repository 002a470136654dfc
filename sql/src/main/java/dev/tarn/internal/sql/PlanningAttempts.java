package dev.tarn.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.catalog.PinnedTables;
import dev.tarn.internal.sql.parse.Parser;
import dev.tarn.internal.sql.resolve.PivotValues;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.Relations;
import dev.tarn.internal.sql.resolve.Slots;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.syntax.Command;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Plans a statement that the cache lacks. That takes one attempt, and one more for each key of PIVOT whose values a query has to
 * find. All attempts and all those queries see the same pinned tables.
 */
final class PlanningAttempts {
    private final Slots slots;
    private final PinnedTables pinned;
    private final PlanningContext session;
    private final @Nullable PivotValues pivotValues;
    private @Nullable Command command;
    private PivotValues.@Nullable Missing missing;

    /** @param findsValues whether PIVOT may do without lists of values */
    PlanningAttempts(Slots slots, PinnedTables pinned, PlanningContext session, boolean findsValues) {
        this.slots = slots;
        this.pinned = pinned;
        this.session = session;
        this.pivotValues = findsValues ? new PivotValues() : null;
    }

    /** Returns nothing if the values of {@link #neededQuery} must come first. */
    Optional<Statement> attempt(boolean forCache) {
        if (command == null) {
            command = Parser.parse(slots.tokens());
        }
        try {
            return Optional.of(new StatementPlanner(slots, relations(), session.database())
                    .plan(command, forCache && !hasReadRows(), pivotValues));
        } catch (PivotValues.Missing e) {
            missing = e;
            return Optional.empty();
        }
    }

    PivotQuery neededQuery() {
        Relations relations = relations();
        QueryResolver resolver = new QueryResolver(slots, relations, false);
        resolver.allowPivots(requireNonNull(pivotValues));
        return PivotQuery.plan(
                requireNonNull(missing), resolver, new StatementPlanner(slots, relations, session.database()));
    }

    void run(PivotQuery query, QueryExecutor executor) {
        requireNonNull(pivotValues).put(query.axis(), query.run(executor));
    }

    /** Returns whether the plan depends on the rows of its tables, and so may serve no other statement. */
    boolean hasReadRows() {
        return pivotValues != null && !pivotValues.isEmpty();
    }

    private Relations relations() {
        return new Relations(pinned, session.database(), ViewPlanner::expand).seeing(session.temporaries());
    }
}
