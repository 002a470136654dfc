package dev.tarn.internal.storage.format.parquet.prune;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.column.FileColumn;
import dev.tarn.internal.storage.format.parquet.column.ListColumns;
import dev.tarn.internal.storage.format.parquet.column.PathExists;
import dev.tarn.internal.storage.format.parquet.column.ShreddedPath;
import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.PathStep;
import org.jspecify.annotations.Nullable;

/** Decides how a field of a file is read, whole or along a path. */
final class FieldColumns {
    private FieldColumns() {}

    /** Takes a field that is in no list or map, or null if the file lacks it. */
    static FileColumn whole(@Nullable FileField field, ColumnSource.Stored stored) {
        if (field == null || field.type() == Type.Scalar.NULL) {
            return new FileColumn.Constant(stored.type(), null);
        }
        if (field.unsupported() != null) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "column %s holds Parquet's %s, which Tarn cannot read. Select the other columns."
                            .formatted(field.name(), field.unsupported()));
        }
        return !field.children().isEmpty()
                ? new FileColumn.Nested(field, stored)
                : new FileColumn.Flat(new Conversion(field.firstLeaf(), stored.type(), stored.presumed()));
    }

    /** Follows a path on from the field that its first {@code taken} steps lead to. */
    static FileColumn along(@Nullable FileField field, ColumnSource.Stored stored, ColumnPath path, int taken) {
        if (field == null || field.type() == Type.Scalar.NULL) {
            return new FileColumn.Constant(path.type(), null);
        }
        if (taken == path.steps().size()) {
            return whole(field, stored);
        }
        PathStep step = path.steps().get(taken);
        if (step instanceof PathStep.Member member && field.type() instanceof Type.RowOf) {
            ColumnSource.Stored inner = stored.members().get(member.index());
            return along(field.find(inner), inner, path, taken + 1);
        }
        boolean isVariant =
                stored.type() == Type.Scalar.VARIANT && !field.children().isEmpty();
        if (isVariant && step instanceof PathStep.Exists exists) {
            return PathExists.of(field, exists.path(), path.environment());
        }
        VariantAccess.Match inVariant = isVariant ? VariantAccess.match(path.after(taken)) : null;
        if (inVariant != null) {
            return ShreddedPath.of(field, inVariant.access(), path.environment());
        }
        FileColumn inList = ListColumns.along(field, stored, path, taken);
        return inList != null ? inList : new FileColumn.Computed(whole(field, stored), path, taken);
    }
}
