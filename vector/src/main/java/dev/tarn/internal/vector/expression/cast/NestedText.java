package dev.tarn.internal.vector.expression.cast;

import dev.tarn.internal.vector.data.type.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes apart the text of a nested value, such as {@code [1, "a", NULL]} or {@code {k=v}}. A backslash escapes one character. */
final class NestedText {
    private NestedText() {}

    /** Returns the text of each element between two brackets, with null for NULL; or null if the text has another form. */
    static @Nullable List<@Nullable Object> elements(String text, String open, String close) {
        List<String> items = items(text, open, close);
        return items == null
                ? null
                : items.stream().<@Nullable Object>map(NestedText::value).toList();
    }

    /** As {@link #elements}, for the keys and values between braces. */
    static @Nullable List<List<@Nullable Object>> pairs(String text, char separator) {
        List<String> items = items(text, "{", "}");
        if (items == null) {
            return null;
        }
        List<List<@Nullable Object>> pairs = new ArrayList<>();
        for (String item : items) {
            int end = endOfElement(item, 0, separator);
            Object key = end < 0 || end == item.length() ? null : value(item.substring(0, end));
            if (key == null) {
                return null;
            }
            pairs.add(Arrays.asList(key, value(item.substring(end + 1))));
        }
        return pairs;
    }

    private static @Nullable List<String> items(String whole, String open, String close) {
        String text = whole.strip();
        if (!text.startsWith(open) || !text.endsWith(close)) {
            return null;
        }
        String inside = text.substring(1, text.length() - 1);
        List<String> items = new ArrayList<>();
        for (int start = inside.isBlank() ? inside.length() + 1 : 0; start <= inside.length(); ) {
            int end = endOfElement(inside, start, ',');
            if (end < 0) {
                return null;
            }
            items.add(inside.substring(start, end));
            start = end + 1;
        }
        return items;
    }

    private static @Nullable Bytes value(String item) {
        String text = item.strip();
        return text.equalsIgnoreCase("null") ? null : Bytes.utf8(unquote(text));
    }

    /** Returns where the next separator outside quotes and brackets is, or the text's end; -1 if those do not balance. */
    private static int endOfElement(String text, int start, char separator) {
        int depth = 0;
        char quote = 0;
        int at = start;
        while (at < text.length() && depth >= 0 && (quote != 0 || depth > 0 || text.charAt(at) != separator)) {
            char c = text.charAt(at++);
            if (quote != 0) {
                at += c == '\\' ? 1 : 0;
                quote = c == quote ? 0 : quote;
            } else if (isQuote(c)) {
                quote = c;
            } else if ("[{(".indexOf(c) >= 0) {
                depth++;
            } else if ("]})".indexOf(c) >= 0) {
                depth--;
            }
        }
        return quote == 0 && depth == 0 ? at : -1;
    }

    private static String unquote(String element) {
        int last = element.length() - 1;
        if (last < 1 || !isQuote(element.charAt(0)) || element.charAt(last) != element.charAt(0)) {
            return element;
        }
        StringBuilder text = new StringBuilder();
        int at = 1;
        while (at < last) {
            at += element.charAt(at) == '\\' ? 1 : 0;
            text.append(element.charAt(at++));
        }
        return text.toString();
    }

    private static boolean isQuote(char c) {
        return c == '"' || c == '\'';
    }
}
