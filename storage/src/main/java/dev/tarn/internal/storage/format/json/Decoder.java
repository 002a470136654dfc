package dev.tarn.internal.storage.format.json;

import dev.tarn.internal.storage.format.text.BadRow;
import dev.tarn.internal.storage.format.text.CellReader;
import dev.tarn.internal.storage.format.text.ColumnNames;
import dev.tarn.internal.storage.format.text.TimeSpelling;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.expression.cast.VariantParser;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the JSON at one place into physical values. A {@code path} names that place in messages. */
sealed interface Decoder {
    Type type();

    /**
     * Decodes a value that is not null.
     *
     * @throws Misfit if it is not of the type
     */
    Object decodePresent(Json value);

    default @Nullable Object decode(@Nullable Json value) {
        return value == null || value.kind() == Json.Kind.NULL ? null : decodePresent(value);
    }

    /** A value that does not fit its place. Its message continues a sentence that starts with the value. */
    final class Misfit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final String path;
        private final String value;

        Misfit(String path, Json value, String problem) {
            super(problem, null, false, false);
            this.path = path;
            this.value = value.text();
        }

        BadRow in(JsonRecords.Row row) {
            return new BadRow(
                    row.place(),
                    path,
                    value,
                    String.valueOf(getMessage()),
                    row.object().text());
        }
    }

    /** Any type that is not nested. Text takes all values, nested ones as JSON. */
    record OfScalar(String path, CellReader reader) implements Decoder {
        @Override
        public Type type() {
            return reader.type();
        }

        @Override
        public Object decodePresent(Json value) {
            Object decoded = reader.read(value.text());
            if (decoded == null) {
                throw new Misfit(path, value, reader.misfit());
            }
            return decoded;
        }
    }

    /** Bytes, as JSON usually carries them. */
    record OfBase64(String path) implements Decoder {
        @Override
        public Type type() {
            return Type.Scalar.VARBINARY;
        }

        @Override
        public Object decodePresent(Json value) {
            try {
                return new Bytes(Base64.getDecoder().decode(value.text()));
            } catch (IllegalArgumentException e) {
                throw new Misfit(path, value, "is not Base64.");
            }
        }
    }

    /** Any value, as it is. A string stays one, even if it spells JSON. */
    record OfVariant() implements Decoder {
        @Override
        public Type type() {
            return Type.Scalar.VARIANT;
        }

        @Override
        public Object decodePresent(Json value) {
            VariantBuilder builder = new VariantBuilder();
            add(value, builder);
            return builder.build();
        }

        private static void add(Json value, VariantBuilder builder) {
            switch (value.kind()) {
                case NULL -> builder.addNull();
                case BOOLEAN -> builder.addBoolean(Boolean.parseBoolean(value.text()));
                case NUMBER -> VariantParser.addNumber(value.text(), builder);
                case STRING -> builder.addString(value.text());
                case ARRAY -> {
                    builder.beginArray();
                    ((Json.Elements) value).elements().forEach(element -> add(element, builder));
                    builder.end();
                }
                case OBJECT -> {
                    builder.beginObject();
                    ((Json.Members) value).members().forEach((key, member) -> {
                        builder.key(key);
                        add(member, builder);
                    });
                    builder.end();
                }
            }
        }
    }

    /** An array. */
    record OfArray(String path, Decoder element) implements Decoder {
        @Override
        public Type type() {
            return new Type.ArrayOf(element.type());
        }

        @Override
        public Object decodePresent(Json value) {
            if (!(value instanceof Json.Elements array)) {
                throw new Misfit(path, value, "is not an array.");
            }
            return array.elements().stream().map(element::decode).toList();
        }
    }

    /** An object whose keys are data. */
    record OfMap(String path, Decoder keys, Decoder values) implements Decoder {
        @Override
        public Type type() {
            return new Type.MapOf(keys.type(), values.type());
        }

        @Override
        public Object decodePresent(Json value) {
            return membersOf(path, value).entrySet().stream()
                    .map(member -> Arrays.asList(
                            keys.decode(new Json.Scalar(Json.Kind.STRING, member.getKey())),
                            values.decode(member.getValue())))
                    .toList();
        }
    }

    /**
     * An object whose keys are names. A member that is missing is NULL.
     *
     * @param positions which member each key gives
     * @param strict whether a value under any other key is an error, and not passed over
     */
    record OfRow(String path, List<String> names, List<Decoder> members, Map<String, Integer> positions, boolean strict)
            implements Decoder {
        /** Keys that differ only in case stay apart. */
        static OfRow found(String path, Map<String, Shape> members, Set<TimeSpelling> proven) {
            List<String> keys = List.copyOf(members.keySet());
            return new OfRow(
                    path,
                    ColumnNames.of(keys),
                    members.values().stream()
                            .map(shape -> shape.decoder(proven))
                            .toList(),
                    number(keys, new HashMap<>()),
                    false);
        }

        /** Keys match the names in any case. */
        static OfRow declared(String path, List<String> names, List<Decoder> members, boolean strict) {
            return new OfRow(path, names, members, number(names, new TreeMap<>(String.CASE_INSENSITIVE_ORDER)), strict);
        }

        private static Map<String, Integer> number(List<String> keys, Map<String, Integer> positions) {
            keys.forEach(key -> positions.put(key, positions.size()));
            return positions;
        }

        @Override
        public Type.RowOf type() {
            return new Type.RowOf(IntStream.range(0, names.size())
                    .mapToObj(i -> new Field(names.get(i), members.get(i).type()))
                    .toList());
        }

        @Override
        public Object decodePresent(Json value) {
            return Arrays.asList(decodeMembers(
                    value, IntStream.range(0, members.size()).boxed().toList()));
        }

        /** Decodes only the members that are {@code wanted}. */
        @Nullable
        Object[] decodeMembers(Json value, List<Integer> wanted) {
            @Nullable Json[] present = new Json[members.size()];
            membersOf(path, value).forEach((key, member) -> {
                Integer position = positions.get(key);
                if (position != null) {
                    if (present[position] != null) {
                        throw new Misfit(
                                path.isEmpty() ? key : path + "." + key,
                                member,
                                "has a key that differs from another only in its case.");
                    }
                    present[position] = member;
                } else if (strict && member.kind() != Json.Kind.NULL) {
                    throw new Misfit(
                            path + "." + key,
                            member,
                            "would be lost, because the table's ROW has no such member. Add it, or declare the types to read.");
                }
            });
            @Nullable Object[] values = new Object[wanted.size()];
            for (int i = 0; i < values.length; i++) {
                int position = wanted.get(i);
                values[i] = members.get(position).decode(present[position]);
            }
            return values;
        }
    }

    private static Map<String, Json> membersOf(String path, Json value) {
        if (!(value instanceof Json.Members object)) {
            throw new Misfit(path, value, "is not an object.");
        }
        return object.members();
    }
}
