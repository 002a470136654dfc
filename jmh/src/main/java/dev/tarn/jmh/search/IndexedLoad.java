package dev.tarn.jmh.search;

import dev.tarn.Tarn;
import dev.tarn.jmh.harness.Comparison;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.paimon.utils.FileIOUtils;

/** Times an INSERT of a file into an empty table with an index and into one without, each in a new engine. */
public final class IndexedLoad {
    private static final int WARM_UPS = 2;

    private IndexedLoad() {}

    /** The two go first by turns. */
    public static void compare(Path file, int runs, Comparison comparison) throws IOException {
        double[][] millis = new double[2][WARM_UPS + runs];
        for (int run = 0; run < WARM_UPS + runs; run++) {
            for (int indexed : List.of(run % 2, 1 - run % 2)) {
                millis[indexed][run] = time(file, indexed == 1, comparison);
            }
            comparison.say(
                    "Loading: %,.0f ms with the index, %,.0f ms without".formatted(millis[1][run], millis[0][run]));
        }
        double with = median(millis[1]);
        double without = median(millis[0]);
        comparison.add("Loading", with, "Tarn without the index", without);
        comparison.note(String.format(Locale.ROOT, "With the index it takes %.2f times as long.", with / without));
    }

    private static double time(Path file, boolean indexed, Comparison comparison) throws IOException {
        Path warehouse = Files.createTempDirectory("tarn-search");
        try (Tarn tarn = comparison.builder(warehouse).open()) {
            SearchTables.createEmpty(tarn, file);
            if (indexed) {
                tarn.execute(SearchTables.CREATE_INDEX);
            }
            long start = System.nanoTime();
            SearchTables.insert(tarn, file);
            double millis = (System.nanoTime() - start) / 1e6;
            if (indexed) {
                // An index that was left for later would not have been timed.
                SearchTables.indexSizes(warehouse);
            }
            return millis;
        } finally {
            FileIOUtils.deleteDirectory(warehouse.toFile());
        }
    }

    private static double median(double[] runs) {
        double[] timed = Arrays.stream(runs).skip(WARM_UPS).sorted().toArray();
        return timed[timed.length / 2];
    }
}
