package dev.tarn.internal.storage.paimon.merge;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.CoreOptions.MergeEngine;
import org.apache.paimon.KeyValue;
import org.apache.paimon.codegen.RecordEqualiser;
import org.apache.paimon.lookup.LookupStrategy;
import org.apache.paimon.mergetree.compact.ChangelogResult;
import org.apache.paimon.mergetree.compact.FirstRowMergeFunctionWrapper;
import org.apache.paimon.mergetree.compact.FullChangelogMergeFunctionWrapper;
import org.apache.paimon.mergetree.compact.LookupChangelogMergeFunctionWrapper;
import org.apache.paimon.mergetree.compact.MergeFunctionFactory;
import org.apache.paimon.mergetree.compact.MergeFunctionWrapper;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.utils.UserDefinedSeqComparator;
import org.apache.paimon.utils.ValueEqualiserSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key's merged record and how that changed the table, by Paimon's rules for a full compaction or for one that looks
 * keys up. Records above the output level are only there to be looked up.
 */
final class ChangelogReduction implements RecordMerger.Rule {
    private final RecordLayout layout;
    private final MergeFunctionWrapper<ChangelogResult> function;
    private final int outputLevel;
    /** The records in this level and above are in the changelog already. */
    private final int loggedLevel;
    /** Whether the function leaves a new key's only record as it is. */
    private final boolean keepsOnlyRecord;

    private final boolean logs;
    private final RecordBuffer output;
    private final RecordBuffer changes;
    private final Consumer<Batch> changelog;

    /** Whether the function has a record of the present key. */
    private boolean compacting;
    /** The key's record in the lowest level above the output's. */
    private @Nullable KeyValue older;

    private long olderRowId;

    ChangelogReduction(
            TableSchema schema,
            RecordLayout layout,
            int outputLevel,
            Consumer<Batch> changelog,
            LongConsumer superseded,
            Arena arena) {
        CoreOptions options = new CoreOptions(schema.options());
        boolean full = options.changelogProducer() == CoreOptions.ChangelogProducer.FULL_COMPACTION;
        this.layout = layout;
        this.outputLevel = outputLevel;
        this.loggedLevel = full ? outputLevel : 1;
        this.keepsOnlyRecord = full
                || options.mergeEngine() == MergeEngine.DEDUPLICATE
                || options.mergeEngine() == MergeEngine.FIRST_ROW;
        this.logs = full || options.lookupStrategy().produceChangelog;
        this.output = new RecordBuffer(layout, false, arena);
        this.changes = new RecordBuffer(layout, false, arena);
        this.changelog = changelog;
        MergeFunctionFactory<KeyValue> functions = Reduction.functionsOf(schema, layout.columns());
        this.function = full
                ? new FullChangelogMergeFunctionWrapper(functions.create(), outputLevel, equaliser(options))
                : lookingUp(functions, options, superseded);
        function.reset();
    }

    private MergeFunctionWrapper<ChangelogResult> lookingUp(
            MergeFunctionFactory<KeyValue> functions, CoreOptions options, LongConsumer superseded) {
        if (options.mergeEngine() == MergeEngine.FIRST_ROW) {
            return new FirstRowMergeFunctionWrapper(functions, key -> older != null);
        }
        // Paimon is not told of deletion vectors, since the lookup itself reports what it finds.
        boolean marksDeletions = options.deletionVectorsEnabled();
        return new LookupChangelogMergeFunctionWrapper<>(
                functions,
                key -> {
                    if (marksDeletions && older != null) {
                        superseded.accept(olderRowId);
                    }
                    return older;
                },
                equaliser(options),
                LookupStrategy.from(false, logs, false, true),
                null,
                UserDefinedSeqComparator.create(layout.columns(), options));
    }

    private @Nullable RecordEqualiser equaliser(CoreOptions options) {
        return options.changelogRowDeduplicate()
                ? ValueEqualiserSupplier.fromIgnoreFields(
                                layout.columns(), options.changelogRowDeduplicateIgnoreFields())
                        .get()
                : null;
    }

    @Override
    public void addOnly(Batch records, int row) {
        int level = layout.level(records, row);
        if (level > outputLevel) {
            return;
        }
        if (level >= loggedLevel) {
            output.add(records, row);
        } else if (keepsOnlyRecord && layout.kind(records, row) == RowKind.INSERT) {
            output.add(records, row);
            if (logs) {
                makeRoom();
                changes.add(records, row);
            }
        } else {
            add(records, row);
            endKey();
        }
    }

    @Override
    public void add(Batch records, int row) {
        int level = layout.level(records, row);
        if (level <= outputLevel) {
            compacting = true;
            function.add(layout.toPaimon(records, row));
        } else if (older == null || level < older.level()) {
            older = layout.toPaimon(records, row);
            olderRowId = layout.rowId(records, row);
        }
    }

    @Override
    public void endKey() {
        if (compacting) {
            ChangelogResult merged = requireNonNull(function.getResult());
            if (merged.result() != null) {
                output.add(merged.result());
            }
            if (logs) {
                makeRoom();
                merged.changelogs().forEach(changes::add);
            }
            function.reset();
        }
        compacting = false;
        older = null;
    }

    private void makeRoom() {
        if (!changes.hasRoom()) {
            flushChanges();
        }
    }

    private void flushChanges() {
        Batch changed = changes.build();
        if (!changed.isEmpty()) {
            changelog.accept(changed);
        }
        changes.clear();
    }

    @Override
    public Batch flush() {
        flushChanges();
        return output.build();
    }

    @Override
    public void clear() {
        output.clear();
    }
}
