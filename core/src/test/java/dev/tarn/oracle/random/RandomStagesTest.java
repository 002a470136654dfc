package dev.tarn.oracle.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.DistributedQuery;
import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.distributed.Stages;
import dev.tarn.error.TarnException;
import dev.tarn.oracle.Engines;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random queries give the same rows in stages as in one engine, or are refused by name. {@code tarn.seed} and {@code tarn.queries} choose others. */
@Tag("slow")
class RandomStagesTest {
    @TempDir
    Path directory;

    @Test
    void sameRows() throws Exception {
        long seed = Long.getLong("tarn.seed", 3);
        int count = Integer.getInteger("tarn.queries", 120);
        List<RandomTable> tables;
        try (Engines engines = new Engines(directory)) {
            tables = RandomTable.createAll(engines, seed);
        }
        int withRows = 0;
        try (Tarn tarn = Tarn.open(directory.resolve("warehouse"));
                Session session = tarn.newSession()) {
            for (int i = 0; i < tables.size(); i++) {
                tarn.execute("CREATE OR REPLACE TABLE %s WITH ('bucket' = '6', 'bucket-key' = '%s') AS FROM %1$s"
                        .formatted(tables.get(i).name(), i % 3 == 0 ? "id" : "i"));
            }
            Random seeds = new Random(seed);
            for (int i = 0; i < count; i++) {
                withRows += isAnsweredAlike(
                                Queries.ask(new Dice(seeds.nextLong(), Set.of()), tables), 2 + i % 3 * 3, tarn, session)
                        ? 1
                        : 0;
            }
        }
        System.out.printf("Of %d random queries in stages, %d gave rows%n", count, withRows);
        assertThat(withRows).isGreaterThan(count / 4);
    }

    private static boolean isAnsweredAlike(Queries.Question question, int tasks, Tarn tarn, Session session) {
        List<String> expected;
        DistributedQuery query;
        try {
            expected = Stages.lines(tarn.query(question.sql()));
        } catch (TarnException e) {
            return false;
        }
        try {
            query = session.distribute(question.sql(), tasks);
        } catch (TarnException e) {
            assertThat(e).as(question.sql()).hasMessageStartingWith("A distributed query cannot");
            return false;
        }
        UnaryOperator<List<String>> arrange =
                rows -> question.ordered() ? rows : rows.stream().sorted().toList();
        assertThat(arrange.apply(Stages.run(query, tarn)))
                .as("%s%n%s", question.sql(), query)
                .isEqualTo(arrange.apply(expected));
        return !expected.isEmpty();
    }
}
