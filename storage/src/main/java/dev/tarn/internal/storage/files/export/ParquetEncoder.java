package dev.tarn.internal.storage.files.export;

import dev.tarn.internal.storage.paimon.fs.PaimonStreams;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.TableColumn;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatWriter;
import org.apache.paimon.format.FormatWriterFactory;
import org.apache.paimon.format.parquet.ParquetWriterFactory;
import org.apache.paimon.format.parquet.writer.ParquetRowDataBuilder;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.shade.org.apache.parquet.hadoop.api.DelegatingWriteSupport;
import org.apache.paimon.shade.org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.paimon.shade.org.apache.parquet.io.OutputFile;
import org.apache.paimon.types.RowType;

/** Writes with Paimon's Parquet writer. A file has the types that a table would have, but for {@link NanosecondColumns}. */
final class ParquetEncoder implements Encoder {
    /** A row group is held in heap until it is complete. */
    private static final long ROW_GROUP_BYTES = 32 << 20;

    private final RowConverter converter;
    private final FormatWriter writer;

    private ParquetEncoder(RowConverter converter, FormatWriter writer) {
        this.converter = converter;
        this.writer = writer;
    }

    static Factory factory(List<Field> columns, String compression) {
        Schema.Builder schema = Schema.newBuilder();
        NanosecondColumns.asIntegers(columns)
                .forEach(column -> schema.column(column.name(), PaimonTypes.toPaimon(TableColumn.of(column))));
        RowType type = schema.build().rowType();
        FormatWriterFactory writers =
                new ParquetWriterFactory((file, codec) -> new Builder(file, type, columns, codec).build());
        return out -> new ParquetEncoder(
                new RowConverter(type, "parquet"),
                writers.create(PaimonStreams.output(out, size -> out.close()), compression));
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

    private static final class Builder extends ParquetRowDataBuilder {
        private final List<Field> columns;

        Builder(OutputFile file, RowType type, List<Field> columns, String codec) {
            super(file, type);
            this.columns = columns;
            withConf(new Configuration(false));
            withCompressionCodec(CompressionCodecName.fromConf(codec));
            withRowGroupSize(ROW_GROUP_BYTES);
        }

        @Override
        protected WriteSupport<InternalRow> getWriteSupport(Configuration settings) {
            return new DelegatingWriteSupport<>(super.getWriteSupport(settings)) {
                @Override
                public WriteContext init(Configuration configuration) {
                    WriteContext paimons = super.init(configuration);
                    return new WriteContext(
                            NanosecondColumns.annotate(paimons.getSchema(), columns), paimons.getExtraMetaData());
                }
            };
        }
    }
}
