package dev.tarn.internal.storage.format.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads an array, a map or a row from the text that CAST makes of it, such as {@code [1, NULL]}, <code>{a=1}</code> or <code>{'x': 'a, b'}</code>. */
public record NestedCellReader(Type type, ZoneId zone) implements CellReader {
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public @Nullable Object read(String cell) {
        Cursor cursor = new Cursor(cell.strip(), zone);
        Object value = cursor.value(type);
        return cursor.failed || cursor.at < cursor.text.length() ? null : value;
    }

    @Override
    public String misfit() {
        return "does not fit the type " + type + ".";
    }

    private static final class Cursor {
        private final String text;
        private final ZoneId zone;
        private int at;
        private boolean failed;

        Cursor(String text, ZoneId zone) {
            this.text = text;
            this.zone = zone;
        }

        @Nullable
        Object value(Type type) {
            if (!type.isNested()) {
                return scalar(type);
            }
            if (accept("NULL")) {
                return null;
            }
            boolean isArray = type instanceof Type.ArrayOf;
            List<@Nullable Object> items = new ArrayList<>();
            expect(isArray ? "[" : "{");
            while (!failed && !accept(isArray ? "]" : "}")) {
                if (!items.isEmpty()) {
                    expect(",");
                }
                items.add(item(type, items.size()));
            }
            failed |= type instanceof Type.RowOf row
                    && items.size() != row.fields().size();
            failed |= type instanceof Type.MapOf
                    && !failed
                    && items.stream()
                                    .map(entry -> ((List<?>) requireNonNull(entry)).get(0))
                                    .filter(Objects::nonNull)
                                    .distinct()
                                    .count()
                            < items.size();
            return items;
        }

        private @Nullable Object item(Type container, int index) {
            if (container instanceof Type.ArrayOf array) {
                return value(array.element());
            }
            if (container instanceof Type.MapOf map) {
                Object key = value(map.key());
                expect("=");
                return Arrays.asList(key, value(map.value()));
            }
            List<Field> members = ((Type.RowOf) container).fields();
            failed |= index >= members.size();
            if (failed) {
                return null;
            }
            expect("'" + members.get(index).name() + "':");
            return value(members.get(index).type());
        }

        private @Nullable Object scalar(Type type) {
            boolean quoted = accept("'") || accept("\"");
            String item = quoted ? unquote() : upTo(",=]}", false).strip();
            if (!quoted && item.equalsIgnoreCase("NULL")) {
                return null;
            }
            at += quoted ? 1 : 0;
            Object value = quoted || !item.isEmpty() ? DeclaredReader.readIso(item, type, zone) : null;
            failed |= value == null;
            return value;
        }

        /** Reads on to the closing quote. Within double quotes, an escape means what it does in JSON if the string is JSON. */
        private String unquote() {
            int open = at - 1;
            String item = upTo(text.substring(open, at), true);
            if (text.charAt(open) != '"' || item.length() == at - open - 1 || at == text.length()) {
                return item;
            }
            try (JsonParser json = JSON.createParser(text.substring(open, at + 1))) {
                return json.nextTextValue();
            } catch (IOException notJson) {
                return item;
            }
        }

        private String upTo(String ends, boolean escapes) {
            StringBuilder item = new StringBuilder();
            while (at < text.length() && ends.indexOf(text.charAt(at)) < 0) {
                at += escapes && text.charAt(at) == '\\' && at + 1 < text.length() ? 1 : 0;
                item.append(text.charAt(at++));
            }
            return item.toString();
        }

        private boolean accept(String token) {
            while (text.startsWith(" ", at)) {
                at++;
            }
            boolean found = text.regionMatches(true, at, token, 0, token.length());
            at += found ? token.length() : 0;
            return found;
        }

        private void expect(String token) {
            failed |= !accept(token);
        }
    }
}
