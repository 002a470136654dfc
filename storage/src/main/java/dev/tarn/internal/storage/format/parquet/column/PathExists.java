package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.variant.VariantGroup;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whether a VARIANT has a value at a path.
 *
 * @param value the value there, which is NULL where there is none
 * @param metadata is NULL where the whole VARIANT is, and so the answer too
 */
public record PathExists(FileColumn value, Flat metadata) implements FileColumn {
    private static final int NO = 0;
    private static final int YES = 1;
    private static final int UNKNOWN = 2;

    /** Takes a VARIANT that is in no list or map. */
    public static FileColumn of(FileField variant, VariantPath path, Environment environment) {
        return new PathExists(
                ShreddedPath.of(variant, new VariantAccess(path, Type.Scalar.VARIANT, false), environment),
                ShreddedPath.flat(VariantGroup.of(variant).metadata()));
    }

    @Override
    public List<Chunk> chunks(RowGroup group) {
        return Stream.concat(value.in(group).chunks(group).stream(), Stream.of(metadata.chunk(group)))
                .distinct()
                .toList();
    }

    @Override
    public ColumnReader newReader(GroupReaders readers) {
        ColumnReader valueReader = readers.shared(value);
        ColumnReader metadataReader = readers.shared(metadata);
        Vector answers = readers.decoding().scratch().borrowVector(Type.Scalar.BOOLEAN);
        answers.appendValue(0L);
        answers.appendValue(1L);
        answers.appendNull();
        answers.freeze();
        int[] ids = readers.decoding().scratch().borrowInts();
        return rows -> {
            Column values = valueReader.read(rows);
            Column keys = metadataReader.read(rows);
            if (values == null || keys == null) {
                return null;
            }
            for (int row = 0; row < rows.count(); row++) {
                ids[row] = keys.isNull(row) ? UNKNOWN : values.isNull(row) ? NO : YES;
            }
            return new Column(answers, ids);
        };
    }
}
