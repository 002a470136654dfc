package dev.tarn.internal.vector.expression.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** See {@link Kernels#compiling}. */
final class CompilingKernel implements Kernel {
    /** Enough for a join with a few patterns, which then take turns. */
    private static final int MOST_KEPT = 16;

    private final int argument;
    private final Function<String, Kernel> compiler;
    private final Map<Bytes, Kernel> compiled = new HashMap<>();

    CompilingKernel(int argument, Function<String, Kernel> compiler) {
        this.argument = argument;
        this.compiler = compiler;
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        List<Column> others = new ArrayList<>(arguments);
        Column sources = others.remove(argument);
        if (sources.isConstant()) {
            kernelFor(sources.bytes().get(0)).apply(others, rows, out);
            return;
        }
        Batch batch = new Batch(others, rows);
        int start = 0;
        for (int end = 1; end <= rows; end++) {
            if (end == rows || !sources.bytes().isEqual(sources.id(start), sources.bytes(), sources.id(end))) {
                kernelFor(sources.bytes().get(sources.id(start)))
                        .apply(batch.slice(start, end - start).columns(), end - start, out);
                start = end;
            }
        }
    }

    private Kernel kernelFor(byte[] text) {
        Bytes source = new Bytes(text);
        if (compiled.size() == MOST_KEPT && !compiled.containsKey(source)) {
            compiled.clear();
        }
        return compiled.computeIfAbsent(source, key -> compiler.apply(new String(text, UTF_8)));
    }
}
