package dev.tarn.lake;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import com.google.common.io.LittleEndianDataOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Writes a Parquet file whose pages end in the middle of rows, as the format allows where there is no page index. */
final class BrokenRows {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    private record Entry(int repetition, int definition, int key) {}

    private BrokenRows() {}

    /** Writes a column {@code m} of maps from each row's keys to their negatives. */
    static Path write(Path path, List<List<Integer>> keys, Random random) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (List<Integer> row : keys) {
            for (int i = 0; i < Math.max(1, row.size()); i++) {
                entries.add(row.isEmpty() ? new Entry(0, 0, 0) : new Entry(Math.min(i, 1), 1, row.get(i)));
            }
        }
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(MAGIC);
        List<ColumnChunk> chunks =
                List.of(chunk("key", 1, entries, file, random), chunk("value", -1, entries, file, random));
        List<SchemaElement> schema = List.of(
                new SchemaElement("root").setNum_children(1),
                new SchemaElement("m")
                        .setRepetition_type(REQUIRED)
                        .setNum_children(1)
                        .setConverted_type(ConvertedType.MAP),
                new SchemaElement("key_value").setRepetition_type(REPEATED).setNum_children(2),
                new SchemaElement("key").setRepetition_type(REQUIRED).setType(Type.INT32),
                new SchemaElement("value").setRepetition_type(REQUIRED).setType(Type.INT32));
        int footer = file.size();
        Util.writeFileMetaData(
                new FileMetaData(1, schema, keys.size(), List.of(new RowGroup(chunks, footer, keys.size()))), file);
        new LittleEndianDataOutputStream(file).writeInt(file.size() - footer);
        file.write(MAGIC);
        return Files.write(path, file.toByteArray());
    }

    private static ColumnChunk chunk(
            String name, int sign, List<Entry> entries, ByteArrayOutputStream file, Random random) throws IOException {
        int start = file.size();
        for (int from = 0; from < entries.size(); ) {
            List<Entry> page = entries.subList(from, Math.min(entries.size(), from + 1 + random.nextInt(12)));
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            LittleEndianDataOutputStream out = new LittleEndianDataOutputStream(body);
            writeLevels(page, Entry::repetition, out);
            writeLevels(page, Entry::definition, out);
            for (Entry entry : page) {
                if (entry.definition() == 1) {
                    out.writeInt(sign * entry.key());
                }
            }
            Util.writePageHeader(
                    new PageHeader(PageType.DATA_PAGE, body.size(), body.size())
                            .setData_page_header(
                                    new DataPageHeader(page.size(), Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                    file);
            body.writeTo(file);
            from += page.size();
        }
        int size = file.size() - start;
        return new ColumnChunk(start)
                .setMeta_data(new ColumnMetaData(
                        Type.INT32,
                        List.of(Encoding.PLAIN),
                        List.of("m", "key_value", name),
                        CompressionCodec.UNCOMPRESSED,
                        entries.size(),
                        size,
                        size,
                        start));
    }

    /** Each level is a run of its own. */
    private static void writeLevels(List<Entry> page, ToIntFunction<Entry> level, LittleEndianDataOutputStream out)
            throws IOException {
        out.writeInt(2 * page.size());
        for (Entry entry : page) {
            out.write(2);
            out.write(level.applyAsInt(entry));
        }
    }
}
