package dev.tarn.internal.vector.function.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.util.Arrays;
import java.util.List;

/**
 * LIKE, as a kernel over the text and the pattern.
 *
 * <p>The pattern is cut into pieces at each {@code %}, and those into literal runs at each {@code _}. The first piece must
 * match at the start and the last at the end; those between are searched for in turn, and the earliest match of each is
 * always good enough, so nothing backtracks.
 */
public final class LikePattern implements Kernel {
    /** Stands for no escape character. */
    private static final int NONE = -1;

    private final int escape;
    private final boolean lowerCase;
    private final Environment environment;
    private Needle[] runs = {};
    /** The first run of each piece, and then the number of runs. */
    private int[] firstRuns = new int[2];

    private int pieces;
    private int lastPieceCodePoints;

    private LikePattern(String escape, boolean lowerCase, Environment environment) {
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw new TarnException(ErrorKind.INVALID_DATA, "The ESCAPE of a LIKE must be one character, or empty");
        }
        this.escape = escape.isEmpty() ? NONE : escape.codePointAt(0);
        this.lowerCase = lowerCase;
        this.environment = environment;
    }

    /** The escape is one character, or empty for none. */
    public static Kernel like(String escape, Environment environment) {
        return new LikePattern(escape, false, environment);
    }

    /** Returns ILIKE, which lowers the case of text into {@code scratch}. */
    public static Kernel likeIgnoringCase(String escape, BytesVector scratch, Environment environment) {
        LikePattern like = new LikePattern(escape, true, environment);
        return new CaselessLike(like, like.escape, scratch, environment);
    }

    /** Returns a kernel that tells whether its first argument contains its second. */
    public static Kernel contains(Environment environment) {
        Needle needle = new Needle();
        Kernel byRow = Kernels.booleans(
                in -> needle.set(in, 1).find(in.data(0), in.start(0), in.start(0) + in.length(0)) >= 0);
        return (arguments, rows, out) -> {
            byRow.apply(arguments, arguments.get(1).isConstant() ? 1 : rows, out);
            if (arguments.get(1).isConstant()) {
                LongVector results = (LongVector) out;
                search(
                        new NeedleScan(needle, environment),
                        arguments.get(0),
                        rows,
                        results,
                        results.extend(rows - 1) - 1);
            }
        };
    }

    private static void search(NeedleScan scan, Column texts, int rows, LongVector out, int first) {
        BytesVector values = texts.bytes();
        scan.beginBatch(texts, rows);
        for (int row = 0; row < rows; row++) {
            int id = texts.id(row);
            out.set(first + row, scan.find(values.start(id), values.start(id + 1)) >= 0 ? 1 : 0);
        }
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column texts = arguments.get(0);
        Column patterns = arguments.get(1);
        LongVector results = (LongVector) out;
        int first = results.extend(rows);
        int parsed = patterns.id(0);
        parse(patterns.bytes(), parsed);
        boolean filtered = patterns.isConstant() && pieces > 2 && runs[0].length() == 0;
        if (filtered) {
            NeedleScan scan = new NeedleScan(longestRun(), environment);
            search(scan, texts, rows, results, first);
            if (firstRuns[pieces] == 3 && lastPieceCodePoints == 0) {
                return;
            }
        }
        BytesVector values = texts.bytes();
        for (int row = 0; row < rows; row++) {
            if (patterns.id(row) != parsed) {
                parsed = patterns.id(row);
                parse(patterns.bytes(), parsed);
            }
            if (!filtered || results.get(first + row) != 0) {
                int id = texts.id(row);
                results.set(first + row, matches(values.data(), values.start(id), values.start(id + 1)) ? 1 : 0);
            }
        }
    }

    private void parse(BytesVector patterns, int id) {
        pieces = 0;
        lastPieceCodePoints = 0;
        int run = beginRun(0);
        boolean escaped = false;
        long at = patterns.start(id);
        long end = patterns.start(id + 1);
        while (at < end) {
            int character = Utf8.read(patterns.data(), at, end);
            at += Utf8.width(character);
            int c = Utf8.codePoint(character);
            if (!escaped && c == escape) {
                escaped = true;
                continue;
            }
            lastPieceCodePoints++;
            if (escaped || (c != '%' && c != '_')) {
                int literal = lowerCase ? Character.toLowerCase(c) : c;
                runs[run].append(Utf8.encode(literal), Utf8.encodedWidth(literal));
            } else {
                run = beginRun(run + 1);
            }
            if (!escaped && c == '%') {
                firstRuns[++pieces] = run;
                lastPieceCodePoints = 0;
            }
            escaped = false;
        }
        if (escaped) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "A LIKE pattern must not end with its escape character. Write that twice to match it.");
        }
        firstRuns[++pieces] = run + 1;
    }

    private int beginRun(int run) {
        if (run == runs.length) {
            Needle[] old = runs;
            runs = new Needle[2 * run + 1];
            Arrays.setAll(runs, i -> i < old.length ? old[i] : new Needle());
            firstRuns = Arrays.copyOf(firstRuns, runs.length + 1);
        }
        runs[run].clear();
        return run;
    }

    private Needle longestRun() {
        Needle longest = runs[0];
        for (int run = 1; run < firstRuns[pieces]; run++) {
            longest = runs[run].length() > longest.length() ? runs[run] : longest;
        }
        return longest;
    }

    private boolean matches(Buffer data, long from, long end) {
        long at = matchAt(0, data, from, end);
        int last = pieces - 1;
        if (last == 0) {
            return at == end;
        }
        for (int piece = 1; piece < last && at >= 0; piece++) {
            at = find(piece, data, at, end);
        }
        return at >= 0
                && (lastPieceCodePoints == 0
                        || matchAt(last, data, Utf8.skipBack(data, at, end, lastPieceCodePoints), end) == end);
    }

    /** Returns where a match of a piece that starts at {@code from} ends, or -1. */
    private long matchAt(int piece, Buffer data, long from, long end) {
        long at = from;
        for (int run = firstRuns[piece]; run < firstRuns[piece + 1]; run++) {
            if (run > firstRuns[piece]) {
                if (at == end) {
                    return -1;
                }
                at = Utf8.skip(data, at, end, 1);
            }
            if (end - at < runs[run].length() || !runs[run].isAt(data, at)) {
                return -1;
            }
            at += runs[run].length();
        }
        return at;
    }

    /** Returns where the first match of a piece ends, or -1. */
    private long find(int piece, Buffer data, long from, long end) {
        Needle head = runs[firstRuns[piece]];
        long next = from;
        while (true) {
            long at = head.find(data, next, end);
            long matchEnd = at < 0 ? -1 : matchAt(piece, data, at, end);
            if (at < 0 || matchEnd >= 0) {
                return matchEnd;
            }
            next = Math.max(at + 1, Utf8.skip(data, at, end, 1));
        }
    }
}
