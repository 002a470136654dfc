package dev.tarn.internal.vector.expression.cast;

import static dev.tarn.internal.vector.data.json.JsonDocument.NONE;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.json.JsonKind;
import dev.tarn.internal.vector.data.json.JsonName;
import dev.tarn.internal.vector.data.json.JsonReader;
import dev.tarn.internal.vector.data.json.JsonReaders;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Casts text to an ARRAY, a MAP or a ROW by reading it as JSON. Text that is not JSON may still spell the value as SQL prints it, such as
 * {@code [a, 'b c', NULL]}. For one thread.
 */
public final class JsonConversion {
    /** Up to so many keys of a map are compared with each other; more go into a set. */
    private static final int FEW_KEYS = 16;

    private final Type target;
    private final boolean orNull;
    private final ZoneId zone;
    private final Arena arena;
    private final boolean takesSqlText;
    private final JsonReader reader;

    /** Converts as CAST does or, with {@code orNull}, as TRY_CAST. */
    public JsonConversion(Type target, boolean orNull, ZoneId zone, Arena arena) {
        this.target = target;
        this.orNull = orNull;
        this.zone = zone;
        this.arena = arena;
        this.takesSqlText = Coercion.isCastable(Scalar.VARCHAR, target);
        this.reader = reader(target);
    }

    public static boolean applies(Type from, Type to) {
        return from == Scalar.VARCHAR && to.isNested() && isReadable(to);
    }

    private static boolean isReadable(Type type) {
        if (type instanceof Type.MapOf map) {
            return !map.key().isNested() && isReadable(map.key()) && isReadable(map.value());
        }
        if (type instanceof Type.RowOf row) {
            return Field.types(row.fields()).stream().allMatch(JsonConversion::isReadable);
        }
        return type instanceof Type.ArrayOf array
                ? isReadable(array.element())
                : Coercion.isCastable(Scalar.VARCHAR, type);
    }

    /** Converts a single value, for those who have no arena. */
    static @Nullable Object convert(Bytes text, Type target, boolean orNull, ZoneId zone) {
        try (MemoryBudget budget = new MemoryBudget(Long.MAX_VALUE);
                Arena arena = budget.newArena()) {
            BytesVector texts = new BytesVector(arena);
            texts.appendValue(text);
            JsonDocument json = new JsonDocument(arena);
            int root = json.parse(texts.data(), 0, texts.length(0));
            Vector out = Vector.create(target, arena);
            new JsonConversion(target, orNull, zone, arena).append(texts, 0, json, root, out);
            return out.getValue(0);
        }
    }

