package dev.tarn.internal.vector.runtime;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.CollectSink;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Signal;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the flows that fetch a top-N's late columns, once its winners are known. */
final class FetchAssembler {
    private final Assembly assembly;
    private final Plan.Fetch plan;
    private final List<Integer> lateColumns;

    FetchAssembler(Assembly assembly, Plan.Fetch plan) {
        this.assembly = assembly;
        this.plan = plan;
        this.lateColumns = IntStream.range(0, plan.origins().size())
                .filter(column -> plan.origins().get(column) != Plan.Fetch.EARLY)
                .boxed()
                .toList();
    }

    private static Plan.TableScan streamed(Plan node) {
        return node instanceof Plan.TableScan scan
                ? scan
                : streamed(node.inputs().get(0));
    }

    private List<Type> lateTypes() {
        return Stream.concat(
                        lateColumns.stream()
                                .map(column -> plan.fields().get(column).type()),
                        Stream.of(Type.Scalar.BIGINT))
                .toList();
    }

    /** Returns the winners, in their order, with all the columns of the plan. */
    Output assemble(Output winners) {
        Meter meter = winners.above(
                "Fetch",
                () -> lateColumns.stream()
                        .map(column -> plan.fields().get(column).name())
                        .collect(Collectors.joining(", ")));
        CollectSink early = new CollectSink(Field.types(plan.input().fields()), assembly.arena());
        Signal chosen = assembly.pipelines().connect(winners.flows(), early, meter);

        ScanSource scan = assembly.scans().stream()
                .filter(source -> source.reads(streamed(plan)))
                .findAny()
                .orElseThrow();
        CollectSink late = new CollectSink(lateTypes(), assembly.arena());
        List<Integer> wanted = Stream.concat(
                        lateColumns.stream().map(column -> plan.origins().get(column)), Stream.of(ScanRequest.ROW_ID))
                .toList();
        List<Integer> read = wanted.stream().distinct().toList();
        Source rest = Source.of(() -> Source.Readers.of(scan.fetch(
                Arrays.stream(rowIds(early.rows())).sorted().distinct().toArray(), read)));
        Output fetching = new Output(List.of(Flow.from(rest, meter.timeOnly(), List.of(chosen))), meter);
        Signal fetched = assembly.pipelines()
                .connect(
                        fetching.pick(wanted.stream().map(read::indexOf).toList())
                                .flows(),
                        late,
                        meter);

        Source joined =
                Source.of(() -> new Source.Readers(1, arena -> BatchReader.of(combine(early.rows(), late.rows()))));
        return new Output(List.of(Flow.from(joined, meter, List.of(fetched))), meter);
    }

    private Batch combine(RowStore early, RowStore late) {
        Map<Long, Integer> places = new HashMap<>();
        for (long rowId : rowIds(late)) {
            places.put(rowId, places.size());
        }
        int[] lateRows = Arrays.stream(rowIds(early))
                .mapToInt(rowId -> requireNonNull(places.get(rowId)))
                .toArray();
        List<Column> columns = new ArrayList<>();
        int nextEarly = 0;
        int nextLate = 0;
        for (int origin : plan.origins()) {
            columns.add(
                    origin == Plan.Fetch.EARLY
                            ? Column.flat(early.vector(nextEarly++))
                            : new Column(late.vector(nextLate++), lateRows));
        }
        return new Batch(columns, early.size());
    }

    private static long[] rowIds(RowStore rows) {
        LongVector ids = (LongVector) rows.vector(rows.vectors().size() - 1);
        return IntStream.range(0, rows.size()).mapToLong(ids::get).toArray();
    }
}
