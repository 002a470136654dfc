package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.Evaluator;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.List;
import java.util.LongSummaryStatistics;

/** A join filter on many integer keys: a bit for each value of their range if that is narrow, and else a bloom filter. */
final class KeySieve implements Condition {
    private static final int MAX_WORDS = 1 << 20;
    private static final int HEAP_SHARE = 16;
    private static final int MIN_WORDS = 1 << 15;
    private static final int KEYS_PER_BLOOM_WORD = 4;
    private static final int MIN_BLOOM_WORDS = 512;

    /** A filter that has passed most of so many rows is not worth running on the rest. */
    private static final int TRIAL_ROWS = 32_768;

    private static final double USELESS_SHARE = 0.8;

    private final Expr key;
    private final List<Integer> columns;
    private final Constraint constraint;
    private final Environment environment;
    private final long low;
    private final long high;
    private final boolean exact;
    private final long[] words;

    /** Takes the keys, their lowest and highest, and what a scan can prune by. */
    KeySieve(
            LongVector keys,
            LongSummaryStatistics range,
            Constraint constraint,
            Expr probeKey,
            Environment environment,
            Arena arena) {
        List<Integer> read = Exprs.columns(probeKey).stream().boxed().toList();
        this.columns = read;
        this.key = Exprs.remap(probeKey, read::indexOf);
        this.constraint = constraint;
        this.environment = environment;
        this.low = range.getMin();
        this.high = range.getMax();
        long span = ((high - low) >>> 6) + 1;
        int mostWords = Integer.highestOneBit((int) arena.budget().heap().part(HEAP_SHARE * Long.BYTES, MAX_WORDS));
        this.exact = span <= Math.min(mostWords, MIN_WORDS + 4L * keys.size());
        int size = exact
                ? (int) span
                : Math.min(mostWords, Integer.highestOneBit(keys.size() / KEYS_PER_BLOOM_WORD + MIN_BLOOM_WORDS) * 2);
        arena.reserveHeap((long) size * Long.BYTES);
        this.words = new long[size];
        for (int i = 0; i < keys.size(); i++) {
            Cancellation.checkAt(i);
            long place = exact ? keys.get(i) - low : Hashes.of(keys.get(i));
            words[wordOf(place)] |= bitsOf(place);
        }
    }

    private int wordOf(long place) {
        return exact ? (int) (place >>> 6) : (int) (place >>> Integer.SIZE) & (words.length - 1);
    }

    private long bitsOf(long place) {
        return exact ? 1L << place : (1L << place) | (1L << (place >>> 6)) | (1L << (place >>> 12));
    }

    @Override
    public List<Integer> columns() {
        return columns;
    }

    @Override
    public Constraint constraint() {
        return constraint;
    }

    /** Giving up only makes it too generous, and the join tests each row again. */
    @Override
    public boolean isPure() {
        return true;
    }

    @Override
    public RowFilter newFilter(Arena arena) {
        Evaluator values = Evaluators.evaluator(key, environment, arena);
        return new RowFilter() {
            private long tested;
            private long passed;

            @Override
            public int select(Batch batch, int[] positions) {
                if (tested >= TRIAL_ROWS && passed > USELESS_SHARE * tested) {
                    System.arraycopy(Column.allRows(), 0, positions, 0, batch.rows());
                    return batch.rows();
                }
                Column column = values.evaluate(batch);
                int count = exact
                        ? selectExactly(column, batch.rows(), positions)
                        : selectByBloom(column, batch.rows(), positions);
                tested += batch.rows();
                passed += count;
                return count;
            }
        };
    }

    /** A NULL may pass, by whatever value lies beneath it. */
    private int selectExactly(Column column, int rows, int[] positions) {
        LongVector values = column.longs();
        int[] ids = column.ids();
        int count = 0;
        for (int row = 0; row < rows; row++) {
            long value = values.get(ids[row]);
            if (value >= low && value <= high) {
                positions[count] = row;
                count += (int) (words[(int) ((value - low) >>> 6)] >>> (value - low)) & 1;
            }
        }
        return count;
    }

    private int selectByBloom(Column column, int rows, int[] positions) {
        LongVector values = column.longs();
        int[] ids = column.ids();
        int count = 0;
        for (int row = 0; row < rows; row++) {
            long hash = Hashes.of(values.get(ids[row]));
            positions[count] = row;
            count += (~words[wordOf(hash)] & bitsOf(hash)) == 0 ? 1 : 0;
        }
        return count;
    }
}
