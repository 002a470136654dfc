package dev.tarn.internal.vector.runtime.distributed;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Bucketing;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.Divisible;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Says how the tasks get each table of a query: shared out if it is large, whole in one task, or enclosed if it is not in the lake. */
final class QueryTables {
    /** A table with so many rows is shared out, as is any that has half the rows of the query's largest. */
    private static final long LARGE_ROWS = 1_000_000;

    private final List<Table> tables;
    private final Function<Plan, Bytes> reader;
    private final Map<Integer, Divisible> large = new HashMap<>();
    private final Map<Integer, Integer> buckets = new HashMap<>();
    private final IdentityHashMap<Plan, Fragment.Enclosed> enclosed = new IdentityHashMap<>();

    /** Blocks, to learn how the large tables are bucketed. */
    QueryTables(List<Table> tables, Function<Plan, Bytes> reader) {
        this.tables = tables;
        this.reader = reader;
        long largest = tables.stream()
                .filter(LakeTable.class::isInstance)
                .mapToLong(Table::estimatedRows)
                .max()
                .orElse(0);
        for (int number = 0; number < tables.size(); number++) {
            if (tables.get(number) instanceof LakeTable table
                    && table.estimatedRows() >= Math.min(LARGE_ROWS, largest / 2)
                    && table.divisible().isPresent()) {
                Divisible shares = table.divisible().orElseThrow();
                large.put(number, shares);
                int count = table.bucketing().isPresent() ? shares.commonBuckets() : 0;
                if (count > 1) {
                    buckets.put(number, count);
                }
            }
        }
    }

    /** Returns into how many parts all the large tables that have buckets can be divided by them, or 0. */
    int commonBuckets() {
        return buckets.values().stream()
                .map(BigInteger::valueOf)
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .intValue();
    }

    boolean isLarge(Plan.TableScan scan) {
        return large.containsKey(scan.table());
    }

    Optional<Bucketing> bucketing(Plan.TableScan scan) {
        return buckets.containsKey(scan.table()) ? tables.get(scan.table()).bucketing() : Optional.empty();
    }

    /** An enclosed input has the scan's own rows, and a stored one the table's. */
    Fragment.Input input(Plan.TableScan scan, int sharedBuckets) {
        if (tables.get(scan.table()) instanceof LakeTable table) {
            return new Fragment.Stored(
                    table.name(), table.versioned().mark(), buckets.containsKey(scan.table()) ? sharedBuckets : 0);
        }
        return enclosed.computeIfAbsent(scan, first -> new Fragment.Enclosed(scan.fields(), reader.apply(scan)));
    }
}
