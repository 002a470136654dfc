package dev.tarn.jmh.states;

import dev.tarn.jmh.fork.Script;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.paimon.utils.FileIOUtils;

/** Times one query in a new JVM of Tarn's, for the suites that compare two warehouses. */
public final class FirstQuery {
    private FirstQuery() {}

    /** Returns the time from the start of the process to the query's last row. */
    public static Duration time(Path warehouse, String sql, List<String> flags) throws Exception {
        String url = "jdbc:tarn:" + warehouse.toAbsolutePath();
        Path scratch = Files.createTempDirectory("tarn-bench");
        try {
            Forks.Finished finished = new Forks(scratch)
                    .launch(
                            new Contender(
                                    "Tarn", ClassPaths.tarn(), flags, warehouse, url, Map.of(), List.of(), 0, 0, null),
                            new Script(
                                    url, Map.of(), List.of(), List.of(List.of(new Script.Step(1, sql, List.of()))), 0));
            return Duration.between(finished.start(), finished.outcome().firstRows());
        } finally {
            FileIOUtils.deleteDirectory(scratch.toFile());
        }
    }
}
