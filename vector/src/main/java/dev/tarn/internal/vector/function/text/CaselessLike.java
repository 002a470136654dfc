package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.util.List;

/** ILIKE, which is LIKE on text in lower case. Only the rows that hold a literal of the pattern are lowered. */
final class CaselessLike implements Kernel {
    private static final int SHORTEST_LITERAL = 2;
    private static final int LONGEST_LITERAL = 16;
    /** Besides the wildcards, the letters that are also the lower case of one beyond ASCII. */
    private static final String NOT_PLAIN = "%_IiKk";

    private final Kernel lower = LetterCase.lower();
    private final Positions candidates = new Positions();
    private final Kernel like;
    private final int escape;
    private final BytesVector lowered;
    private final Environment environment;

    CaselessLike(Kernel like, int escape, BytesVector lowered, Environment environment) {
        this.like = like;
        this.escape = escape;
        this.lowered = lowered;
        this.environment = environment;
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column patterns = arguments.get(1);
        String literal = patterns.isConstant() ? longestLiteral(patterns.bytes().getString(0)) : "";
        if (literal.length() < SHORTEST_LITERAL) {
            match(arguments, rows, out);
            return;
        }
        int[] kept = candidates.ensure(rows);
        int count =
                select(new NeedleScan(Needle.ignoringAsciiCase(literal), environment), arguments.get(0), rows, kept);
        LongVector results = (LongVector) out;
        int first = results.size();
        match(new Batch(arguments, rows).select(kept, count).columns(), count, results);
        results.extend(rows - count);
        // Each answer moves back to its row, the last first.
        int next = count - 1;
        for (int row = rows - 1; row >= 0; row--) {
            results.set(first + row, kept[next] == row ? results.get(first + next--) : 0);
        }
    }

    /** Keeps the first row in any case, so that a faulty pattern is an error whatever the rows hold. */
    private static int select(NeedleScan scan, Column texts, int rows, int[] kept) {
        BytesVector values = texts.bytes();
        scan.beginBatch(texts, rows);
        kept[0] = 0;
        int count = 1;
        for (int row = 1; row < rows; row++) {
            kept[count] = row;
            count += scan.find(values.start(texts.id(row)), values.start(texts.id(row) + 1)) < 0 ? 0 : 1;
        }
        return count;
    }

    private void match(List<Column> arguments, int rows, Vector out) {
        lowered.clear();
        lower.apply(arguments, rows, lowered);
        like.apply(List.of(Column.flat(lowered), arguments.get(1)), rows, out);
    }

    private String longestLiteral(String pattern) {
        String longest = "";
        int start = 0;
        for (int i = 0; i < pattern.length() && longest.length() < LONGEST_LITERAL; i++) {
            char c = pattern.charAt(i);
            if (c >= 0x80 || c == escape || NOT_PLAIN.indexOf(c) >= 0) {
                start = i + 1;
            } else if (i + 1 - start > longest.length()) {
                longest = pattern.substring(start, i + 1);
            }
        }
        return longest;
    }
}
