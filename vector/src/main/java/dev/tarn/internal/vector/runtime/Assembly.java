package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Pipelines;
import dev.tarn.internal.vector.runtime.pipeline.Signal;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the assemblers of one run share. */
record Assembly(Query query, int threads, Arena arena, Pipelines pipelines, List<ScanSource> scans) {
    Assembly(Query query, int threads, Arena arena) {
        this(query, threads, arena, new Pipelines(), new ArrayList<>());
    }

    Spill newSpill() {
        return new Spill(arena.budget().spillDirectory());
    }

    Environment environment() {
        return query.environment();
    }

    Expr bind(Expr expr) {
        return query.bind(expr, arena);
    }

    /** Returns the physical value of an expression that reads no column. */
    @Nullable
    Object evaluate(Expr expr) {
        Expr bound = bind(expr);
        if (bound instanceof Expr.Literal literal) {
            return literal.value();
        }
        return Evaluators.valueOf(bound, environment(), arena);
    }

    /** Ends {@code input} in a sink that holds {@code memory}, and goes on with what the sink then has to give. */
    Output breakAt(Output input, Sink sink, Supplier<Source.Readers> result, Meter meter, Arena memory) {
        Signal finished = pipelines.connect(input.flows(), sink, meter);
        Flow flow = Flow.from(Source.of(result), meter, List.of(finished));
        flow.drained().then(memory::close);
        return new Output(List.of(flow), meter);
    }
}
