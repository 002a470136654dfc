package dev.tarn.internal.vector.function.regex;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.function.text.NeedleScan;

/** Rules out the rows of a batch that lack a required literal, and skips the text before a leading one. */
final class Prefilter {
    /** A filter that lets most rows pass sits out this many batches. */
    private static final int PAUSE = 16;

    private final NeedleScan[] leading;
    private final NeedleScan[] required;
    private int paused;
    private int tested;
    private int passed;

    Prefilter(Program program, Goal goal, Environment environment) {
        // An anchored search has nothing to skip, and the DFA tests its first bytes sooner than a scan could.
        boolean anchored = goal == Goal.WHOLE || program.isAnchored();
        Literals first = Literals.leading(program);
        Literals best = Literals.required(program);
        this.leading = scans(anchored ? Literals.NONE : first, environment);
        this.required = scans(best.equals(first) ? Literals.NONE : best, environment);
    }

    void beginBatch(Column texts, int rows) {
        paused = passed > tested - tested / 4 ? PAUSE : Math.max(0, paused - 1);
        tested = 0;
        passed = 0;
        for (NeedleScan scan : leading) {
            scan.beginBatch(texts, rows);
        }
        for (NeedleScan scan : required) {
            scan.beginBatch(texts, rows);
        }
    }

    /** Returns the first offset in a row at which a match may begin, or -1. Rows are asked for in their order. */
    long firstCandidate(long start, long end) {
        if (required.length > 0 && paused == 0) {
            tested++;
            if (first(required, start, end) < 0) {
                return -1;
            }
            passed++;
        }
        return nextCandidate(start, end);
    }

    /** Does the same further on in that row. */
    long nextCandidate(long from, long end) {
        return leading.length == 0 ? from : first(leading, from, end);
    }

    private static long first(NeedleScan[] scans, long from, long end) {
        long first = -1;
        for (NeedleScan scan : scans) {
            long found = scan.find(from, end);
            first = Long.compareUnsigned(found, first) < 0 ? found : first;
        }
        return first;
    }

    private static NeedleScan[] scans(Literals literals, Environment environment) {
        return literals.choices().stream()
                .map(literal -> new NeedleScan(literal.needle(), environment))
                .toArray(NeedleScan[]::new);
    }
}
