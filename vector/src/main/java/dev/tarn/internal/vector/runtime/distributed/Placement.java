package dev.tarn.internal.vector.runtime.distributed;

import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.table.Bucketing;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of a plan lie: in one task, or spread over many.
 *
 * @param key if not empty, rows that are equal in one column of each of these sets lie in the same task
 * @param bucketFunction the function by which they do, if that is a table's; another input with the same lies alike
 * @param reduced whether they have been grouped or limited, and so may be few enough for one task
 */
record Placement(
        boolean spread, List<Set<Integer>> key, @Nullable Object bucketFunction, boolean reduced) {
    static final Placement SINGLE = new Placement(false, List.of(), null, true);

    static Placement anywhere(boolean reduced) {
        return new Placement(true, List.of(), null, reduced);
    }

    static Placement hashed(List<Integer> keys, boolean reduced) {
        return new Placement(true, keys.stream().map(Set::of).toList(), null, reduced);
    }

    static Placement bucketed(Bucketing bucketing, List<Integer> columns) {
        return new Placement(true, bucketing.columns().stream().map(Set::of).toList(), bucketing.function(), false)
                .through(columns);
    }

    Placement asReduced() {
        return new Placement(spread, key, bucketFunction, true);
    }

    /** Returns the placement of rows whose columns are copies of some of these, or where the origin is negative of none. */
    Placement through(List<Integer> origins) {
        return withKey(key.stream()
                .map(equal -> IntStream.range(0, origins.size())
                        .filter(column -> equal.contains(origins.get(column)))
                        .boxed()
                        .collect(Collectors.toSet()))
                .toList());
    }

    Placement withKey(List<Set<Integer>> other) {
        return other.isEmpty() || other.stream().anyMatch(Set::isEmpty)
                ? new Placement(spread, List.of(), null, reduced)
                : new Placement(spread, other, bucketFunction, reduced);
    }

    /** Returns whether rows that are equal in some columns lie in one task. */
    boolean keepsTogether(List<Integer> columns) {
        return !spread || (!key.isEmpty() && key.stream().noneMatch(equal -> Collections.disjoint(equal, columns)));
    }

    boolean isBucketedLike(Placement other) {
        return bucketFunction != null && bucketFunction.equals(other.bucketFunction);
    }

    /** Returns whether each of these rows lies with all the rows of a build side that have its keys. */
    boolean meets(Placement build, List<JoinKey> keys) {
        return isBucketedLike(build)
                && IntStream.range(0, key.size())
                        .allMatch(place -> keys.stream()
                                .anyMatch(pair -> key.get(place).contains(pair.probe())
                                        && build.key.get(place).contains(pair.build())));
    }

    /** Returns the placement of these rows together with others that have the same columns. */
    Placement union(Placement other) {
        List<Set<Integer>> common = IntStream.range(0, isBucketedLike(other) ? key.size() : 0)
                .mapToObj(place -> key.get(place).stream()
                        .filter(other.key.get(place)::contains)
                        .collect(Collectors.toSet()))
                .toList();
        return new Placement(spread, key, bucketFunction, reduced && other.reduced).withKey(common);
    }
}
