package dev.tarn.internal.vector.function.regex;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.function.text.TextBuilder;
import java.util.List;
import java.util.function.Predicate;

/** A regular expression in RE2's syntax, which matches in time linear in the text. Its kernels take the text first. */
public final class Regex {
    private final Pattern pattern;
    private final boolean global;
    private final boolean keepsUnmatched;
    private final Environment environment;
    private final BytesVector scratch;

    /** Appends the result for one row. */
    @FunctionalInterface
    private interface RowWriter {
        void write(RowMatcher matcher, List<Column> arguments, int row, Vector out);
    }

    /** The options are letters: {@code i} ignores case, {@code s} lets a dot match a newline, {@code g} replaces all, {@code l} takes the source literally, and with {@code k} a text without a match is extracted whole. */
    public Regex(String source, String options, Environment environment, BytesVector scratch) {
        int flags = 0;
        for (int i = 0; i < options.length(); i++) {
            char option = options.charAt(i);
            flags = switch (option) {
                case 'i' -> flags | Pattern.CASE_INSENSITIVE;
                case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
                case 's' -> flags | Pattern.DOTALL;
                case 'm', 'n', 'p' -> flags & ~Pattern.DOTALL;
                case 'g', 'k', 'l', ' ', '\t', '\n' -> flags;
                default ->
                    throw new TarnException(
                            ErrorKind.INVALID_DATA,
                            "'%s' is not an option of regular expressions. Use i, c, s, l, k or g.".formatted(option));
            };
        }
        this.pattern = compile(options.contains("l") ? Pattern.quote(source) : source, flags);
        this.keepsUnmatched = options.contains("k");
        this.global = options.contains("g");
        this.environment = environment;
        this.scratch = scratch;
    }

    /** Returns a test of whether a text has a match anywhere, for a few texts that are no column's. */
    public static Predicate<String> finder(String source) {
        Pattern compiled = compile(source, 0);
        return text -> compiled.matcher(text).find();
    }

