package dev.tarn.shell.format;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;

/** Text as a terminal shows it. */
public final class ScreenText {
    /** What would move the cursor, command the terminal or reverse the rest of the line. */
    private static final Pattern CONTROL =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    private ScreenText() {}

    /** Returns the text on one line, with its control characters spelled out. */
    public static String escape(String text) {
        return isPlain(text)
                ? text
                : CONTROL.matcher(text)
                        .replaceAll(match ->
                                Matcher.quoteReplacement(spell(match.group().charAt(0))));
    }

    private static String spell(char control) {
        return switch (control) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(control);
        };
    }

    /** Returns how many of the terminal's cells escaped text takes: two for a Chinese character or an emoji, none for an accent. */
    static int width(String text) {
        return isPlain(text)
                ? text.length()
                : text.codePoints()
                        .map(point -> Math.max(0, WCWidth.wcwidth(point)))
                        .sum();
    }

    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }
}
