package dev.tarn.jmh.engine;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.paimon.table.Table;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Reads a table's files and decompresses every page of the columns that are stored, and does nothing more. No scan can be faster. */
public record Decompressor(Table table, ExecutorService threads) implements Engine {
    private static final int TAIL_BYTES = 8;

    /** Returns a query that decodes every value of those columns. */
    public String sql() {
        return columns().stream()
                .map(column -> "count(" + column + ")")
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + table.fullName()));
    }

    private List<String> columns() {
        return table.rowType().getFieldNames().stream()
                .filter(name -> !table.partitionKeys().contains(name))
                .toList();
    }

    @Override
    public String name() {
        return "Decompressing alone";
    }

    @Override
    public boolean givesSameRows() {
        return false;
    }

    @Override
    public Callable<Answer> prepare(String sql, int user) {
        List<String> columns = columns();
        List<Callable<Long>> files = LakeFiles.paths(table.newReadBuilder()).stream()
                .<Callable<Long>>map(path -> () -> decompress(Files.readAllBytes(Path.of(path)), columns))
                .toList();
        return () -> {
            long bytes = 0;
            for (Future<Long> file : threads.invokeAll(files)) {
                bytes += file.get();
            }
            return new Answer(List.of(List.of(bytes)));
        };
    }

    private static long decompress(byte[] file, List<String> columns) throws IOException {
        int footer = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - TAIL_BYTES);
        FileMetaData metadata =
                Util.readFileMetaData(new ByteArrayInputStream(file, file.length - TAIL_BYTES - footer, footer));
        byte[] page = {};
        long bytes = 0;
        for (RowGroup group : metadata.row_groups) {
            for (ColumnChunk chunk : group.columns) {
                int start = (int)
                        (chunk.meta_data.isSetDictionary_page_offset()
                                ? chunk.meta_data.dictionary_page_offset
                                : chunk.meta_data.data_page_offset);
                int end = start + (int) chunk.meta_data.total_compressed_size;
                ByteArrayInputStream in = new ByteArrayInputStream(file, start, end - start);
                while (in.available() > 0 && columns.contains(chunk.meta_data.path_in_schema.get(0))) {
                    PageHeader header = Util.readPageHeader(in);
                    page = page.length < header.uncompressed_page_size ? new byte[header.uncompressed_page_size] : page;
                    bytes += Zstd.decompressByteArray(
                            page,
                            0,
                            header.uncompressed_page_size,
                            file,
                            end - in.available(),
                            header.compressed_page_size);
                    in.skipNBytes(header.compressed_page_size);
                }
            }
        }
        return bytes;
    }
}
