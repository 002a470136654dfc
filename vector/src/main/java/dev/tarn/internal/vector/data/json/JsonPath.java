package dev.tarn.internal.vector.data.json;

import com.fasterxml.jackson.core.JsonPointer;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A path such as {@code $.items[0]."unit price"}, into JSON text or a VARIANT. */
public record JsonPath(List<Step> steps) {
    public static final JsonPath ROOT = new JsonPath(List.of());

    private static final Pattern STEP = Pattern.compile("""
            (?<descendants> \\.\\*\\* | \\.\\.\\* | \\.\\.(?=\\[) | \\.(?=\\.[^.]) )
            | (?<members> \\.\\* ) | (?<elements> \\[\\*] )
            | \\."(?<quoted> (?: \\\\["\\\\] | [^"] )*+ )" | \\.(?<name> [^.\\["*]++ )
            | \\[ (?<index> -?\\d{1,9} ) ] | \\[\\# (?<fromEnd> -\\d{1,9} )? ]
            """, Pattern.COMMENTS);

    private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\])");

    /** One step down from a value. */
    public sealed interface Step {}

    /** An object's member. */
    public record Member(JsonName name) implements Step {}

    /** An array's element. The first is 0, and the last -1. */
    public record Element(int index) implements Step {}

    /** A step of a JSON pointer that is a number: an array's element, or an object's member. */
    public record MemberOrElement(JsonName name, int index) implements Step {}

    /** A step that leads to any number of values. */
    public enum Wildcard implements Step {
        /** {@code .*} */
        MEMBERS,
        /** {@code [*]} */
        ELEMENTS,
        /** {@code .**} or {@code ..}: all that a value holds, level by level. Unless this is the last step, the value itself comes first. */
        DESCENDANTS
    }

    /**
     * Text that starts with a slash is a JSON pointer; other text without a {@code $} is the name of one member.
     *
     * @throws TarnException when it starts with {@code $} and is no path
     */
    public static JsonPath parse(String path) {
        List<Step> steps = new ArrayList<>();
        if (path.startsWith("/")) {
            for (JsonPointer rest = JsonPointer.compile(path); !rest.matches(); rest = rest.tail()) {
                JsonName name = new JsonName(rest.getMatchingProperty());
                steps.add(
                        rest.mayMatchElement() ? new MemberOrElement(name, rest.getMatchingIndex()) : new Member(name));
            }
        } else if (path.startsWith("$")) {
            Matcher step = STEP.matcher(path);
            for (int at = 1; at < path.length(); at = step.end()) {
                if (!step.region(at, path.length()).lookingAt()) {
                    throw new TarnException(
                            ErrorKind.INVALID_DATA,
                            "The JSON path '%s' is not understood at character %d. Its steps may be .name, .\"name\", [index], .*, [*] and .**."
                                    .formatted(path, at + 1));
                }
                steps.add(stepOf(step));
            }
        } else {
            steps.add(new Member(new JsonName(path)));
        }
        return new JsonPath(List.copyOf(steps));
    }

    private static Step stepOf(Matcher step) {
        if (step.group("descendants") != null) {
            return Wildcard.DESCENDANTS;
        }
        if (step.group("members") != null) {
            return Wildcard.MEMBERS;
        }
        if (step.group("elements") != null) {
            return Wildcard.ELEMENTS;
        }
        if (step.group("quoted") != null) {
            return new Member(new JsonName(ESCAPE.matcher(step.group("quoted")).replaceAll("$1")));
        }
        if (step.group("name") != null) {
            return new Member(new JsonName(step.group("name")));
        }
        if (step.group("index") != null) {
            return new Element(Integer.parseInt(step.group("index")));
        }
        // [#] is the place behind the last element, where there is never one.
        int back = Integer.parseInt(Objects.requireNonNullElse(step.group("fromEnd"), "0"));
        return new Element(back == 0 ? Integer.MAX_VALUE : back);
    }

    /** As {@link #hasWildcard()}, and false for text that is no path, which is an error only for a row that asks for it. */
    public static boolean hasWildcard(String path) {
        try {
            return parse(path).hasWildcard();
        } catch (TarnException e) {
            return false;
        }
    }

    /** Returns whether the path leads to a list of values, and not to one or none. */
    public boolean hasWildcard() {
        return steps.stream().anyMatch(Wildcard.class::isInstance);
    }
}
