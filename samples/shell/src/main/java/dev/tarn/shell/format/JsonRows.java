package dev.tarn.shell.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.tarn.ResultColumn;
import dev.tarn.Row;
import java.io.IOException;
import java.io.Writer;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One JSON object on each line. Numbers keep all their digits; lists, maps and rows nest. */
final class JsonRows implements RowWriter {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build()
            .setRootValueSeparator("");

    private static final Pattern STRING_OR_NOT_FINITE = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(NaN|-?Infinity)");

    private final List<String> keys;
    private final List<Shape> shapes;
    private final JsonGenerator json;

    /** What a Java value does not tell of its type: a VARIANT comes as a string, and a ROW as a map. */
    private record Shape(boolean isVariant, boolean isMap, Map<String, Shape> members) {
        static Shape of(ResultColumn column) {
            Map<String, Shape> members = new HashMap<>();
            column.children().forEach(child -> members.put(child.name(), of(child)));
            return new Shape(column.type().equals("VARIANT"), column.type().startsWith("MAP<"), members);
        }

        Shape under(@Nullable Object key) {
            return requireNonNull(members.get(isMap ? "value" : key));
        }
    }

    JsonRows(List<ResultColumn> columns, Writer out) throws IOException {
        keys = distinct(columns.stream().map(ResultColumn::name).toList());
        shapes = columns.stream().map(Shape::of).toList();
        json = JSON.createGenerator(out);
    }

    /** Numbers the repeats of a name, as a reader of JSON would keep only one of them. */
    private static List<String> distinct(List<String> names) {
        Set<String> written = new HashSet<>(names);
        Map<String, Integer> repeats = new HashMap<>();
        Set<String> keys = new LinkedHashSet<>();
        for (String name : names) {
            String key = name;
            while ((!key.equals(name) && written.contains(key)) || !keys.add(key)) {
                key = name + "_" + repeats.merge(name, 1, Integer::sum);
            }
        }
        return List.copyOf(keys);
    }

    @Override
    public void write(Row row) throws IOException {
        json.writeStartObject();
        for (int column = 0; column < keys.size(); column++) {
            json.writeFieldName(keys.get(column));
            Object value = row.get(column);
            if (value != null && shapes.get(column).isVariant()) {
                writeVariant(requireNonNull(row.getString(column)));
            } else if (value instanceof TemporalAccessor || value instanceof TemporalAmount) {
                json.writeString(row.getString(column));
            } else {
                writeValue(value, shapes.get(column));
            }
        }
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
    }

    private void writeValue(@Nullable Object value, Shape shape) throws IOException {
        if (shape.isVariant() && value instanceof String text) {
            writeVariant(text);
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                writeValue(element, shape.under("element"));
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName(
                        entry.getKey() instanceof byte[] bytes
                                ? Base64.getEncoder().encodeToString(bytes)
                                : String.valueOf(entry.getKey()));
                writeValue(entry.getValue(), shape.under(entry.getKey()));
            }
            json.writeEndObject();
        } else if (value == null || value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
            json.writeObject(value);
        } else {
            json.writeString(value.toString());
        }
    }

    /** A VARIANT's text is JSON but for a bare NaN or infinity. */
    private void writeVariant(String text) throws IOException {
        json.writeRawValue(
                STRING_OR_NOT_FINITE.matcher(text).replaceAll(found -> found.start(1) < 0 ? "$0" : "\"$0\""));
    }
}
