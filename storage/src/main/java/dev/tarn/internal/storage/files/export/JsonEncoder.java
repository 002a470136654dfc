package dev.tarn.internal.storage.files.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.expression.cast.VariantPrinter;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.commons.io.output.StringBuilderWriter;
import org.jspecify.annotations.Nullable;

/** Writes one object on each line. Numbers keep all their digits, NaN and infinities are strings, and bytes are Base64. */
final class JsonEncoder implements Encoder {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator("");

    private final Writer out;
    private final List<Field> columns;
    private final ZoneId zone;

    JsonEncoder(Writer out, List<Field> columns, ZoneId zone) {
        this.out = out;
        this.columns = columns;
        this.zone = zone;
    }

    @Override
    public Part newPart() {
        return this::write;
    }

    private void write(Batch batch) throws IOException {
        for (int row = 0; row < batch.rows(); ) {
            StringBuilderWriter lines = new StringBuilderWriter();
            try (JsonGenerator json = JSON.createGenerator(lines)) {
                while (row < batch.rows() && lines.getBuilder().length() < CHUNK_CHARS) {
                    int at = row++;
                    writeObject(json, columns, column -> batch.column(column).getValue(at));
                    json.writeRaw('\n');
                }
            }
            append(lines.toString());
        }
    }

    private synchronized void append(String lines) throws IOException {
        out.write(lines);
    }

    private void writeObject(JsonGenerator json, List<Field> fields, IntFunction<@Nullable Object> values)
            throws IOException {
        json.writeStartObject();
        for (int i = 0; i < fields.size(); i++) {
            json.writeFieldName(fields.get(i).name());
            writeValue(json, values.apply(i), fields.get(i).type());
        }
        json.writeEndObject();
    }

    private void writeValue(JsonGenerator json, @Nullable Object value, Type type) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (type instanceof Type.RowOf row) {
            writeObject(json, row.fields(), ((List<?>) value)::get);
        } else if (type instanceof Type.ArrayOf array) {
            json.writeStartArray();
            for (Object element : (List<?>) value) {
                writeValue(json, element, array.element());
            }
            json.writeEndArray();
        } else if (type instanceof Type.MapOf map) {
            json.writeStartObject();
            for (Object entry : (List<?>) value) {
                json.writeFieldName(text(((List<?>) entry).get(0), map.key()));
                writeValue(json, ((List<?>) entry).get(1), map.value());
            }
            json.writeEndObject();
        } else if (type == Type.Scalar.VARIANT) {
            json.writeRawValue(VariantPrinter.formatStrictly((Bytes) value, zone));
        } else if (type == Type.Scalar.BOOLEAN
                || (type.isNumeric() && !(value instanceof Double number && !Double.isFinite(number)))) {
            json.writeRawValue(text(value, type));
        } else {
            json.writeString(text(value, type));
        }
    }

    private String text(@Nullable Object value, Type type) {
        return type == Type.Scalar.VARBINARY && value instanceof Bytes bytes
                ? Base64.getEncoder().encodeToString(bytes.array())
                : ValueText.format(value, type, zone);
    }

    @Override
    public void finish() throws IOException {
        out.close();
    }
}
