package dev.tarn.internal.paging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.table.lake.Versioned;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/**
 * All that the next page needs, so that any process can serve it. As text it is URL-safe Base64 of these fields and a checksum.
 *
 * @param query a digest of the text, the parameters and the session
 * @param data a digest of the snapshots and views that were read
 * @param now when the first page began
 * @param position where the page ended: {@linkplain TokenKey sealed}, except in format 1
 */
public record PageToken(
        int format, UUID query, UUID data, Instant now, Map<String, Versioned.Mark> tables, Bytes position) {
    private static final int FORMAT = 2;

    public static PageToken of(
            UUID query, Instant now, Map<String, Versioned.Mark> tables, PagedPlan.Position position, TokenKey key) {
        UUID data = key.digest(FORMAT);
        try {
            byte[] header = new PageToken(FORMAT, query, data, now, tables, new Bytes(new byte[0])).header();
            return new PageToken(
                    FORMAT, query, data, now, tables, new Bytes(key.seal(PositionFormat.write(position), header)));
        } catch (IOException | GeneralSecurityException e) {
            throw Failures.translate(e);
        }
    }

    /** Returns where the page ended, unless the query now reads something else. */
    public PagedPlan.Position open(TokenKey key) {
        if (!data.equals(key.digest(format))) {
            throw new TarnException(
                    ErrorKind.SNAPSHOT_EXPIRED,
                    "A view or a tag that the query reads has changed since its first page. Start again from there.");
        }
        try {
            return PositionFormat.read(format == 1 ? position.array() : key.open(position.array(), header()));
        } catch (IOException | IllegalArgumentException | GeneralSecurityException e) {
            throw refusal("is damaged");
        }
    }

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
            int format = in.readUnsignedByte();
            if (format > FORMAT) {
                throw refusal("is from a later version of Tarn");
            }
            return read(format, in);
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            throw refusal("is damaged");
        }
    }

    private static PageToken read(int format, DataInputStream in) throws IOException {
        UUID query = new UUID(in.readLong(), in.readLong());
        UUID data = new UUID(in.readLong(), in.readLong());
        Instant now = Instant.ofEpochSecond(in.readLong(), in.readInt());
        Map<String, Versioned.Mark> tables = new TreeMap<>();
        for (int count = in.readInt(); count > 0; count--) {
            tables.put(in.readUTF(), new Versioned.Mark(in.readLong(), in.readLong(), in.readLong()));
        }
        return new PageToken(format, query, data, now, tables, new Bytes(in.readAllBytes()));
    }

    @Override
    public String toString() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.write(header());
            out.write(position.array());
            out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return encode(bytes.toByteArray());
    }

    private byte[] header() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeByte(format);
        for (UUID digest : List.of(query, data)) {
            out.writeLong(digest.getMostSignificantBits());
            out.writeLong(digest.getLeastSignificantBits());
        }
        out.writeLong(now.getEpochSecond());
        out.writeInt(now.get(ChronoField.NANO_OF_SECOND));
        out.writeInt(tables.size());
        for (Map.Entry<String, Versioned.Mark> table : tables.entrySet()) {
            out.writeUTF(table.getKey());
            out.writeLong(table.getValue().snapshot());
            out.writeLong(table.getValue().schema());
            out.writeLong(table.getValue().check());
        }
        return bytes.toByteArray();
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
