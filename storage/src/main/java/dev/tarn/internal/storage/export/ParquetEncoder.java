package dev.tarn.internal.storage.export;

import dev.tarn.internal.storage.rows.PaimonTypes;
import dev.tarn.internal.storage.rows.RowConverter;
import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.scan.TableColumn;
import dev.tarn.internal.vector.type.Field;
import java.io.IOException;
import java.util.List;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatWriter;
import org.apache.paimon.format.FormatWriterFactory;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.RowType;

/** Writes with Paimon's Parquet writer, so that a file has the types that a table with its columns would have. */
final class ParquetEncoder implements Encoder {
    private static final String PARQUET = "parquet";

    /** A row group is held in heap until it is complete. */
    private static final MemorySize ROW_GROUP = MemorySize.ofMebiBytes(32);

    private final RowConverter converter;
    private final FormatWriter writer;

    private ParquetEncoder(RowConverter converter, FormatWriter writer) {
        this.converter = converter;
        this.writer = writer;
    }

    static Factory factory(List<Field> columns, String compression) {
        Schema.Builder schema = Schema.newBuilder();
        columns.forEach(column -> schema.column(column.name(), PaimonTypes.toPaimon(TableColumn.of(column))));
        RowType type = schema.build().rowType();
        Options options = new Options();
        options.set(CoreOptions.FILE_BLOCK_SIZE, ROW_GROUP);
        FormatWriterFactory writers =
                FileFormat.fromIdentifier(PARQUET, options).createWriterFactory(type);
        return out -> new ParquetEncoder(new RowConverter(type, PARQUET), writers.create(out, compression));
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int row = 0; row < batch.rows(); row++) {
            writer.addElement(converter.convert(batch, row));
        }
    }

    @Override
    public void finish() throws IOException {
        writer.close();
    }
}
