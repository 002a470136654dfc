package dev.tarn;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.runtime.distributed.Fragment;
import dev.tarn.internal.vector.runtime.distributed.FragmentFormat;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A query as stages, for a cluster's own scheduler to run. It reads the snapshots that were the latest when {@link Session#distribute} planned it.
 *
 * <p>Each task of a stage is run by {@link Session#send}, in any process that has the same warehouse open. It is given the pieces that the
 * tasks of its {@linkplain Stage#inputs input stages} have addressed to it, in any order, and gives pieces in turn. The tasks of the last stage are run by
 * {@link Session#finish}, and give the result. A task changes nothing, so it may be run again, as long as only one run's pieces are passed on.
 */
public final class DistributedQuery {
    private final List<ResultColumn> columns;
    private final List<Stage> stages;

    DistributedQuery(List<Fragment> fragments) {
        this.columns = fragments.get(fragments.size() - 1).plan().fields().stream()
                .map(ResultColumn::new)
                .toList();
        this.stages = fragments.stream().map(Stage::new).toList();
    }

    public List<ResultColumn> columns() {
        return columns;
    }

    /** Returns the stages by their numbers, each after its inputs. If the query orders its rows, the last has one task. */
    public List<Stage> stages() {
        return stages;
    }

    /** Returns a line for each stage. */
    @Override
    public String toString() {
        return stages.stream().map(Stage::toString).collect(Collectors.joining("\n"));
    }

    /** A plan that some tasks run side by side. It holds the query's constants and the names of its tables, but no location, setting or key. */
    public static final class Stage implements Serializable {
        private static final long serialVersionUID = 1;

        private final int number;
        private final int tasks;
        private final int targets;
        private final int[] inputs;
        private final boolean repeatable;
        private final String description;
        private final byte[] fragment;

        private Stage(Fragment fragment) {
            Fragment.Routing routing = fragment.routing();
            this.number = fragment.number();
            this.tasks = fragment.tasks();
            this.targets = routing == null ? 0 : routing.targets();
            this.inputs =
                    fragment.sources().stream().mapToInt(Integer::intValue).toArray();
            this.repeatable = fragment.repeatable();
            this.description = fragment.describe();
            this.fragment = FragmentFormat.write(fragment);
        }

        public int number() {
            return number;
        }

        public int tasks() {
            return tasks;
        }

        /** Returns the numbers of the stages whose pieces it takes. Several stages may take those of one. */
        public List<Integer> inputs() {
            return Arrays.stream(inputs).boxed().toList();
        }

        /** Returns how many tasks the stages have that take its pieces, or 0 for the last stage. */
        public int targets() {
            return targets;
        }

        /**
         * Returns whether a task that runs again may supply just the pieces that were lost. If not, as with {@code random()}, all tasks that
         * used its earlier pieces must run again too.
         */
        public boolean isRepeatable() {
            return repeatable;
        }

        Fragment fragment(boolean asLast) {
            if (asLast != (targets == 0)) {
                throw new TarnException(ErrorKind.MISUSE, "The last stage is run by finish, and all others by send.");
            }
            return FragmentFormat.read(fragment);
        }

        /** Says what it reads, and where its rows go. */
        @Override
        public String toString() {
            return description;
        }
    }

    /**
     * Rows on their way between stages, in a form that only this build of Tarn reads.
     *
     * @param stage the number of the stage that gave them
     * @param task the task that is to get them, in each stage that has that one as an input
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Piece(int stage, int task, byte[] rows) implements Serializable {}
}
