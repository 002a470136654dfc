package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.operator.ExpandOperator;
import dev.tarn.internal.vector.operator.FilterOperator;
import dev.tarn.internal.vector.operator.ProjectOperator;
import dev.tarn.internal.vector.operator.UnnestOperator;
import dev.tarn.internal.vector.operator.group.GroupSink;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.window.WindowSink;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Operator;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Turns a plan into flows, from the root down, so that each node can pass on what those above it ask for. */
final class Assembler {
    private final Assembly assembly;
    private final Map<Object, SharedRows> sharedRows = new HashMap<>();

    /** Assembles the nodes whose rows come from outside a round of a recursion, and gives nothing for the others. */
    private final Function<Plan, Optional<Output>> outside;

    Assembler(Assembly assembly) {
        this(assembly, plan -> Optional.empty());
    }

    Assembler(Assembly assembly, Function<Plan, Optional<Output>> outside) {
        this.assembly = assembly;
        this.outside = outside;
    }

    Output assemble(Plan plan, Pushdown pushdown) {
        Optional<Output> given = outside.apply(plan);
        if (given.isPresent()) {
            return given.get();
        } else if (plan instanceof Plan.Summaries summaries) {
            return new ScanAssembler(assembly, Summarizing.weighted(summaries)).assemble(pushdown);
        } else if (plan instanceof Plan.TableScan scan) {
            return new ScanAssembler(assembly, scan).assemble(pushdown);
        } else if (plan instanceof Plan.Rows rows) {
            return rows(rows);
        } else if (plan instanceof Plan.Filter filter) {
            return filter(filter, pushdown);
        } else if (plan instanceof Plan.Project project) {
            return project(project, pushdown);
        } else if (plan instanceof Plan.Join join) {
            return new JoinAssembler(assembly, this, join).assemble(pushdown);
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate, pushdown);
        } else if (plan instanceof Plan.PartialAggregate partial) {
            // A join's keys spare more than the cache would.
            return pushdown.joinFiltersOnly().filters().isEmpty()
                    ? inParts(partial)
                    : aggregate(partial.first(), pushdown);
        } else if (plan instanceof Plan.Fetch fetch) {
            return new FetchAssembler(assembly, fetch).assemble(assemble(fetch.input(), Pushdown.NONE));
        } else if (plan instanceof Plan.Expand expand) {
            return expand(expand);
        } else if (plan instanceof Plan.Unnest unnest) {
            return unnest(unnest, pushdown);
        } else if (plan instanceof Plan.Window window) {
            return window(window, pushdown);
        } else if (plan instanceof Plan.Shared shared) {
            return shared(shared);
        } else if (plan instanceof Plan.Recursion recursion) {
            return RecursionRun.assemble(recursion, this, assembly);
        } else if (plan instanceof Plan.Sort sort) {
            return new OrderAssembler(assembly, this).sort(sort, pushdown);
        } else if (plan instanceof Plan.Limit limit) {
            return new OrderAssembler(assembly, this).limit(limit);
        }
        return union((Plan.UnionAll) plan, pushdown);
    }

    private Output inParts(Plan.PartialAggregate plan) {
        PartialGroups groups = new PartialGroups(plan, assemble(plan.input(), Pushdown.NONE), assembly);
        Plan merged = SecondStep.of(plan.first(), plan.first(), plan.second());
        Plan.Aggregate second = (Plan.Aggregate) (merged instanceof Plan.Project casts ? casts.input() : merged);
        Spill spill = assembly.newSpill();
        Output whole = inOneSink(
                groups.assemble(),
                "Aggregate",
                () -> Descriptions.of(second) + spill.describe(),
                grouping(second, spill));
        Output kept = groups.keeping(merged instanceof Plan.Project casts ? project(casts, bind(casts), whole) : whole);
        if (second.keys().isEmpty()) {
            return kept;
        }
        Arena memory = assembly.arena().newChild();
        GroupSink plain = new GroupSink(plan.first(), spill, memory);
        Output instead = assembly.breakAt(groups.rowsIfAbandoned(kept), plain, plain::groups, kept.meter(), memory);
        return new Output(List.of(kept.flows().get(0), instead.flows().get(0)), kept.meter());
    }

    private Output rows(Plan.Rows plan) {
        Meter meter = new Meter("Values", () -> "", null, List.of());
        Source source = Source.of(() -> new Source.Readers(1, arena -> {
            Iterator<List<Expr>> rows = plan.rows().iterator();
            List<Vector> vectors = Vector.createAll(Field.types(plan.fields()), arena);
            return () -> {
                vectors.forEach(Vector::clear);
                int count = 0;
                for (; count < Batch.MAX_ROWS && rows.hasNext(); count++) {
                    List<Expr> row = rows.next();
                    for (int i = 0; i < vectors.size(); i++) {
                        vectors.get(i).appendValue(assembly.evaluate(row.get(i)));
                    }
                }
                return count == 0 ? Poll.Done.DONE : new Poll.Ready(Batch.flat(vectors, count));
            };
        }));
        return new Output(List.of(Flow.from(source, meter, List.of())), meter);
    }

    private Output filter(Plan.Filter plan, Pushdown pushdown) {
        Expr condition = assembly.bind(plan.condition());
        return assemble(plan.input(), pushdown)
                .through(
                        "Filter",
                        () -> Descriptions.of(List.of(condition), plan.fields()),
                        arena -> new FilterOperator(Evaluators.filter(condition, assembly.environment(), arena)));
    }

    private Output project(Plan.Project plan, Pushdown pushdown) {
        List<Expr> expressions = bind(plan);
        return project(plan, expressions, assemble(plan.input(), pushdown.toInput(expressions::get)));
    }

    private List<Expr> bind(Plan.Project plan) {
        return plan.expressions().stream().map(assembly::bind).toList();
    }

    private Output project(Plan.Project plan, List<Expr> expressions, Output input) {
        return input.through(
                "Project",
                () -> Descriptions.of(expressions, plan.input().fields()),
                arena -> new ProjectOperator(expressions, assembly.environment(), arena));
    }

    private Output aggregate(Plan.Aggregate plan, Pushdown pushdown) {
        // Dropping the rows of a key drops its group and no other. Without keys, the one group stays regardless.
        Pushdown onKeys = plan.keys().isEmpty()
                ? Pushdown.NONE
                : pushdown.joinFiltersOnly()
                        .toInput(column -> column < plan.keys().size()
                                ? plan.input().column(plan.keys().get(column))
                                : null);
        Spill spill = assembly.newSpill();
        return inGroups(
                plan.input(),
                plan.keys(),
                onKeys,
                "Aggregate",
                () -> Descriptions.of(plan) + spill.describe(),
                grouping(plan, spill));
    }

    private static GroupWork grouping(Plan.Aggregate plan, Spill spill) {
        return (shared, memory) -> {
            GroupSink sink = new GroupSink(plan, spill, memory);
            return new BucketGroups.Work(sink, sink::groups);
        };
    }

    /** Makes the sink for all of an input, which threads share, or for one bucket. */
    private interface GroupWork {
        BucketGroups.Work start(boolean shared, Arena memory);
    }

    /** Assembles an operator that takes rows with equal keys together, and apart from all others. */
    private Output inGroups(
            Plan plan,
            List<Integer> keys,
            Pushdown pushdown,
            String name,
            Supplier<String> description,
            GroupWork work) {
        Output input = assemble(plan, pushdown);
        Optional<BucketGroups> byBucket = BucketGroups.of(plan, keys, pushdown, assembly);
        if (byBucket.isPresent()) {
            return byBucket.get().assemble(input, name, description, memory -> work.start(false, memory));
        }
        return inOneSink(input, name, description, work);
    }

    private Output inOneSink(Output input, String name, Supplier<String> description, GroupWork work) {
        Arena memory = assembly.arena().newChild();
        BucketGroups.Work whole = work.start(true, memory);
        return assembly.breakAt(input, whole.sink(), whole.result(), input.above(name, description), memory);
    }

    private Output expand(Plan.Expand plan) {
        List<List<Expr>> projections = plan.projections().stream()
                .map(each -> each.stream().map(assembly::bind).toList())
                .toList();
        return assemble(plan.input(), Pushdown.NONE)
                .through(
                        "Expand",
                        () -> projections.size() + " grouping sets",
                        arena -> new ExpandOperator(projections, assembly.environment(), arena));
    }

    private Output unnest(Plan.Unnest plan, Pushdown pushdown) {
        int width = plan.input().fields().size();
        return assemble(
                        plan.input(),
                        pushdown.toInput(column -> column < width ? plan.input().column(column) : null))
                .through(
                        "Unnest",
                        () -> Descriptions.list(plan.lists(), Field.names(plan.fields())),
                        arena -> new UnnestOperator(plan, arena));
    }

    private Output window(Plan.Window plan, Pushdown pushdown) {
        // Dropping whole partitions changes nothing in the others.
        Pushdown onKeys = pushdown.joinFiltersOnly()
                .toInput(column ->
                        plan.partitionKeys().contains(column) ? plan.input().column(column) : null);
        Spill spill = assembly.newSpill();
        return inGroups(
                plan.input(),
                plan.partitionKeys(),
                onKeys,
                "Window",
                () -> Descriptions.of(plan) + spill.describe(),
                (shared, memory) -> {
                    WindowSink sink = new WindowSink(plan, shared, spill, memory);
                    return new BucketGroups.Work(sink, sink::rows);
                });
    }

    private Output shared(Plan.Shared plan) {
        SharedRows known = sharedRows.get(plan.identity());
        if (known != null) {
            return known.read(new Meter("Shared rows", () -> "read again", null, List.of()));
        }
        SharedRows rows = SharedRows.of(plan, assemble(plan.input(), Pushdown.NONE), assembly);
        sharedRows.put(plan.identity(), rows);
        return rows.read(rows.meter());
    }

    private Output union(Plan.UnionAll plan, Pushdown pushdown) {
        List<Output> inputs =
                plan.inputs().stream().map(input -> assemble(input, pushdown)).toList();
        Meter meter = new Meter(
                "Union all", () -> "", null, inputs.stream().map(Output::meter).toList());
        // The stage changes nothing, but counts the union's rows.
        return new Output(
                        inputs.stream().flatMap(input -> input.flows().stream()).toList(), meter)
                .through(arena -> Operator.mapping(UnaryOperator.identity()), meter);
    }
}
