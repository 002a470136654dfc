package dev.tarn.jmh.states;

import dev.tarn.jmh.engine.DuckDbTables;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.LakeFiles;
import dev.tarn.jmh.fork.Script;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An engine as it is started and warmed up.
 *
 * @param data the file or directory that it reads
 * @param warmUps how often it runs a query before it is timed
 * @param lookupWarmUps the same for a query that names a user
 * @param guide if it runs only the first lookup, and is handed its files, the lake to find them in
 */
record Contender(
        String name,
        String classPath,
        List<String> flags,
        Path data,
        String url,
        Map<String, String> properties,
        List<String> setup,
        int warmUps,
        int lookupWarmUps,
        @Nullable LakeFiles guide) {
    boolean runs(int query) {
        return guide == null || query == 1;
    }

    Script.Step step(int query, String sql, int user) {
        return guide == null
                ? new Script.Step(query, JdbcEngine.withMarks(sql), JdbcEngine.parameters(sql, user))
                : new Script.Step(query, DuckDbTables.guidedFirstPage(guide, user), List.of());
    }
}
