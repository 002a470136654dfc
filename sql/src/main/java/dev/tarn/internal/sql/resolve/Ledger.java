package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.failure.Limits;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;

/** What the resolvers of one statement keep count of together. */
final class Ledger {
    /** What an alias stands for is counted each time that it is used. */
    private static final int NODES_PER_TOKEN = 20;

    private static final int SPARE_NODES = 100_000;

    private final Map<Object, Integer> identities = new HashMap<>();
    private long nodesLeft;
    private int depth;
    private int volatileCalls;

    Ledger(int tokens) {
        this.nodesLeft = SPARE_NODES + (long) NODES_PER_TOKEN * tokens;
    }

    /** Resolves a node, within the limits on the size and depth of expressions. */
    Resolved descend(SqlNode node, Supplier<Resolved> step) {
        if (--nodesLeft < 0) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    node.getParserPosition(),
                    "Aliases that use aliases repeat a value too often. Compute it in a subquery.");
        }
        if (depth++ > Limits.NESTING_LEVELS) {
            throw SqlError.tooDeep(SqlError.offset(node.getParserPosition()));
        }
        Resolved resolved = step.get();
        depth--;
        return resolved;
    }

    void allow(long nodes) {
        nodesLeft += nodes;
    }

    /** Numbers values so that equal ones get one name, by which Calcite matches GROUP BY with the select list. */
    int identity(Object value) {
        return identities.computeIfAbsent(value, key -> identities.size());
    }

    void countVolatileCall() {
        volatileCalls++;
    }

    /** Returns how many calls so far give a new value each time. */
    int volatileCalls() {
        return volatileCalls;
    }
}
