package dev.tarn.internal.storage.io.glob;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that {@code key=value} directories give to the files below them, in alphabetical order. */
public final class PathPartitions {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Set<String> NULLS = Set.of("NULL", NULL, "__DEFAULT_PARTITION__");
    /** Only a number's one plain spelling counts, so that {@code hh=07} keeps its zero. */
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,17}");

    private static final Pattern DATE = Pattern.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}");
    private static final Pattern LONE_PERCENT = Pattern.compile("%(?![0-9a-fA-F]{2})");

    private final List<Field> fields = new ArrayList<>();

    /** Takes the directories on the way to each file. */
    public PathPartitions(List<List<String>> files) {
        Map<String, Set<@Nullable String>> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (List<String> file : files) {
            parse(file)
                    .forEach((key, text) -> texts.computeIfAbsent(key, unused -> new HashSet<>())
                            .add(text));
        }
        texts.forEach((key, all) -> {
            fields.add(
                    new Field(key, typeOf(all.stream().filter(Objects::nonNull).toList())));
        });
    }

    public List<Field> fields() {
        return fields;
    }

    /** Returns a file's physical value of one of these columns, in whatever type that has been given. A key that its path lacks is NULL. */
    public static @Nullable Object value(List<String> directories, Field column, String file, ZoneId zone) {
        String text = parse(directories).get(column.name());
        Object value = text == null ? null : ValueText.tryParse(text, column.type(), zone);
        if (text != null && value == null) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "%s, column %s: the directory's %s does not fit the type %s."
                            .formatted(file, column.name(), ValueText.quote(text), column.type()));
        }
        return value;
    }

    private static Map<String, @Nullable String> parse(List<String> file) {
        Map<String, @Nullable String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : file) {
            int equals = name.indexOf('=');
            if (equals > 0) {
                String value = name.substring(equals + 1);
                texts.put(unescape(name.substring(0, equals)), NULLS.contains(value) ? null : unescape(value));
            }
        }
        return texts;
    }

    /** Returns the directory for one value, as DuckDB names it. Whatever the texts hold, that is one name, and not a hidden one. */
    public static String directory(String key, @Nullable String value) {
        return escape(key, key.startsWith("."))
                + "="
                + (value == null ? NULL : escape(value, NULLS.stream().anyMatch(value::equalsIgnoreCase)));
    }

    /** Escapes all but the characters that no URL reserves, and the first too if the text would be taken for something else. */
    private static String escape(String text, boolean mistakable) {
        String escaped = URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
        return mistakable ? "%%%02X".formatted((int) text.charAt(0)) + escaped.substring(1) : escaped;
    }

    private static String unescape(String text) {
        return URLDecoder.decode(LONE_PERCENT.matcher(text).replaceAll("%25").replace("+", "%2B"), UTF_8);
    }

    private static Type typeOf(List<String> texts) {
        if (!texts.isEmpty() && texts.stream().allMatch(INTEGER.asMatchPredicate())) {
            return Type.Scalar.BIGINT;
        }
        return !texts.isEmpty() && texts.stream().allMatch(PathPartitions::isDate)
                ? Type.Scalar.DATE
                : Type.Scalar.VARCHAR;
    }

    private static boolean isDate(String text) {
        try {
            return DATE.matcher(text).matches()
                    && LocalDate.parse(text).toString().equals(text);
        } catch (DateTimeParseException noSuchDay) {
            return false;
        }
    }
}
