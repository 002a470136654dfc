package dev.tarn.internal.vector.function.list;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.KernelFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Applies a lambda to the elements of all rows, a batch of elements at a time. */
final class ElementwiseKernel implements Kernel {
    private final Lambda lambda;
    private final Kernel body;
    private final boolean ofMaps;
    private final LongVector positions;
    private final LongVector truths;
    private final Positions lengths = new Positions();
    private final Positions passing = new Positions();

    ElementwiseKernel(KernelFactory.Site site, Lambda lambda, Kernel body) {
        this.lambda = lambda;
        this.body = body;
        this.ofMaps = site.parameter(0) instanceof Type.MapOf;
        this.positions = new LongVector(site.arena());
        this.truths = new LongVector(site.arena());
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        switch (lambda.operation()) {
            case TRANSFORM -> transform(arguments, rows, (ListVector) out);
            case FILTER -> filter(arguments, rows, (ListVector) out);
            case ANY -> search(arguments, rows, 1, (LongVector) out);
            case ALL -> search(arguments, rows, 0, (LongVector) out);
            case REDUCE, TRY -> throw new IllegalStateException(lambda.operation() + " has a kernel of its own");
        }
        ElementBatches.passNulls(arguments.get(0), rows, out);
    }

    private void transform(List<Column> arguments, int rows, ListVector out) {
        out.endListsLike(arguments.get(0), rows);
        ElementBatches batch = new ElementBatches(arguments.get(0), rows);
        while (batch.next()) {
            body.apply(inputs(batch, arguments), batch.count(), out.elements());
        }
    }

    private void filter(List<Column> arguments, int rows, ListVector out) {
        int[] kept = lengths.ensure(rows);
        Arrays.fill(kept, 0, rows, 0);
        ElementBatches batch = new ElementBatches(arguments.get(0), rows);
        while (batch.next()) {
            test(batch, arguments);
            int[] owners = batch.owners();
            int[] places = passing.ensure(batch.count());
            int passed = 0;
            for (int i = 0; i < batch.count(); i++) {
                int passes = truths.isNull(i) ? 0 : (int) truths.get(i);
                places[passed] = i;
                passed += passes;
                kept[owners[i]] += passes;
            }
            out.elements().append(batch.elements().select(places, passed), passed);
        }
        out.endLists(kept, rows);
    }

    /** Gives a row the decisive truth value if an element has it, else NULL if one has that, and else the opposite. */
    private void search(List<Column> arguments, int rows, long decisive, LongVector out) {
        int first = out.extend(rows);
        for (int row = 0; row < rows; row++) {
            out.set(first + row, 1 - decisive);
        }
        ElementBatches batch = new ElementBatches(arguments.get(0), rows);
        while (batch.next()) {
            test(batch, arguments);
            for (int i = 0; i < batch.count(); i++) {
                int result = first + batch.owners()[i];
                if (truths.isNull(i)) {
                    if (out.get(result) != decisive) {
                        out.setNull(result);
                    }
                } else if (truths.get(i) == decisive) {
                    out.set(result, decisive);
                    out.setPresent(result);
                }
            }
        }
    }

    private void test(ElementBatches batch, List<Column> arguments) {
        truths.clear();
        body.apply(inputs(batch, arguments), batch.count(), truths);
    }

    private List<Column> inputs(ElementBatches batch, List<Column> arguments) {
        List<Column> inputs = new ArrayList<>();
        Column elements = batch.elements();
        if (ofMaps) {
            ((StructVector) elements.values())
                    .members()
                    .forEach(member -> inputs.add(new Column(member, elements.ids())));
        } else {
            inputs.add(elements);
            if (lambda.parameters().size() > 1) {
                inputs.add(batch.positions(positions));
            }
        }
        for (Column captured : arguments.subList(lambda.arguments(), arguments.size())) {
            inputs.add(batch.spread(captured));
        }
        return inputs;
    }
}
