package dev.tarn.internal.vector.function.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What each function should give for a text, from RE2/J's matches in it as a string. */
final class Re2Oracle {
    private record Match(int start, int end, List<@Nullable String> groups) {
        String group(int group) {
            return Objects.requireNonNullElse(groups.get(group), "");
        }
    }

    private final Pattern pattern;
    private final String text;
    private final List<Match> matches = new ArrayList<>();

    Re2Oracle(Pattern pattern, String text) {
        this.pattern = pattern;
        this.text = text;
        Matcher matcher = pattern.matcher(text);
        int from = 0;
        while (from <= text.length() && matcher.find(from)) {
            @Nullable String[] groups = new String[pattern.groupCount() + 1];
            Arrays.setAll(groups, matcher::group);
            matches.add(new Match(matcher.start(), matcher.end(), Arrays.asList(groups)));
            from = matcher.end();
            if (matcher.start() == from) {
                from = from < text.length() ? text.offsetByCodePoints(from, 1) : from + 1;
            }
        }
    }

    boolean isFound() {
        return !matches.isEmpty();
    }

    boolean matchesWhole() {
        return pattern.matches(text);
    }

    String extract(int group) {
        return matches.isEmpty() ? "" : matches.get(0).group(group);
    }

    List<@Nullable String> extractAll(int group) {
        List<@Nullable String> all = new ArrayList<>();
        matches.forEach(match -> all.add(match.groups().get(group)));
        return all;
    }

    List<String> split() {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (Match match : matches) {
            if (match.end() > start && match.start() < text.length()) {
                parts.add(text.substring(start, match.start()));
                start = match.end();
            }
        }
        parts.add(text.substring(start));
        return parts;
    }

    /** Replaces matches by their first groups, each in angle brackets. */
    String replace(int groups, boolean global) {
        StringBuilder result = new StringBuilder();
        int lastEnd = -1;
        for (Match match : matches) {
            if (match.end() != lastEnd && (global || lastEnd < 0)) {
                result.append(text, Math.max(0, lastEnd), match.start());
                for (int group = 0; group < groups; group++) {
                    result.append('<').append(match.group(group)).append('>');
                }
                lastEnd = match.end();
            }
        }
        return result.append(text, Math.max(0, lastEnd), text.length()).toString();
    }
}
