package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.BenchmarkLake;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.RowType;

/** The first query of the lookup workload, in the pieces from which two peers answer it by hand. */
final class FirstPage {
    static final String APP = "shop";
    static final String DAY = "20261225";
    static final int ROWS = 20;
    static final List<String> COLUMNS = List.of(
            "event_id",
            "ts",
            "device_id",
            "session_id",
            "page",
            "ref_page",
            "url",
            "os",
            "app_version",
            "device_model",
            "city",
            "args",
            "item_id",
            "duration_ms",
            "amount",
            "event_type");

    private FirstPage() {}

    static ReadBuilder devices(LakeFiles lake, int user) {
        RowType type = lake.userDevice().rowType();
        return lake.userDevice()
                .newReadBuilder()
                .withFilter(List.of(
                        oneOf(type, "app_id", List.of(APP)),
                        oneOf(type, "user_id", List.of(BenchmarkLake.userId(user))),
                        oneOf(type, "ds", List.of(DAY))));
    }

    /** Paimon prunes partitions and buckets by this filter. */
    static ReadBuilder events(LakeFiles lake, List<String> devices) {
        RowType type = lake.appLog().rowType();
        List<String> read = Stream.concat(COLUMNS.stream(), Stream.of("ds")).toList();
        return lake.appLog()
                .newReadBuilder()
                .withReadType(type.project(read))
                .withFilter(List.of(oneOf(type, "ds", List.of(DAY)), oneOf(type, "device_id", devices)));
    }

    private static Predicate oneOf(RowType type, String column, List<String> values) {
        return new PredicateBuilder(type)
                .in(
                        type.getFieldIndex(column),
                        values.stream().<Object>map(BinaryString::fromString).toList());
    }
}
