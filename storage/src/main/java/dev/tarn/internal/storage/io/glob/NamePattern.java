package dev.tarn.internal.storage.io.glob;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A pattern for one name. The JDK's own matches only local paths, and a key in a store need not be one. */
final class NamePattern {
    private static final Pattern SPECIAL = Pattern.compile("[*?\\[{]");

    /** An escaped character, a class such as {@code [!a-z]}, or any one character. */
    private static final Pattern TOKEN = Pattern.compile("\\\\(.)|\\[(!?)([^\\]]+)]|.", Pattern.DOTALL);

    private final Pattern regex;
    private final boolean findsHidden;

    /** @throws PatternSyntaxException if a bracket or a brace is not closed */
    NamePattern(String glob) {
        StringBuilder translated = new StringBuilder();
        int braces = 0;
        for (Matcher token = TOKEN.matcher(glob); token.find(); ) {
            String text = token.group();
            if (token.group(1) != null) {
                translated.append(Pattern.quote(token.group(1)));
            } else if (token.group(3) != null) {
                translated.append(token.group(2).isEmpty() ? "[" : "[^");
                translated
                        .append(token.group(3).replaceAll("[\\\\\\[&^]", "\\\\$0"))
                        .append(']');
            } else if (text.equals("{")) {
                braces++;
                translated.append("(?:");
            } else if (braces > 0 && (text.equals("}") || text.equals(","))) {
                braces -= text.equals("}") ? 1 : 0;
                translated.append(text.equals("}") ? ')' : '|');
            } else {
                translated.append(
                        switch (text) {
                            case "*" -> ".*";
                            case "?" -> ".";
                            case "[" -> throw new PatternSyntaxException("Missing ']'", glob, token.start());
                            default -> Pattern.quote(text);
                        });
            }
        }
        this.regex = Pattern.compile(translated.toString().replaceAll("(?:\\.\\*)+", ".*"), Pattern.DOTALL);
        this.findsHidden = glob.startsWith(".");
    }

    static boolean hasWildcard(String name) {
        return SPECIAL.matcher(name).find();
    }

    /** Returns what a name must start with, whether it is matched by this pattern or spelled as it is. */
    static String fixedStart(String glob) {
        return glob.split("[*?\\[{\\\\]", 2)[0];
    }

    boolean matches(String name) {
        return (findsHidden || !name.startsWith(".")) && regex.matcher(name).matches();
    }
}
