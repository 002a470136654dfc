package dev.tarn.internal.storage.paimon.datafile;

import dev.tarn.internal.storage.format.parquet.variant.Shredding;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.options.Options;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.JsonSerdeUtil;

/** Reads from a table's options how its VARIANT columns are shredded. Unlike Paimon, we infer unless we are told not to. */
public final class ShreddingOptions {
    private ShreddingOptions() {}

    static Shredding of(Options options) {
        String json = options.get(CoreOptions.VARIANT_SHREDDING_SCHEMA);
        if (json != null) {
            return Shredding.declared(declared(json).getFields().stream()
                    .collect(Collectors.toMap(DataField::name, column -> shape(column.type()))));
        }
        if (!options.getOptional(CoreOptions.VARIANT_INFER_SHREDDING_SCHEMA).orElse(true)) {
            return Shredding.NONE;
        }
        return new Shredding(
                Map.of(),
                options.get(CoreOptions.VARIANT_SHREDDING_MAX_INFER_BUFFER_ROW),
                options.get(CoreOptions.VARIANT_SHREDDING_MAX_SCHEMA_WIDTH),
                options.get(CoreOptions.VARIANT_SHREDDING_MAX_SCHEMA_DEPTH),
                options.get(CoreOptions.VARIANT_SHREDDING_MIN_FIELD_CARDINALITY_RATIO));
    }

    /**
     * Parses the value of {@code variant.shreddingSchema}.
     *
     * @throws IllegalArgumentException if it is no ROW
     */
    public static RowType declared(String json) {
        if (JsonSerdeUtil.fromJson(json, DataType.class) instanceof RowType columns) {
            return columns;
        }
        throw new IllegalArgumentException("'%s' must be a ROW with a field for each column to shred."
                .formatted(CoreOptions.VARIANT_SHREDDING_SCHEMA.key()));
    }

    /** What no typed column can hold stays encoded. */
    private static Type shape(DataType declared) {
        if (declared instanceof RowType row && row.getFieldCount() > 0) {
            return new Type.RowOf(row.getFields().stream()
                    .map(field -> new Field(field.name(), shape(field.type())))
                    .toList());
        }
        if (declared instanceof ArrayType array) {
            return new Type.ArrayOf(shape(array.getElementType()));
        }
        if (!PaimonTypes.isScalar(declared) || declared.is(DataTypeRoot.TIME_WITHOUT_TIME_ZONE)) {
            return Type.Scalar.VARIANT;
        }
        Type scalar = PaimonTypes.toTarn(declared, "");
        return scalar instanceof Type.Timestamp time ? new Type.Timestamp(6, time.zoned()) : scalar;
    }
}
