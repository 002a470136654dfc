package dev.tarn.internal.storage.format.parquet.meta;

import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.BINARY;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.END;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.I64;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.LIST;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.START;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.STRUCT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A {@code FileMetaData} as the file has it. Nothing in it has been checked. */
final class StoredFooter {
    private static final byte[] SPARK_SCHEMA = Footer.SPARK_SCHEMA.getBytes(UTF_8);

    /** The elements of the schema, end to end and not yet parsed. */
    byte[] schema = {};

    String sparkSchema = "";
    long rows = -1;
    final List<Group> groups = new ArrayList<>();

    /** For each leaf, whether its statistics are in an order that we know. */
    boolean[] ordered = {};

    record Group(List<StoredChunk> chunks, long plainBytes, long rows) {}

    StoredFooter(byte[] bytes) {
        CompactReader in = new CompactReader(bytes, "footer");
        boolean hasGroups = false;
        for (int field = in.next(START); field != END; field = in.next(field)) {
            hasGroups |= field == LIST + 4;
            switch (field) {
                case LIST + 2 -> readSchema(in, bytes);
                case I64 + 3 -> rows = in.readLong();
                case LIST + 4 -> readGroups(in);
                case LIST + 5 -> readProperties(in);
                case LIST + 7 -> readOrders(in);
                default -> in.skip(field);
            }
        }
        in.check(hasGroups);
    }

    private void readSchema(CompactReader in, byte[] bytes) {
        int count = in.beginList();
        int start = in.position();
        for (int i = 0; i < count; i++) {
            in.skip(STRUCT);
        }
        schema = Arrays.copyOfRange(bytes, start, in.position());
    }

    private void readGroups(CompactReader in) {
        for (int left = in.beginList(); left > 0; left--) {
            groups.add(readGroup(in));
        }
    }

    private static Group readGroup(CompactReader in) {
        List<StoredChunk> chunks = List.of();
        long plainBytes = 0;
        long groupRows = -1;
        for (int field = in.next(START); field != END; field = in.next(field)) {
            switch (field) {
                case LIST + 1 -> chunks = readChunks(in);
                case I64 + 2 -> plainBytes = in.readLong();
                case I64 + 3 -> groupRows = in.readLong();
                default -> in.skip(field);
            }
        }
        // Otherwise each zero byte of a damaged footer would become an object.
        in.check(groupRows >= 0);
        return new Group(chunks, plainBytes, groupRows);
    }

    private static List<StoredChunk> readChunks(CompactReader in) {
        List<StoredChunk> chunks = new ArrayList<>();
        for (int left = in.beginList(); left > 0; left--) {
            StoredChunk chunk = new StoredChunk(in);
            in.check(chunk.isEncrypted
                    || chunk.isElsewhere
                    || (chunk.entries >= 0 && chunk.codec >= 0 && chunk.physicalType >= 0));
            chunks.add(chunk);
        }
        return chunks;
    }

    private void readProperties(CompactReader in) {
        for (int left = in.beginList(); left > 0; left--) {
            boolean isSparks = false;
            for (int field = in.next(START); field != END; field = in.next(field)) {
                if (field == BINARY + 1) {
                    isSparks = Arrays.equals(in.readBinary(), SPARK_SCHEMA);
                } else if (field == BINARY + 2 && isSparks) {
                    sparkSchema = new String(in.readBinary(), UTF_8);
                } else {
                    in.skip(field);
                }
            }
        }
    }

    /** The first two kinds of order are that of the type, and IEEE 754's total order. */
    private void readOrders(CompactReader in) {
        ordered = new boolean[in.beginList()];
        for (int leaf = 0; leaf < ordered.length; leaf++) {
            for (int field = in.next(START); field != END; field = in.next(field)) {
                ordered[leaf] = field == STRUCT + 1 || field == STRUCT + 2;
                in.skip(field);
            }
        }
    }
}
