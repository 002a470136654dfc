package dev.tarn.internal.vector.expression.cast;

import static dev.tarn.internal.vector.data.variant.VariantReader.MISSING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantMetadata;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.Expr;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Casts what lies in a VARIANT to other types, one physical value at a time. For one thread.
 *
 * <p>A scalar is cast as a value of its own SQL type would be, and JSON's null is NULL. An array fills an ARRAY, and an
 * object a MAP, or a ROW by name. As text, a string loses its quotes.
 */
final class VariantConversions {
    private final VariantReader reader;
    private final ZoneId zone;
    private final boolean orNull;
    private final VariantPrinter printer;
    private final VariantBuilder builder = new VariantBuilder();

    VariantConversions(VariantReader reader, ZoneId zone, boolean orNull) {
        this.reader = reader;
        this.zone = zone;
        this.orNull = orNull;
        this.printer = new VariantPrinter(zone);
    }

    static @Nullable Object convert(Bytes variant, Type to, ZoneId zone, boolean orNull) {
        VariantReader reader = new VariantReader();
        return new VariantConversions(reader, zone, orNull).convert(reader.read(variant), to, 0);
    }

    @Nullable
    Object convert(int at, Type to, int depth) {
        if (to == Scalar.VARIANT) {
            builder.clear();
            builder.add(reader, at);
            return builder.build();
        }
        VariantKind kind = reader.kind(at);
        if (kind == VariantKind.NULL) {
            return null;
        }
        Object converted = convertPresent(at, kind, to, depth);
        if (converted == null && !orNull) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "Cannot cast the VARIANT %s to %s. TRY_CAST gives NULL for such values."
                            .formatted(ValueText.quote(printer.format(reader, at)), to));
        }
        return converted;
    }

    private @Nullable Object convertPresent(int at, VariantKind kind, Type to, int depth) {
        if (to == Scalar.VARCHAR && (kind.isContainer() || kind.isNumber())) {
            return Bytes.utf8(printer.format(reader, at));
        }
        if (kind == VariantKind.ARRAY) {
            return to instanceof Type.ArrayOf array ? toArray(at, array, depth) : null;
        }
        if (kind == VariantKind.OBJECT) {
            return to instanceof Type.MapOf map
                    ? toMap(at, map, depth)
                    : to instanceof Type.RowOf row ? toRow(at, row, depth) : null;
        }
        Expr.Literal scalar = VariantScalars.read(reader, at);
        return !to.isNested() && Coercion.isCastable(scalar.type(), to)
                ? Conversions.tryConvert(requireNonNull(scalar.value()), scalar.type(), to, zone)
                : null;
    }

    private List<@Nullable Object> toArray(int at, Type.ArrayOf type, int depth) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0, count = reader.enter(at, depth); i < count; i++) {
            elements.add(convert(reader.child(at, i), type.element(), depth + 1));
        }
        return elements;
    }

    private @Nullable List<Object> toMap(int at, Type.MapOf type, int depth) {
        List<Object> entries = new ArrayList<>();
        Set<Object> keys = new HashSet<>();
        for (int i = 0, count = reader.enter(at, depth); i < count; i++) {
            Object key = Conversions.tryConvert(key(at, i), Scalar.VARCHAR, type.key(), zone);
            if (key == null || !keys.add(key)) {
                return null;
            }
            entries.add(Arrays.asList(key, convert(reader.child(at, i), type.value(), depth + 1)));
        }
        return entries;
    }

    private List<@Nullable Object> toRow(int at, Type.RowOf type, int depth) {
        List<@Nullable Object> members = new ArrayList<>();
        for (Field member : type.fields()) {
            int field = fieldNamed(at, member.name());
            members.add(field == MISSING ? null : convert(field, member.type(), depth + 1));
        }
        return members;
    }

    /** A ROW's names have no case, but a key that has the same one comes first. */
    private int fieldNamed(int at, String name) {
        int field = reader.field(at, name.getBytes(UTF_8));
        for (int i = 0; field == MISSING && i < reader.count(at); i++) {
            field = key(at, i).toString().equalsIgnoreCase(name) ? reader.child(at, i) : MISSING;
        }
        return field;
    }

    private Bytes key(int at, int index) {
        VariantMetadata keys = reader.metadata();
        int id = reader.keyId(at, index);
        return new Bytes(Arrays.copyOfRange(keys.bytes(), keys.start(id), keys.start(id) + keys.length(id)));
    }
}