    private static Pattern compile(String source, int flags) {
        RegexSize.check(source);
        try {
            return Re2Programs.compile(source, flags);
        } catch (PatternSyntaxException e) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "Invalid regular expression: %s at '%s'".formatted(e.getDescription(), e.getPattern()),
                    e);
        }
    }

    /** Tells whether there is a match anywhere. */
    public Kernel find() {
        return test(Goal.ANYWHERE);
    }

    /** Tells whether the whole text matches. */
    public Kernel matchWhole() {
        return test(Goal.WHOLE);
    }

    /** Gives a group of the first match, or the empty string. The group is the second argument, if there is one. */
    public Kernel extract() {
        return eachRow((matcher, arguments, row, out) -> {
            long group = group(arguments, row);
            if (!hasGroup(group)) {
                ((BytesVector) out).extend(0);
            } else if (matcher.findOnly(row)) {
                appendOrEmpty(matcher, (int) group, out);
            } else if (keepsUnmatched) {
                out.append(arguments.get(0).values(), arguments.get(0).id(row));
            } else {
                ((BytesVector) out).extend(0);
            }
        });
    }

    /** Gives a row of so many groups of the first match, with empty strings where there is none. */
    public Kernel extractRow(int groups) {
        checkGroup(groups);
        return eachRow((matcher, arguments, row, out) -> {
            StructVector rows = (StructVector) out;
            boolean found = matcher.findOnly(row);
            for (int i = 0; i < groups; i++) {
                if (found) {
                    appendOrEmpty(matcher, i + 1, rows.members().get(i));
                } else {
                    ((BytesVector) rows.members().get(i)).extend(0);
                }
            }
            rows.extend(1);
        });
    }

    /** Gives the group in the second argument of each match, and nothing for a negative one. */
    public Kernel extractAll() {
        return eachRow((matcher, arguments, row, out) -> {
            ListVector lists = (ListVector) out;
            long group = group(arguments, row);
            for (boolean found = group >= 0 && matcher.findFirst(row); found; found = matcher.findNext()) {
                appendOrNull(matcher, checkGroup(group), lists.elements());
            }
            lists.endList();
        });
    }

    /** Gives a row of so many groups for each match. */
    public Kernel extractRows(int groups) {
        checkGroup(groups);
        return eachRow((matcher, arguments, row, out) -> {
            ListVector lists = (ListVector) out;
            StructVector rows = (StructVector) lists.elements();
            for (boolean found = matcher.findFirst(row); found; found = matcher.findNext()) {
                for (int i = 0; i < groups; i++) {
                    appendOrNull(matcher, i + 1, rows.members().get(i));
                }
                rows.extend(1);
            }
            lists.endList();
        });
    }

    /** Gives the parts between matches. */
    public Kernel split() {
        return eachRow((matcher, arguments, row, out) -> {
            ListVector lists = (ListVector) out;
            int start = 0;
            for (boolean found = matcher.findFirst(row); found; found = matcher.findNext()) {
                if (matcher.end(0) > start && matcher.start(0) < matcher.length()) {
                    append(matcher, start, matcher.start(0), lists.elements());
                    start = matcher.end(0);
                }
            }
            matcher.repair();
            append(matcher, start, matcher.length(), lists.elements());
            lists.endList();
        });
    }

    /** Replaces the first match, or all, by the second argument. In that, {@code \1} stands for the first group. */
    public Kernel replace() {
        RowMatcher matcher = new RowMatcher(pattern, Goal.GROUPS, environment, scratch);
        return (arguments, rows, out) -> {
            TextBuilder result = new TextBuilder(out);
            matcher.beginBatch(arguments.get(0), rows);
            for (int row = 0; row < rows; row++) {
                replace(matcher, arguments.get(1), row, result);
            }
        };
    }

    private void replace(RowMatcher matcher, Column replacements, int row, TextBuilder result) {
        int copied = 0;
        int lastEnd = -1;
        for (boolean found = matcher.findFirst(row); found; found = global && matcher.findNext()) {
            // RE2 takes no empty match right behind another match.
            if (matcher.end(0) != lastEnd) {
                result.append(matcher.data(), matcher.base() + copied, matcher.base() + matcher.start(0));
                expand(replacements.bytes(), replacements.id(row), matcher, result);
                copied = matcher.end(0);
                lastEnd = copied;
            }
        }
        matcher.repair();
        result.append(matcher.data(), matcher.base() + copied, matcher.base() + matcher.length());
        result.finish();
    }

    private void expand(BytesVector replacements, int id, RowMatcher matcher, TextBuilder result) {
        Buffer data = replacements.data();
        long at = replacements.start(id);
        long end = replacements.start(id + 1);
        while (at < end) {
            byte b = data.byteAt(at++);
            int escaped = b == '\\' && at < end ? data.byteAt(at) : ' ';
            if (escaped >= '0' && escaped <= '9') {
                int group = checkGroup(escaped - '0');
                if (matcher.start(group) >= 0) {
                    long base = matcher.base();
                    result.append(matcher.data(), base + matcher.start(group), base + matcher.end(group));
                }
                at++;
            } else {
                result.append(b);
                at += escaped == '\\' ? 1 : 0;
            }
        }
    }

    private Kernel test(Goal goal) {
        RowMatcher matcher = new RowMatcher(pattern, goal, environment, scratch);
        return (arguments, rows, out) -> {
            LongVector results = (LongVector) out;
            int first = results.extend(rows);
            matcher.beginBatch(arguments.get(0), rows);
            for (int row = 0; row < rows; row++) {
                results.set(first + row, matcher.findOnly(row) ? 1 : 0);
            }
        };
    }

    private Kernel eachRow(RowWriter writer) {
        RowMatcher matcher = new RowMatcher(pattern, Goal.GROUPS, environment, scratch);
        return (arguments, rows, out) -> {
            matcher.beginBatch(arguments.get(0), rows);
            for (int row = 0; row < rows; row++) {
                writer.write(matcher, arguments, row, out);
            }
        };
    }

    private boolean hasGroup(long group) {
        return group >= 0 && group <= pattern.groupCount();
    }

    private int checkGroup(long group) {
        if (!hasGroup(group)) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "The regular expression has no group %d, only %d".formatted(group, pattern.groupCount()));
        }
        return (int) group;
    }

    private static long group(List<Column> arguments, int row) {
        return arguments.size() > 1
                ? arguments.get(1).longs().get(arguments.get(1).id(row))
                : 0;
    }

    private static void append(RowMatcher matcher, int start, int end, Vector out) {
        ((BytesVector) out).append(matcher.data(), matcher.base() + start, end - start);
    }

    private static void appendOrNull(RowMatcher matcher, int group, Vector out) {
        if (matcher.start(group) < 0) {
            out.appendNull();
        } else {
            append(matcher, matcher.start(group), matcher.end(group), out);
        }
    }

    private static void appendOrEmpty(RowMatcher matcher, int group, Vector out) {
        if (matcher.start(group) < 0) {
            ((BytesVector) out).extend(0);
        } else {
            append(matcher, matcher.start(group), matcher.end(group), out);
        }
    }
}
