package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.storage.format.parquet.writer.encode.Ranks;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import dev.tarn.internal.vector.operator.spill.Spill;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.bucket.BucketFunction;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Finds each row's destination, with the table's own bucket function. Without fixed buckets, a partition is one. For one thread. */
public final class Router {
    private final TargetPartitions partitions;
    private final Key partitionKey;
    private final Key bucketKey;
    private final BinaryRowHasher hasher;

    /** Null for the default function, which is worked out a batch at a time. */
    private final @Nullable BucketFunction rareFunction;

    private final Arena arena;
    private final int[] numbers = new int[Batch.MAX_ROWS];
    private final LongVector destinations;
    private final List<Type> numberedTypes;
    private final Map<Integer, LongVector> ranks = new HashMap<>();
    private Recent recent;

    public Router(TableSchema schema, TargetPartitions partitions, Arena arena) {
        boolean bucketed = schema.numBuckets() > 0;
        this.partitions = partitions;
        this.partitionKey = new Key(schema, schema.partitionKeys());
        this.bucketKey = new Key(schema, bucketed ? schema.bucketKeys() : List.of());
        this.hasher = new BinaryRowHasher(bucketKey.types());
        CoreOptions options = new CoreOptions(schema.options());
        this.rareFunction = bucketed && options.bucketFunctionType() != CoreOptions.BucketFunctionType.DEFAULT
                ? BucketFunction.create(options, bucketKey.type)
                : null;
        this.arena = arena;
        this.destinations = new LongVector(arena);
        this.numberedTypes = new ArrayList<>(partitionKey.types());
        for (int key = 0; key < numberedTypes.size(); key++) {
            if (numberedTypes.get(key).layout() == Layout.DOUBLE) {
                numberedTypes.set(key, Type.Scalar.BIGINT);
                ranks.put(key, new LongVector(arena));
            }
        }
        this.recent = new Recent();
    }

    /** Returns a vector that is valid until the next call. */
    public LongVector route(Batch batch) {
        if (recent.memory.reservedBytes() > Spill.chunkBytes(arena)) {
            recent.memory.close();
            recent = new Recent();
        }
        if (!partitionKey.columns.isEmpty()) {
            recent.adder.lookUp(exactly(batch.project(partitionKey.columns)), numbers);
        }
        destinations.reset(batch.rows());
        int[] hashes = bucketKey.columns.isEmpty() || rareFunction != null
                ? null
                : hasher.hash(batch.project(bucketKey.columns));
        for (int row = 0; row < batch.rows(); row++) {
            TargetPartition partition = recent.partitionOf(batch, row);
            int bucket = 0;
            if (hashes != null) {
                bucket = Math.abs(hashes[row] % partition.buckets());
            } else if (rareFunction != null) {
                bucket = rareFunction.bucket(bucketKey.of(batch, row), partition.buckets());
            }
            destinations.set(row, partition.firstDestination() + bucket);
        }
        return destinations;
    }

    /** Our hash tables take the two zeros for one value, and Paimon's partitions do not. */
    private Batch exactly(Batch keys) {
        List<Column> columns = new ArrayList<>(keys.columns());
        ranks.forEach((key, room) -> columns.set(key, Ranks.of(keys.column(key), keys.rows(), room)));
        return new Batch(columns, keys.rows());
    }

    /** The partitions that this thread has met lately, so that it seldom asks for the shared ones. */
    private final class Recent {
        final Arena memory = arena.newChild();
        final KeyLookup adder = new KeyTable(numberedTypes, memory).newAdder();
        final List<@Nullable TargetPartition> byNumber = new ArrayList<>();

        TargetPartition partitionOf(Batch batch, int row) {
            while (byNumber.size() <= numbers[row]) {
                byNumber.add(null);
            }
            TargetPartition partition = byNumber.get(numbers[row]);
            if (partition == null) {
                partition = partitions.withValues(partitionKey.of(batch, row));
                byNumber.set(numbers[row], partition);
            }
            return partition;
        }
    }

    /** Some columns of a row, in the binary form that Paimon hashes and compares. */
    private static final class Key {
        final List<Integer> columns;
        final RowType type;
        private final GenericRow values;
        private final InternalRowSerializer serializer;

        Key(TableSchema schema, List<String> names) {
            this.columns = names.stream().map(schema.fieldNames()::indexOf).toList();
            this.type = schema.projectedLogicalRowType(names);
            this.values = new GenericRow(names.size());
            this.serializer = new InternalRowSerializer(type);
        }

        List<Type> types() {
            return type.getFields().stream()
                    .map(field -> PaimonTypes.toTarn(field.type(), field.name()))
                    .toList();
        }

        /** Returns a row that is valid until the next call. */
        BinaryRow of(Batch batch, int row) {
            for (int i = 0; i < columns.size(); i++) {
                Object value = batch.column(columns.get(i)).getValue(row);
                values.setField(i, value == null ? null : PaimonValues.toPaimon(value, type.getTypeAt(i)));
            }
            return serializer.toBinaryRow(values);
        }
    }
}
