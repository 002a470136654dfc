package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.append.AppendSink;
import dev.tarn.internal.storage.paimon.datafile.RowKinds;
import dev.tarn.internal.storage.paimon.keyed.KeyedSink;
import dev.tarn.internal.storage.paimon.keyed.SequenceNumbers;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.mergeengine.WideSums;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.storage.paimon.transaction.WriteOptions;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BlockingSink;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ForwardingIntake;
import dev.tarn.internal.vector.data.batch.ForwardingSink;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.types.RowKind;

/** The rows that a write adds, on their way into files: through our sinks where those cover the table, or else Paimon's row writer. */
final class NewRows implements AutoCloseable {
    private final Transaction transaction;
    private final TableSchema schema;
    private final boolean replacing;
    private final WriteContext context;
    private final Function<Exception, TarnException> explain;
    private final SequenceNumbers numbers;
    private final Arena arena;
    private final Map<BinaryRow, Map<Integer, Long>> lastSequences = new HashMap<>();
    private Callable<List<CommitMessage>> changes = List::of;

    /** @param replacing whether the partitions written lose what they have now */
    NewRows(
            Transaction transaction,
            boolean replacing,
            WriteContext context,
            Function<Exception, TarnException> explain) {
        this.transaction = transaction;
        this.schema = transaction.base().definition().stored();
        this.replacing = replacing;
        this.context = context;
        this.explain = explain;
        this.numbers = new SequenceNumbers(transaction.base(), replacing);
        this.arena = context.budget().newArena();
    }

    SequenceNumbers numbers() {
        return numbers;
    }

    boolean isVectorized() {
        return context.shortcuts().contains(Shortcut.VECTORIZED_WRITE)
                && (AppendSink.covers(schema) || KeyedSink.covers(schema));
    }

    /** Returns a sink of the table's columns, which holds them to its constraints. */
    Sink openForRows() {
        RowConverter constraints = TableEditor.constraintsOf(schema);
        WideSums wideSums = new WideSums(schema);
        if (!isVectorized()) {
            return rowByRow(wideSums::add, constraints::convert);
        }
        if (schema.primaryKeys().isEmpty()) {
            return appending(constraints);
        }
        LongVector insert = new LongVector(arena);
        insert.append(RowKinds.INSERT);
        return mapping(openForRecords(), (next, memory) -> rows -> {
            constraints.check(rows);
            synchronized (wideSums) {
                wideSums.add(rows);
            }
            next.accept(rows.beside(List.of(Column.constant(insert))));
        });
    }

    /** Returns a sink of a primary-key table's columns and a row kind, which checks nothing. */
    Sink openForRecords() {
        if (isVectorized()) {
            KeyedSink sink = arena.own(new KeyedSink(
                    transaction, new BucketCounts(transaction.base(), replacing), numbers, explain, context));
            changes = sink::changes;
            return sink;
        }
        RowConverter converter = RowConverter.ofRecords(schema.logicalRowType());
        return rowByRow(records -> {}, (records, row) -> {
            Column kinds = records.column(schema.fields().size());
            GenericRow record = converter.convert(records, row);
            record.setRowKind(RowKind.fromByteValue((byte) kinds.longs().get(kinds.id(row))));
            return record;
        });
    }

    /**
     * Returns a sink that gives another what a mapping makes of its batches.
     *
     * @param mapping is made for each task, from where its batches go and its memory
     */
    Sink mapping(Sink target, BiFunction<Consumer<Batch>, Arena, Consumer<Batch>> mapping) {
        return new ForwardingSink(target) {
            @Override
            public Intake newIntake() {
                Intake next = target.newIntake();
                Arena memory = arena.newChild();
                Consumer<Batch> mapped = mapping.apply(next::add, memory);
                return new ForwardingIntake(next, memory::close) {
                    @Override
                    public void add(Batch batch) {
                        mapped.accept(batch);
                    }
                };
            }
        };
    }

    private Sink appending(RowConverter constraints) {
        AppendSink sink = arena.own(new AppendSink(
                transaction.open(Map.of()),
                new BucketCounts(transaction.base(), replacing),
                constraints,
                explain,
                context,
                transaction.base().definition().readers().io()));
        changes = () -> sink.changes(this::lastSequence, FileSource.APPEND);
        return sink;
    }

    private Sink rowByRow(Consumer<Batch> check, BiFunction<Batch, Integer, InternalRow> converter) {
        Map<String, String> options = replacing ? WriteOptions.forOverwriting(schema) : WriteOptions.forAdding(schema);
        BucketWriter writer = arena.own(new BucketWriter(transaction, replacing, options));
        changes = writer::finish;
        return new BlockingSink(batch -> {
            try {
                check.accept(batch);
                for (int row = 0; row < batch.rows(); row++) {
                    writer.write(converter.apply(batch, row));
                }
            } catch (Exception e) {
                // Paimon's writer would go on to commit the rows that it has.
                changes = () -> {
                    throw new IllegalStateException("the write has failed", e);
                };
                throw explain.apply(e);
            }
        });
    }

    /** Only a table that keeps its rows in their order of arrival needs to know. */
    private long lastSequence(BinaryRow partition, int bucket) {
        if (replacing || schema.numBuckets() <= 0 || !new CoreOptions(schema.options()).bucketAppendOrdered()) {
            return -1;
        }
        return lastSequences
                .computeIfAbsent(
                        partition,
                        unused -> transaction.base().filesIn(partition).stream()
                                .collect(Collectors.toMap(
                                        DataFile::bucket, file -> file.meta().maxSequenceNumber(), Math::max)))
                .getOrDefault(bucket, -1L);
    }

    /** Completes the files, and returns what there is to commit. */
    List<CommitMessage> finish() throws Exception {
        return changes.call();
    }

    @Override
    public void close() {
        arena.close();
    }
}
