package dev.tarn.internal.vector.runtime.distributed;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.lake.Divisible;
import dev.tarn.internal.vector.table.lake.Versioned;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a distributed query: a plan that each of some tasks runs. It names its tables, but not where they are or how to get in.
 *
 * @param inputs what the plan's scans read, by their table numbers
 * @param parameters physical values
 * @param routing where its rows go; null for the last stage, whose rows are the result
 * @param repeatable whether some tasks may take the pieces of one run of a task, and others those of another run
 */
public record Fragment(
        int number,
        int tasks,
        Plan plan,
        List<Input> inputs,
        List<@Nullable Object> parameters,
        String zone,
        long nowMicros,
        @Nullable Routing routing,
        boolean repeatable) {

    /** Returns the numbers of the fragments whose rows it takes. */
    public List<Integer> sources() {
        return sourcesAmong(inputs);
    }

    static List<Integer> sourcesAmong(List<Input> inputs) {
        return inputs.stream()
                .flatMap(input -> input instanceof Received received ? Stream.of(received.fragment()) : Stream.empty())
                .toList();
    }

    public String describe() {
        String read = inputs.stream().map(this::describe).collect(Collectors.joining(", "));
        return "Stage %d, %d %s: reads %s; %s"
                .formatted(
                        number,
                        tasks,
                        tasks == 1 ? "task" : "tasks",
                        read.isEmpty() ? "no table" : read,
                        routing == null ? "gives the result" : routing.describe());
    }

    private String describe(Input input) {
        if (input instanceof Stored stored) {
            return stored.table() + (tasks == 1 ? "" : stored.buckets() > 0 ? " by buckets" : " by files");
        }
        return input instanceof Received received ? "stage " + received.fragment() : "enclosed rows";
    }

    /** Where a scan's rows come from. */
    public sealed interface Input {}

    /**
     * A lake table at one snapshot, which the tasks share out if there are several.
     *
     * @param buckets as in {@link Divisible.Share}
     */
    public record Stored(String table, Versioned.Mark mark, int buckets) implements Input {}

    /** The rows that an earlier fragment has sent to the task. */
    public record Received(int fragment, List<Field> fields) implements Input {}

    /** Rows that only the planning process could read, as {@code RowBytes}. */
    public record Enclosed(List<Field> fields, Bytes rows) implements Input {}

    /** Which of so many tasks get a row. */
    public record Routing(Kind kind, List<Integer> keys, int targets) {
        /** The ways to choose. */
        public enum Kind {
            /** One, by a hash of the keys. Without keys, all rows go to the same. */
            BY_KEYS,
            TO_ALL,
            /** The one with the sender's number. */
            IN_PLACE
        }

        private String describe() {
            return switch (kind) {
                case BY_KEYS -> keys.isEmpty() ? "sends to one task" : "sends by keys";
                case TO_ALL -> "sends to all tasks";
                case IN_PLACE -> "keeps its rows in place";
            };
        }

        static Routing byKeys(List<Integer> keys, int targets) {
            return new Routing(Kind.BY_KEYS, keys, targets);
        }
    }

    static TarnException refusal(String what) {
        return new TarnException(ErrorKind.UNSUPPORTED, "A distributed query cannot " + what);
    }
}
