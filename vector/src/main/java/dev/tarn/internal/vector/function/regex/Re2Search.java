package dev.tarn.internal.vector.function.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;

/** Searches one text with RE2/J, and speaks of positions in its UTF-8. RE2/J's own matcher of bytes misjudges {@code ^}. */
final class Re2Search {
    private final String text;
    private final Matcher matcher;
    /** One place in the text, counted both ways. It moves only as far as the next position is from the last. */
    private int chars;

    private int bytes;

    Re2Search(Pattern pattern, String text) {
        this.text = text;
        this.matcher = pattern.matcher(text);
    }

    boolean search(Goal goal, int from, int[] slots) {
        if (goal == Goal.WHOLE) {
            return matcher.matches();
        }
        boolean found = matcher.find(toChars(from));
        for (int group = 0; found && goal == Goal.GROUPS && 2 * group < slots.length; group++) {
            slots[2 * group] = toBytes(matcher.start(group));
            slots[2 * group + 1] = toBytes(matcher.end(group));
        }
        return found;
    }

    private int toChars(int position) {
        while (bytes > position) {
            bytes -= width(--chars);
        }
        while (bytes < position) {
            bytes += width(chars++);
        }
        return chars;
    }

    private int toBytes(int index) {
        while (index >= 0 && chars > index) {
            bytes -= width(--chars);
        }
        while (chars < index) {
            bytes += width(chars++);
        }
        return index < 0 ? -1 : bytes;
    }

    /** Each half of a surrogate pair counts for half of its four bytes. */
    private int width(int index) {
        char c = text.charAt(index);
        return c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
    }
}
