package dev.tarn.internal.paging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.history.Versions;
import dev.tarn.internal.vector.type.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * All that the next page needs, so that any process can serve it. As text it is URL-safe Base64 of a version, the fields
 * and a checksum.
 *
 * @param query a digest of the text, the parameters and the session
 * @param data a digest of the snapshots and views that were read
 * @param now when the first page began
 */
public record PageToken(
        UUID query, UUID data, Instant now, Map<String, Versions.Mark> tables, PagedPlan.Position position) {
    private static final int VERSION = 1;

    public static UUID digest(List<?> parts) {
        return UUID.nameUUIDFromBytes(parts.stream()
                .map(part -> part.toString().length() + ":" + part)
                .collect(Collectors.joining())
                .getBytes(UTF_8));
    }

    public static TarnException refusal(String reason) {
        return new TarnException(
                ErrorKind.INVALID_DATA, "The page token %s. Start again from the first page.".formatted(reason));
    }

    public static PageToken parse(String text) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(text);
            int length = bytes.length - Integer.BYTES;
            // Base64 has spare bits at its end, which the checksum would not see.
            if (length < 1
                    || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)
                    || !encode(bytes).equals(text)) {
                throw refusal("is damaged");
            }
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, 0, length));
            if (in.readByte() != VERSION) {
                throw refusal("is from a later version of Tarn");
            }
            return read(in);
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            throw refusal("is damaged");
        }
    }

    private static PageToken read(DataInputStream in) throws IOException {
        UUID query = new UUID(in.readLong(), in.readLong());
        UUID data = new UUID(in.readLong(), in.readLong());
        Instant now = Instant.ofEpochSecond(in.readLong(), in.readInt());
        Map<String, Versions.Mark> tables = new TreeMap<>();
        for (int count = in.readInt(); count > 0; count--) {
            tables.put(in.readUTF(), new Versions.Mark(in.readLong(), in.readLong(), in.readLong()));
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            values.add(readValue(in));
        }
        return new PageToken(query, data, now, tables, new PagedPlan.Position(values, in.readLong()));
    }

    private static @Nullable Object readValue(DataInputStream in) throws IOException {
        return switch (in.readByte()) {
            case 'N' -> null;
            case 'L' -> in.readLong();
            case 'D' -> in.readDouble();
            case 'W' -> new BigInteger(in.readNBytes(in.readInt()));
            case 'B' -> new Bytes(in.readNBytes(in.readInt()));
            default -> throw new IOException("no such kind of value");
        };
    }

    @Override
    public String toString() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            write(out);
            out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return encode(bytes.toByteArray());
    }

    private void write(DataOutputStream out) throws IOException {
        out.writeByte(VERSION);
        for (UUID digest : List.of(query, data)) {
            out.writeLong(digest.getMostSignificantBits());
            out.writeLong(digest.getLeastSignificantBits());
        }
        out.writeLong(now.getEpochSecond());
        out.writeInt(now.get(ChronoField.NANO_OF_SECOND));
        out.writeInt(tables.size());
        for (Map.Entry<String, Versions.Mark> table : tables.entrySet()) {
            out.writeUTF(table.getKey());
            out.writeLong(table.getValue().snapshot());
            out.writeLong(table.getValue().schema());
            out.writeLong(table.getValue().check());
        }
        out.writeInt(position.values().size());
        for (Object value : position.values()) {
            writeValue(value, out);
        }
        out.writeLong(position.twins());
    }

    private static void writeValue(@Nullable Object value, DataOutputStream out) throws IOException {
        if (value == null) {
            out.writeByte('N');
        } else if (value instanceof Long number) {
            out.writeByte('L');
            out.writeLong(number);
        } else if (value instanceof Double number) {
            out.writeByte('D');
            out.writeDouble(number);
        } else {
            byte[] bytes = value instanceof BigInteger wide ? wide.toByteArray() : ((Bytes) value).array();
            out.writeByte(value instanceof BigInteger ? 'W' : 'B');
            out.writeInt(bytes.length);
            out.write(bytes);
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }
}
