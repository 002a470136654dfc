package dev.tarn.internal.vector.function.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.function.regex.LazyDfa.Outcome;
import dev.tarn.internal.vector.function.text.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matches in each row of a batch in turn, by the quickest means that can. Positions count bytes from the start of
 * the row. Malformed bytes are read as U+FFFD.
 */
final class RowMatcher {
    /** RE2/J gets through this much text in the time that a DFA takes to set up. A pattern that varies by row may see no more. */
    private static final int WARM_UP_BYTES = 2048;
    /** What beginning a row costs RE2/J. */
    private static final int BYTES_PER_ROW = 64;

    private final Pattern pattern;
    private final Goal goal;
    private final Environment environment;
    private final BytesVector repaired;
    private final int[] slots;
    private long coldBytes;
    private @Nullable Prefilter prefilter;
    private @Nullable LazyDfa dfa;

    private Column texts;
    private BytesVector vector;
    private int id;
    private long base;
    private int length;
    private boolean checked;
    private @Nullable Re2Search fallback;

    /** The scratch vector holds the repaired copy of a malformed row. */
    RowMatcher(Pattern pattern, Goal goal, Environment environment, BytesVector scratch) {
        this.pattern = pattern;
        this.goal = goal;
        this.environment = environment;
        this.repaired = scratch;
        this.slots = new int[2 * (pattern.groupCount() + 1)];
        this.texts = Column.flat(scratch);
        this.vector = scratch;
    }

    void beginBatch(Column batch, int rows) {
        texts = batch;
        if (coldBytes <= WARM_UP_BYTES && environment.regexDfa()) {
            for (int row = 0; row < rows && coldBytes <= WARM_UP_BYTES; row++) {
                coldBytes += batch.bytes().length(batch.id(row)) + BYTES_PER_ROW;
            }
            Program program = coldBytes > WARM_UP_BYTES ? Re2Programs.of(pattern) : null;
            if (program != null) {
                prefilter = new Prefilter(program, goal, environment);
                dfa = new LazyDfa(program, goal);
            }
        }
        if (prefilter != null) {
            prefilter.beginBatch(batch, rows);
        }
    }

    /** Moves on to a row, and looks for its first match. What lies outside the match may yet be malformed. */
    boolean findOnly(int row) {
        int from = begin(row);
        if (from < 0) {
            return false;
        }
        if (dfa != null) {
            Outcome outcome = dfa.search(data(), base, length, from, slots);
            if (outcome != Outcome.GAVE_UP && (dfa.readOnlyAscii() || !repair())) {
                return outcome == Outcome.MATCH;
            }
        }
        repair();
        return fallBack(0);
    }

    /** Does the same, for a caller that goes on to the other matches or to the text around them. */
    boolean findFirst(int row) {
        int from = begin(row);
        return from >= 0 && search(repair() ? 0 : from);
    }

    /** Looks for the next match: behind this one, and a character further if it was empty. */
    @PerValue
    boolean findNext() {
        int from = end(0);
        if (from == start(0)) {
            if (from == length) {
                return false;
            }
            from = nextCharacter(from);
        }
        if (prefilter == null || fallback != null) {
            return search(from);
        }
        long candidate = prefilter.nextCandidate(base + from, base + length);
        return candidate >= 0 && search((int) (candidate - base));
    }

    /** Returns where a group of the match begins, or -1 if it took no part. */
    int start(int group) {
        return slots[2 * group];
    }

    int end(int group) {
        return slots[2 * group + 1];
    }

    /** Makes sure that the row is well-formed, which it is once {@link #findFirst} has found a match. Returns whether that took a copy. */
    @PerValue
    boolean repair() {
        boolean malformed = !checked && !Utf8.isWellFormed(data(), base, base + length);
        checked = true;
        if (malformed) {
            String text = vector.getString(id);
            byte[] bytes = text.getBytes(UTF_8);
            repaired.clear();
            repaired.append(bytes, 0, bytes.length);
            moveTo(repaired, 0);
            fallback = new Re2Search(pattern, text);
        }
        return malformed;
    }

    Buffer data() {
        return vector.data();
    }

    /** Returns where the row begins in {@link #data}. */
    long base() {
        return base;
    }

    int length() {
        return length;
    }

    /** Returns the first position at which a match may begin, or -1. */
    @PerValue
    private int begin(int row) {
        moveTo(texts.bytes(), texts.id(row));
        checked = false;
        fallback = null;
        long candidate = prefilter == null ? base : prefilter.firstCandidate(base, base + length);
        return candidate < 0 ? -1 : (int) (candidate - base);
    }

    private int nextCharacter(int position) {
        return (int) (Utf8.skip(data(), base + position, base + length, 1) - base);
    }

    private void moveTo(BytesVector values, int index) {
        vector = values;
        id = index;
        base = values.start(index);
        length = values.length(index);
    }

    @PerValue
    private boolean search(int from) {
        if (dfa != null && fallback == null) {
            Outcome outcome = dfa.search(data(), base, length, from, slots);
            if (outcome != Outcome.GAVE_UP) {
                return outcome == Outcome.MATCH;
            }
        }
        return fallBack(from);
    }

    private boolean fallBack(int from) {
        dfa = dfa == null || dfa.isThrashing() ? null : dfa;
        if (fallback == null) {
            fallback = new Re2Search(pattern, vector.getString(id));
        }
        return fallback.search(goal, from, slots);
    }
}
