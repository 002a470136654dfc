package dev.tarn.internal.vector.function.text;

/** Words the pattern of GLOB as a regular expression. One that ends within a set or an escape matches nothing. */
public final class GlobPattern {
    private static final String NOTHING = "x\\A";

    private final int[] pattern;
    private int next;

    private GlobPattern(String pattern) {
        this.pattern = pattern.codePoints().toArray();
    }

    public static String asRegex(String glob) {
        GlobPattern reader = new GlobPattern(glob);
        StringBuilder regex = new StringBuilder();
        while (reader.next < reader.pattern.length) {
            regex.append(reader.element());
        }
        return regex.toString();
    }

    private String element() {
        int character = pattern[next++];
        return switch (character) {
            case '*' -> ".*";
            case '?' -> ".";
            case '[' -> set();
            case '\\' -> next < pattern.length ? literal(pattern[next++]) : NOTHING;
            default -> literal(character);
        };
    }

    /** A closing bracket that comes first is a member. */
    private String set() {
        boolean negated = next < pattern.length && pattern[next] == '!';
        next += negated ? 1 : 0;
        StringBuilder members = new StringBuilder();
        for (int first = next; next < pattern.length && (next == first || pattern[next] != ']'); ) {
            int low = pattern[next];
            boolean range = next + 2 < pattern.length && pattern[next + 1] == '-' && pattern[next + 2] != ']';
            int high = range ? pattern[next + 2] : low;
            members.append(low <= high ? literal(low) + "-" + literal(high) : "");
            next += range ? 3 : 1;
        }
        if (next++ == pattern.length) {
            return NOTHING;
        }
        return members.isEmpty() ? (negated ? "." : NOTHING) : (negated ? "[^" : "[") + members + "]";
    }

    private static String literal(int character) {
        return "\\x{" + Integer.toHexString(character) + "}";
    }
}
