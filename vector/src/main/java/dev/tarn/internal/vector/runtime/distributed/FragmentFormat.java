package dev.tarn.internal.vector.runtime.distributed;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.UserFunction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fragment as bytes. Plans are trees of records, so this writes any record of the executor's by its components, and makes nothing
 * else when it reads. Each class is written with its components' names, by which another build of Tarn is found out.
 */
@SuppressWarnings("EnumOrdinal") // Both ends have the same constants, or the stage is refused.
public final class FragmentFormat {
    private static final int VERSION = 1;
    private static final String OWN_CLASSES = "dev.tarn.internal.vector.";

    private enum Tag {
        NULL,
        BOOLEAN,
        INT,
        LONG,
        DOUBLE,
        BIG_INTEGER,
        STRING,
        BYTES,
        OPTIONAL_INT,
        LIST,
        ENUM,
        RECORD,
        /** An object that only stands for itself, as a recursion's does. */
        IDENTITY
    }

    private FragmentFormat() {}

    public static byte[] write(Fragment fragment) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(VERSION);
            new Writer(out, new ArrayList<>(), new IdentityHashMap<>()).write(fragment);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return bytes.toByteArray();
    }

    public static Fragment read(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (in.readInt() != VERSION) {
                throw new IOException("its format has another version");
            }
            return (Fragment) requireNonNull(new Reader(in, new ArrayList<>(), new HashMap<>()).read());
        } catch (IOException | ReflectiveOperationException | IllegalArgumentException e) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "The stage is damaged, or was planned by another build of Tarn. Give all processes the same jar.",
                    e);
        }
    }

    private static String shapeOf(Class<?> type) {
        Stream<String> members = type.isEnum()
                ? Arrays.stream(type.getEnumConstants()).map(constant -> ((Enum<?>) constant).name())
                : Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName);
        return members.collect(Collectors.joining(" "));
    }

    private record Writer(DataOutputStream out, List<Class<?>> classes, Map<Object, Integer> identities) {
        void write(@Nullable Object value) throws IOException, ReflectiveOperationException {
            if (value instanceof Expr.Call call && call.body() instanceof UserFunction) {
                throw Fragment.refusal(
                        "call %s(), which is a function of this application's.".formatted(call.function()));
            } else if (value == null) {
                tag(Tag.NULL);
            } else if (value instanceof Boolean flag) {
                tag(Tag.BOOLEAN).writeBoolean(flag);
            } else if (value instanceof Integer number) {
                tag(Tag.INT).writeInt(number);
            } else if (value instanceof Long number) {
                tag(Tag.LONG).writeLong(number);
            } else if (value instanceof Double number) {
                tag(Tag.DOUBLE).writeDouble(number);
            } else if (value instanceof BigInteger number) {
                bytes(Tag.BIG_INTEGER, number.toByteArray());
            } else if (value instanceof String text) {
                bytes(Tag.STRING, text.getBytes(StandardCharsets.UTF_8));
            } else if (value instanceof Bytes bytes) {
                bytes(Tag.BYTES, bytes.array());
            } else {
                writeComposite(value);
            }
        }

        private void writeComposite(Object value) throws IOException, ReflectiveOperationException {
            if (value instanceof OptionalInt number) {
                tag(Tag.OPTIONAL_INT);
                write(number.isPresent() ? number.getAsInt() : null);
            } else if (value instanceof List<?> list) {
                tag(Tag.LIST).writeInt(list.size());
                for (Object element : list) {
                    write(element);
                }
            } else if (value instanceof Enum<?> constant) {
                type(Tag.ENUM, constant.getDeclaringClass());
                out.writeInt(constant.ordinal());
            } else if (value instanceof Record) {
                type(Tag.RECORD, value.getClass());
                for (RecordComponent component : value.getClass().getRecordComponents()) {
                    Object part = component.getAccessor().invoke(value);
                    if (component.getName().equals("identity")) {
                        tag(Tag.IDENTITY).writeInt(identities.computeIfAbsent(part, first -> identities.size()));
                    } else {
                        write(part);
                    }
                }
            } else {
                throw new IllegalStateException(
                        "a plan holds a " + value.getClass().getName());
            }
        }

        private DataOutputStream tag(Tag tag) throws IOException {
            out.writeByte(tag.ordinal());
            return out;
        }

        private void bytes(Tag tag, byte[] bytes) throws IOException {
            tag(tag).writeInt(bytes.length);
            out.write(bytes);
        }

        private void type(Tag tag, Class<?> type) throws IOException {
            tag(tag).writeShort(classes.indexOf(type));
            if (!classes.contains(type)) {
                classes.add(type);
                out.writeUTF(type.getName());
                out.writeUTF(shapeOf(type));
            }
        }
    }

    private record Reader(DataInputStream in, List<Class<?>> classes, Map<Integer, Object> identities) {
        @Nullable
        Object read() throws IOException, ReflectiveOperationException {
            return switch (Tag.values()[in.readByte()]) {
                case NULL -> null;
                case BOOLEAN -> in.readBoolean();
                case INT -> in.readInt();
                case LONG -> in.readLong();
                case DOUBLE -> in.readDouble();
                case BIG_INTEGER -> new BigInteger(bytes());
                case STRING -> new String(bytes(), StandardCharsets.UTF_8);
                case BYTES -> new Bytes(bytes());
                case OPTIONAL_INT -> read() instanceof Integer number ? OptionalInt.of(number) : OptionalInt.empty();
                case LIST -> Collections.unmodifiableList(several(in.readInt()));
                case ENUM -> type().getEnumConstants()[in.readInt()];
                case RECORD -> record(type());
                case IDENTITY -> identities.computeIfAbsent(in.readInt(), first -> new Object());
            };
        }

        private byte[] bytes() throws IOException {
            return in.readNBytes(in.readInt());
        }

        private List<@Nullable Object> several(int count) throws IOException, ReflectiveOperationException {
            List<@Nullable Object> values = new ArrayList<>();
            while (values.size() < count) {
                values.add(read());
            }
            return values;
        }

        private Object record(Class<?> type) throws IOException, ReflectiveOperationException {
            Class<?>[] parts = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new);
            return type.getConstructor(parts).newInstance(several(parts.length).toArray());
        }

        private Class<?> type() throws IOException, ClassNotFoundException {
            int known = in.readShort();
            if (known >= 0) {
                return classes.get(known);
            }
            String name = in.readUTF();
            Class<?> type = name.startsWith(OWN_CLASSES)
                    ? Class.forName(name, false, Fragment.class.getClassLoader())
                    : Object.class;
            if (!(type.isRecord() || type.isEnum()) || !in.readUTF().equals(shapeOf(type))) {
                throw new IOException(name + " differs");
            }
            classes.add(type);
            return type;
        }
    }
}