    /** Appends the cast of a text, given what came of parsing it. */
    public void append(BytesVector texts, int id, JsonDocument json, int root, Vector out) {
        if (root != NONE && !isSqlText(json, root)) {
            reader.read(json, root, out);
        } else if (takesSqlText) {
            out.appendValue(convertSqlText(new Bytes(texts.get(id)), target));
        } else if (root != NONE) {
            refuse(json, root, target, "", out);
        } else {
            Object converted = Conversions.convertSqlText(new Bytes(texts.get(id)), target, zone, orNull);
            if (converted == null && !orNull) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "%s is not JSON: %s. Nor is it the text of a %s. TRY_CAST gives NULL for such text."
                                .formatted(ValueText.quote(texts.getString(id)), json.problem(), target));
            }
            out.appendValue(converted);
        }
    }

    /** A comma before the closing bracket is, as SQL text, followed by one more element. */
    private boolean isSqlText(JsonDocument json, int root) {
        if (!takesSqlText || json.kind(root) != JsonKind.ARRAY) {
            return json.kind(root) == JsonKind.STRING;
        }
        long at = json.start(json.last(root)) - 1;
        while (json.data().byteAt(at) <= ' ') {
            at--;
        }
        return json.data().byteAt(at) == ',';
    }

    private @Nullable Object convertSqlText(Bytes text, Type type) {
        Object converted = Conversions.convertSqlText(text, type, zone, orNull);
        if (converted == null && !orNull) {
            throw Conversions.failure(text, Scalar.VARCHAR, type, zone);
        }
        return converted;
    }

    private JsonReader reader(Type type) {
        JsonReader present = type instanceof Type.ArrayOf array
                ? arrays(array)
                : type instanceof Type.MapOf map
                        ? maps(map)
                        : type instanceof Type.RowOf row ? rows(row) : scalars(type);
        return (json, value, out) -> {
            if (value == NONE || json.kind(value) == JsonKind.NULL) {
                out.appendNull();
            } else {
                present.read(json, value, out);
            }
        };
    }

    private JsonReader scalars(Type type) {
        if (type == Scalar.VARIANT) {
            return new VariantParser(arena, orNull)::append;
        }
        if (type == Scalar.VARCHAR) {
            // An array of text has its elements as they are written, whether it is JSON or not.
            return takesSqlText
                    ? (json, value, out) -> json.appendText(value, (BytesVector) out)
                    : JsonReaders.text(arena);
        }
        JsonScalars scalars = new JsonScalars(type, zone, false);
        return (json, value, out) -> {
            if (!scalars.append(json, value, out)) {
                refuse(json, value, type, "", out);
            }
        };
    }

    private JsonReader arrays(Type.ArrayOf type) {
        JsonReader elements = reader(type.element());
        return (json, value, out) -> {
            if (json.kind(value) == JsonKind.ARRAY) {
                ListVector lists = (ListVector) out;
                for (int element = json.first(value); element != NONE; element = json.next(element)) {
                    elements.read(json, element, lists.elements());
                }
                lists.endList();
            } else if (takesSqlText && json.kind(value) == JsonKind.STRING) {
                out.appendValue(convertSqlText(Bytes.utf8(json.getString(value)), type));
            } else {
                refuse(json, value, type, "", out);
            }
        };
    }

    private JsonReader rows(Type.RowOf type) {
        List<JsonName> names =
                Field.names(type.fields()).stream().map(JsonName::new).toList();
        List<JsonReader> members =
                Field.types(type.fields()).stream().map(this::reader).toList();
        return (json, value, out) -> {
            if (json.kind(value) != JsonKind.OBJECT) {
                refuse(json, value, type, "", out);
                return;
            }
            StructVector rows = (StructVector) out;
            for (int i = 0; i < names.size(); i++) {
                members.get(i)
                        .read(
                                json,
                                json.member(value, names.get(i)),
                                rows.members().get(i));
            }
            rows.extend(1);
        };
    }

    private JsonReader maps(Type.MapOf type) {
        JsonReader keyReader = scalars(type.key());
        JsonReader valueReader = reader(type.value());
        Vector keys = Vector.create(type.key(), arena);
        return (json, value, out) -> {
            if (json.kind(value) != JsonKind.OBJECT) {
                refuse(json, value, type, "", out);
                return;
            }
            keys.clear();
            for (int member = json.first(value); member != NONE; member = json.next(member)) {
                keyReader.read(json, member - 1, keys);
            }
            if (keys.mayHaveNulls() || hasDuplicates(keys)) {
                refuse(json, value, type, ": the keys of a map must differ", out);
                return;
            }
            ListVector maps = (ListVector) out;
            StructVector entries = (StructVector) maps.elements();
            for (int member = json.first(value), key = 0; member != NONE; member = json.next(member)) {
                entries.members().get(0).append(keys, key++);
                valueReader.read(json, member, entries.members().get(1));
            }
            entries.extend(keys.size());
            maps.endList();
        };
    }

    private static boolean hasDuplicates(Vector keys) {
        if (keys.size() > FEW_KEYS) {
            Set<Object> seen = new HashSet<>();
            for (int i = 0; i < keys.size(); i++) {
                seen.add(keys.getValue(i));
            }
            return seen.size() < keys.size();
        }
        for (int i = 1; i < keys.size(); i++) {
            for (int j = 0; j < i; j++) {
                if (keys instanceof BytesVector texts ? texts.isEqual(i, texts, j) : keys.compare(i, keys, j) == 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private void refuse(JsonDocument json, int value, Type type, String why, Vector out) {
        if (!orNull) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "Cannot cast %s to %s%s. TRY_CAST gives NULL for such values."
                            .formatted(ValueText.quote(json.getString(value)), type, why));
        }
        out.appendNull();
    }
}
