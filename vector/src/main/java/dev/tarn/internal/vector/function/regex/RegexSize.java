package dev.tarn.internal.vector.function.regex;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses regular expressions that would compile to a huge program. RE2/J writes out counted repetitions with no
 * limit, so that <code>((a{999}){999}){999}</code> would exhaust the host's heap, and it recurses over the result.
 */
final class RegexSize {
    private static final int LARGEST_PROGRAM = 5_000;
    private static final int DEEPEST_NESTING = 100;
    private static final Pattern COUNT = Pattern.compile("\\{(\\d{1,9})(?:,(\\d{0,9}))?}");

    private RegexSize() {}

    /** Reads just enough of the syntax to estimate the size. Whatever is malformed is left for RE2/J to report. */
    static void check(String source) {
        Deque<Long> enclosing = new ArrayDeque<>();
        Matcher count = COUNT.matcher(source);
        long size = 0;
        long lastItem = 0;
        int at = 0;
        while (at < source.length()) {
            char c = source.charAt(at);
            int next = endOfItem(source, at);
            if (c == '(') {
                enclosing.push(size);
            } else if (c == ')' && !enclosing.isEmpty()) {
                // A group of flags alone, such as (?i), lets a count reach back to the item before it.
                lastItem = Math.max(lastItem, ++size - enclosing.pop());
            } else if (c == '{' && count.region(at, source.length()).lookingAt()) {
                String most = count.group(2) == null || count.group(2).isEmpty() ? count.group(1) : count.group(2);
                long times = Math.max(1, Long.parseLong(most));
                size += lastItem * (times - 1);
                lastItem *= times;
                next = count.end();
            } else {
                size += c == '[' ? 1 : next - at;
                lastItem = "?*+imsU-\\".indexOf(c) >= 0 && isFlagOrEmpty(source, at) ? lastItem : 1;
            }
            if (size > LARGEST_PROGRAM || enclosing.size() > DEEPEST_NESTING) {
                throw new TarnException(
                        ErrorKind.LIMIT_EXCEEDED,
                        "A regular expression may have %d levels of groups, and %d items once its repetitions are written out"
                                .formatted(DEEPEST_NESTING, LARGEST_PROGRAM));
            }
            at = next;
        }
    }

    /** Returns whether the item may be something other than a character to match. */
    private static boolean isFlagOrEmpty(String source, int at) {
        int start = at;
        while (start > 0 && "imsU-".indexOf(source.charAt(start)) >= 0) {
            start--;
        }
        return "?*+".indexOf(source.charAt(start)) >= 0 || source.startsWith("\\Q\\E", at);
    }

    private static int endOfItem(String source, int at) {
        if (source.startsWith("\\Q", at)) {
            return past(source, "\\E", at);
        }
        if (source.charAt(at) == '\\') {
            return source.startsWith("x{", at + 1) ? past(source, "}", at) : at + 2;
        }
        if (source.charAt(at) != '[') {
            return at + 1;
        }
        int end = at + (source.startsWith("[^", at) ? 2 : 1);
        do {
            boolean named = source.startsWith("[:", end) && source.indexOf(":]", end) >= 0;
            end = named ? past(source, ":]", end) : end + (source.startsWith("\\", end) ? 2 : 1);
        } while (end < source.length() && source.charAt(end) != ']');
        return end + 1;
    }

    private static int past(String source, String closer, int from) {
        int found = source.indexOf(closer, from);
        return found < 0 ? source.length() : found + closer.length();
    }
}
