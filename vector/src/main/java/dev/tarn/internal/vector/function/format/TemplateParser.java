package dev.tarn.internal.vector.function.format;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a template: C's with {@code %}, or Python's with braces. */
final class TemplateParser {
    private static final Pattern PERCENT = Pattern.compile(
            "%(?:(?<argument>[1-9]\\d{0,8})\\$)?(?<flags>[-+0 #,'_]*+)(?<width>\\*|\\d{1,9})?(?:\\.(?<precision>\\*|\\d{0,9}))?"
                    + "(?:hh?|ll?|[jztL])?(?<style>[a-zA-Z])");
    private static final Pattern BRACES = Pattern.compile(
            "\\{(?<argument>\\d{0,9})(?::(?:(?<fill>[^{}])?(?<align>[<>^=]))?(?<sign>[-+ ])?(?<early>[,_']|t[ -~])?(?<alternate>#)?(?<zero>0)?"
                    + "(?<width>\\d{1,9}|\\{\\d{0,9}})?(?<late>[,_])?(?:\\.(?<precision>\\d{1,9}|\\{\\d{0,9}}))?(?<style>[a-zA-Z])?)?}");

    private final String source;
    private final List<Type> types;
    private int nextArgument;

    TemplateParser(String source, List<Type> types) {
        this.source = source;
        this.types = types;
    }

    Template percents() {
        return parse("%", PERCENT, this::percent);
    }

    Template braces() {
        return parse("{}", BRACES, this::brace);
    }

    /** Any of the {@code marks} begins a placeholder, or stands for itself if it is doubled. */
    private Template parse(String marks, Pattern syntax, Function<Matcher, Placeholder> reader) {
        List<byte[]> texts = new ArrayList<>();
        List<Placeholder> placeholders = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        Matcher matcher = syntax.matcher(source);
        int at = 0;
        while (at < source.length()) {
            char c = source.charAt(at);
            if (marks.indexOf(c) < 0) {
                text.append(c);
                at++;
            } else if (at + 1 < source.length() && source.charAt(at + 1) == c) {
                text.append(c);
                at += 2;
            } else if (matcher.region(at, source.length()).lookingAt()) {
                texts.add(text.toString().getBytes(StandardCharsets.UTF_8));
                text.setLength(0);
                placeholders.add(checked(reader.apply(matcher), matcher.group()));
                at = matcher.end();
            } else {
                throw invalid("has no placeholder at %s. For the character itself, write it twice"
                        .formatted(ValueText.quote(source.substring(at))));
            }
        }
        texts.add(text.toString().getBytes(StandardCharsets.UTF_8));
        return new Template(texts, placeholders, types);
    }

    private Placeholder percent(Matcher parts) {
        String flags = parts.group("flags");
        Placeholder.Size width = size(parts.group("width"), Placeholder.Size.ZERO);
        Placeholder.Size precision = size(parts.group("precision"), Placeholder.Size.NONE);
        String place = parts.group("argument");
        int argument = argument(place == null ? nextArgument++ : Integer.parseInt(place) - 1);
        char style = parts.group("style").charAt(0);
        char separator =
                style == 'd' && "".equals(parts.group("precision")) ? '.' : first(flags.replaceAll("[^,'_]", ""));
        boolean left = flags.contains("-");
        boolean zeros = flags.contains("0") && !left && types.get(argument) != Type.Scalar.VARCHAR;
        return new Placeholder(
                argument,
                zeros ? '0' : ' ',
                left
                        ? Placeholder.Alignment.LEFT
                        : zeros ? Placeholder.Alignment.AFTER_SIGN : Placeholder.Alignment.RIGHT,
                flags.contains("+") ? '+' : flags.contains(" ") ? ' ' : 0,
                flags.contains("#"),
                separator,
                width,
                precision,
                style == 'i' ? 'd' : style,
                true);
    }

    private Placeholder brace(Matcher parts) {
        int argument = numbered(parts.group("argument"));
        boolean zeros = parts.group("zero") != null;
        String fill = parts.group("fill");
        String early = parts.group("early");
        char sign = first(parts.group("sign"));
        Placeholder.Alignment alignment = switch (zeros ? '=' : first(parts.group("align"))) {
            case '<' -> Placeholder.Alignment.LEFT;
            case '>' -> Placeholder.Alignment.RIGHT;
            case '^' -> Placeholder.Alignment.CENTER;
            case '=' -> Placeholder.Alignment.AFTER_SIGN;
            default -> Placeholder.Alignment.DEFAULT;
        };
        return new Placeholder(
                argument,
                zeros ? '0' : fill == null ? ' ' : fill.codePointAt(0),
                alignment,
                sign == '-' ? 0 : sign,
                parts.group("alternate") != null,
                early == null ? first(parts.group("late")) : early.charAt(early.length() - 1),
                size(parts.group("width"), Placeholder.Size.ZERO),
                size(parts.group("precision"), Placeholder.Size.NONE),
                first(parts.group("style")),
                false);
    }

    private Placeholder.Size size(@Nullable String text, Placeholder.Size otherwise) {
        if (text == null) {
            return otherwise;
        }
        if (!text.equals("*") && !text.startsWith("{")) {
            return new Placeholder.Size(text.isEmpty() ? 0 : Integer.parseInt(text), false);
        }
        int argument = numbered(text.replaceAll("\\D", ""));
        if (!types.get(argument).isInteger()) {
            throw invalid("needs an integer for a width or a precision");
        }
        return new Placeholder.Size(argument, true);
    }

    private int numbered(String digits) {
        return argument(digits.isEmpty() ? nextArgument++ : Integer.parseInt(digits));
    }

    private int argument(int index) {
        if (index >= types.size()) {
            throw invalid("needs more values than the " + types.size() + " given");
        }
        return index;
    }

    private Placeholder checked(Placeholder placeholder, String written) {
        Type type = types.get(placeholder.argument());
        String styles = type == Type.Scalar.VARCHAR
                ? "s"
                : type == Type.Scalar.DOUBLE ? "eEfFgG" : type == Type.Scalar.BOOLEAN ? "sdxXobB" : "dxXobBcnLeEfFgG";
        if (placeholder.style() != 0 && styles.indexOf(placeholder.style()) < 0) {
            throw invalid("has %s for a %s, whose letters are %s"
                    .formatted(written, type, String.join(", ", styles.split(""))));
        }
        return placeholder;
    }

    private static char first(@Nullable String text) {
        return text == null || text.isEmpty() ? 0 : text.charAt(0);
    }

    private TarnException invalid(String fault) {
        return new TarnException(ErrorKind.INVALID_DATA, "The format %s %s.".formatted(ValueText.quote(source), fault));
    }
}
