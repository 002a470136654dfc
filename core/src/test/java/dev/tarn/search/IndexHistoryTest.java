package dev.tarn.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.ingest.WatchedDisk;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.search.IndexHistory.Layout;
import dev.tarn.search.IndexHistory.Step;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An index changes no answer, whatever happens to its table. {@code -Dtarn.seed=N} tries other histories. */
@Timeout(300)
class IndexHistoryTest {
    private static final long SEED = Long.getLong("tarn.seed", 1);

    @TempDir
    Path root;

    @ParameterizedTest
    @EnumSource(names = {"LOG_WITH_VECTORS", "KEYED"})
    void answersAreThoseOfAScanAndOfTheModel(Layout layout) throws Exception {
        try (IndexHistory history = new IndexHistory(root, layout, 31 * SEED + layout.ordinal())) {
            for (int round = Integer.getInteger("tarn.rounds", 1); round > 0; round--) {
                history.takeEachStep();
            }
            history.checkEnd();
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"LOG", "BUCKETED_LOG", "KEYED_WITH_VECTORS"})
    void soTheyAreInOtherLayouts(Layout layout) throws Exception {
        answersAreThoseOfAScanAndOfTheModel(layout);
    }

    @Tag("slow")
    @Test
    void aKilledBuildKeepsWhatItHasDoneAndAKilledWriteItsCommit() throws Exception {
        try (IndexHistory history = new IndexHistory(root.resolve("lake"), Layout.LOG_WITH_VECTORS, SEED)) {
            IndexedTable table = history.table;
            history.take(Step.INSERT);
            history.take(Step.DELETE);
            history.indexed.execute("DROP INDEX words ON t");

            kill("CREATE INDEX words ON t (m) USING INVERTED", table, 2);
            history.check();
            List<Path> kept = finished(table);
            List<FileTime> times = timesOf(kept);
            history.take(Step.BUILD);
            assertThat(timesOf(kept)).isEqualTo(times);
            assertThat(unindexed(history)).containsExactly("0");

            kill(history.nextInsert(20), table, 1);
            assertThat(unindexed(history)).containsExactly("1");
            history.check();

            assertThat(table.indexFiles()).filteredOn(IndexHistoryTest::isDraft).hasSize(2);
            history.indexed.execute("CALL sys.purge('t')");
            assertThat(table.indexFiles()).noneMatch(IndexHistoryTest::isDraft);
            history.checkEnd();
        }
    }

    private static boolean isDraft(Path file) {
        return FileStore.isScratch(file.getFileName().toString());
    }

    private static List<Path> finished(IndexedTable table) {
        return table.indexFiles().stream().filter(file -> !isDraft(file)).toList();
    }

    private static List<FileTime> timesOf(List<Path> files) throws Exception {
        List<FileTime> times = new ArrayList<>();
        for (Path file : files) {
            times.add(Files.getLastModifiedTime(file));
        }
        return times;
    }

    private static List<String> unindexed(IndexHistory history) {
        return Probes.lines(history.indexed, "SELECT unindexed_files FROM t$health");
    }

    /** Runs a statement in another process, and kills that when it has published some index files and begun one more. */
    private void kill(String statement, IndexedTable table, int published) throws Exception {
        int before = finished(table).size();
        Path script = Files.writeString(root.resolve("statement.sql"), statement);
        try (ChildJvm child = new ChildJvm(Victim.class, List.of(), table.warehouse(), script, published)) {
            for (String line = child.nextLine(); !Victim.STUCK.equals(line); line = child.nextLine()) {
                assertThat(line).as("the process has ended").isNotNull();
            }
            Probes.await(
                    "the earlier files to be published", () -> finished(table).size() == before + published);
            child.kill();
        }
    }

    /** Runs a statement, and stands still in the middle of an index file. */
    static final class Victim {
        static final String STUCK = "stuck";

        private Victim() {}

        public static void main(String[] arguments) throws Exception {
            AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[2]));
            try (Tarn tarn = Probes.open(Path.of(arguments[0]), Map.of("threads", "1"), WatchedDisk.of(change -> {
                if (IndexedTable.isIndexDraft(change) && change.done() && left.getAndDecrement() == 0) {
                    System.out.println(STUCK);
                    while (true) {
                        LockSupport.park();
                    }
                }
            }))) {
                tarn.execute(Files.readString(Path.of(arguments[1])));
            }
        }
    }
}
