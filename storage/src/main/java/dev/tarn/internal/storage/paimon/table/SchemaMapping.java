package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.mapping.TypeChanges;
import dev.tarn.internal.storage.paimon.manifest.Statistics;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Relates today's columns to those of files written with some schema.
 *
 * <p>Columns are matched by field id between the two schemas, so a renamed column keeps its values and one that was dropped and added again is NULL. Inside a file a column is then found by the name that it had, as Paimon does it: the ids in a migrated file's footer are another format's.
 */
final class SchemaMapping {
    /** No stored field has this name. */
    private static final String ABSENT = "\0";

    private final List<ColumnSource> sources = new ArrayList<>();
    private final List<Function<Statistics, ColumnStats>> stats = new ArrayList<>();
    private final List<Integer> sameTypePlaces = new ArrayList<>();
    private final boolean decodable;
    private final boolean sameBuckets;

    SchemaMapping(TableSchema written, TableDefinition table) {
        Map<Integer, Integer> positions = new HashMap<>();
        written.fields().forEach(field -> positions.put(field.id(), positions.size()));
        boolean understood = new EffectiveOptions(written.options()).allowOurDecoder()
                && table.options().allowOurDecoder();
        boolean covered = understood;
        for (DataField field : table.stored().fields()) {
            Type type = table.type(sources.size());
            Integer position = positions.get(field.id());
            sameTypePlaces.add(
                    position != null && written.fields().get(position).type().equalsIgnoreNullable(field.type())
                            ? position
                            : -1);
            if (position == null) {
                sources.add(ColumnSource.missing(type));
                stats.add(file -> ColumnStats.ALL_NULL);
            } else {
                DataField before = written.fields().get(position);
                boolean lossless = isLossless(before.type(), field.type());
                covered &= lossless;
                sources.add(lossless ? stored(before.name(), before.type(), field.type()) : ColumnSource.missing(type));
                stats.add(
                        lossless && !type.isNested()
                                ? widening(field.id(), PaimonTypes.toTarn(before.type(), before.name()), type)
                                : file -> ColumnStats.UNKNOWN);
            }
        }
        if (!written.primaryKeys().isEmpty()) {
            for (DataField field : List.of(SpecialFields.SEQUENCE_NUMBER, SpecialFields.VALUE_KIND)) {
                sources.add(stored(field.name(), field.type(), field.type()));
                stats.add(file -> ColumnStats.UNKNOWN);
            }
        }
        this.decodable = covered;
        this.sameBuckets =
                understood && written.numBuckets() > 0 && bucketing(written).equals(bucketing(table.stored()));
    }

    /** Returns whether our decoder can deliver every column. */
    boolean isDecodable() {
        return decodable;
    }

    /** Returns whether the files' rows were hashed as they would be today, but for the number of buckets. */
    boolean hasSameBuckets() {
        return sameBuckets;
    }

    /** Returns a column's position in the files' schema, or -1 if it had another type then or did not exist. */
    int placeIfSameType(int column) {
        return sameTypePlaces.get(column);
    }

    /** Returns the table's columns and, if it has a key, a row's sequence number and kind. */
    List<ColumnSource> sources() {
        return sources;
    }

    ColumnStats stats(Statistics file, int column) {
        return stats.get(column).apply(file);
    }

    private static List<Object> bucketing(TableSchema schema) {
        return List.of(
                new CoreOptions(schema.options()).bucketFunctionType(),
                schema.logicalBucketKeyType().getFields().stream()
                        .map(field -> List.of(field.id(), field.type().copy(true)))
                        .toList());
    }

    private static boolean isLossless(DataType from, DataType to) {
        if (from.copy(true).equals(to.copy(true))) {
            return true;
        }
        if (PaimonTypes.isScalar(from) && PaimonTypes.isScalar(to)) {
            // Paimon pads to a fixed length, and cuts to a shorter one or to fewer digits.
            return !to.isAnyOf(DataTypeRoot.CHAR, DataTypeRoot.BINARY, DataTypeRoot.TIME_WITHOUT_TIME_ZONE)
                    && PaimonTypes.maxLength(from) <= PaimonTypes.maxLength(to)
                    && TypeChanges.isCovered(PaimonTypes.toTarn(from, ""), PaimonTypes.toTarn(to, ""));
        }
        if (from.getTypeRoot() != to.getTypeRoot()) {
            return false;
        }
        List<DataField> members = members(to);
        // A row none of whose members is stored cannot be told from NULL.
        return members.stream().anyMatch(member -> find(from, member).isPresent())
                && members.stream()
                        .allMatch(member -> find(from, member)
                                .map(before -> isLossless(before.type(), member.type()))
                                .orElse(true));
    }

    private static ColumnSource.Stored stored(String name, DataType from, DataType to) {
        List<ColumnSource.Stored> members = members(to).stream()
                .map(member -> find(from, member)
                        .map(before -> stored(before.name(), before.type(), member.type()))
                        .orElseGet(() -> stored(ABSENT, member.type(), member.type())))
                .toList();
        return new ColumnSource.Stored(ColumnSource.Stored.NO_ID, name, PaimonTypes.toTarn(to, name), members);
    }

    /** An array's element and a map's key and value have their positions for ids. */
    private static List<DataField> members(DataType type) {
        if (type instanceof RowType row) {
            return row.getFields();
        }
        List<DataType> types = PaimonTypes.members(type);
        List<String> names = types.size() == 1 ? List.of("element") : List.of("key", "value");
        return IntStream.range(0, types.size())
                .mapToObj(i -> new DataField(i, names.get(i), types.get(i)))
                .toList();
    }

    private static Optional<DataField> find(DataType parent, DataField member) {
        return members(parent).stream()
                .filter(field -> field.id() == member.id())
                .findFirst();
    }

    private static Function<Statistics, ColumnStats> widening(int field, Type from, Type to) {
        int digits = TypeChanges.scale(to) - TypeChanges.scale(from);
        if (digits == 0 && from.layout() == to.layout()) {
            return file -> file.stats(field);
        }
        BigInteger factor = BigInteger.TEN.pow(digits);
        return file -> {
            ColumnStats stats = file.stats(field);
            return new ColumnStats(
                    widen(stats.min(), factor, to),
                    widen(stats.max(), factor, to),
                    stats.mayHaveNulls(),
                    stats.mayHaveValues());
        };
    }

    private static @Nullable Object widen(@Nullable Object bound, BigInteger factor, Type to) {
        if (bound == null) {
            return null;
        }
        BigInteger scaled =
                (bound instanceof Long small ? BigInteger.valueOf(small) : (BigInteger) bound).multiply(factor);
        if (to.layout() == Layout.INT128) {
            return scaled;
        }
        return scaled.bitLength() < Long.SIZE ? scaled.longValue() : null;
    }
}
