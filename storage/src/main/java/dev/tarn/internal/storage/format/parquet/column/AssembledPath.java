package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.variant.VariantGroup;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import dev.tarn.internal.vector.expression.cast.VariantCast;
import java.util.ArrayList;
import java.util.List;

/**
 * A path into a VARIANT that needs an object or an array of the shredded part. That alone is put together.
 *
 * @param access what is left of the path from there, and its cast
 */
record AssembledPath(VariantGroup part, FileField metadata, VariantAccess access, Environment environment)
        implements FileColumn {
    @Override
    public List<Chunk> chunks(RowGroup group) {
        FileField row = part.row();
        List<Chunk> chunks =
                new ArrayList<>(new Nested(row, ColumnSource.Stored.byName(row.name(), row.type())).chunks(group));
        chunks.add(group.chunk(metadata.firstLeaf()));
        return chunks;
    }

    @Override
    public ColumnReader newReader(GroupReaders readers) {
        ColumnReader parts = new NestedReader(readers.decoding(), readers.group(), part, metadata);
        VariantReader reader = new VariantReader();
        VariantCast cast = new VariantCast(reader, access.type(), access.orNull(), environment.zone());
        Vector out = readers.decoding().scratch().borrowVector(access.type());
        return rows -> {
            Column values = parts.read(rows);
            if (values == null) {
                return null;
            }
            out.clear();
            for (int row = 0; row < rows.count(); row++) {
                cast.append(
                        values.isNull(row)
                                ? VariantReader.MISSING
                                : access.path().follow(reader, reader.read(values.bytes(), values.id(row))),
                        out);
            }
            return Column.flat(out);
        };
    }
}
