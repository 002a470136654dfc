package dev.tarn.internal.storage.paimon.capability;

import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.schema.CreateStatement;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableShares;
import dev.tarn.internal.storage.paimon.write.TableEditor;
import dev.tarn.internal.vector.table.Bucketing;
import dev.tarn.internal.vector.table.ForwardingTable;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.Writable;
import dev.tarn.internal.vector.table.lake.Divisible;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.lake.Maintainable;
import dev.tarn.internal.vector.table.lake.Versioned;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A Paimon table with its capabilities. They live in packages that build on {@link PaimonTable}, which therefore cannot offer them itself.
 *
 * @param rows what scans read: the table itself, or its rows with their addresses
 */
public record PaimonLakeTable(PaimonTable table, Table rows) implements LakeTable, ForwardingTable {

    public PaimonLakeTable(PaimonTable table) {
        this(table, table);
    }

    /** Returns the Paimon table behind one that a catalog of ours gave out. */
    public static PaimonTable unwrap(LakeTable table) {
        return ((PaimonLakeTable) table).table();
    }

    @Override
    public LakeTable latest() {
        return new PaimonLakeTable(table.definition().latest());
    }

    @Override
    public LakeTable asTarget() {
        return new PaimonLakeTable(table, table.asTarget());
    }

    @Override
    public List<InvertedIndex> indexes() {
        return table.definition().indexes().stream()
                .map(IndexDefinition.Resolved::index)
                .toList();
    }

    @Override
    public Optional<Divisible> divisible() {
        return TableShares.of(table);
    }

    @Override
    public Writable writable() {
        return new TableEditor(rows);
    }

    @Override
    public Versioned versioned() {
        return new PaimonHistory(table);
    }

    @Override
    public Maintainable maintainable() {
        return new PaimonMaintenance(table);
    }

    @Override
    public String createStatement() {
        return CreateStatement.of(table.definition());
    }

    @Override
    public Table source() {
        return rows;
    }

    @Override
    public TableSchema schema() {
        return rows.schema();
    }

    @Override
    public Optional<Version> version() {
        return rows.version();
    }

    @Override
    public boolean supportsFetch() {
        return rows.supportsFetch();
    }

    @Override
    public Optional<Bucketing> bucketing() {
        return rows.bucketing();
    }

    @Override
    public boolean supportsPaths() {
        return rows.supportsPaths();
    }

    @Override
    public boolean supportsWeight() {
        return rows.supportsWeight();
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        return rows.scan(request);
    }

    @Override
    public String directory() {
        return table.directory();
    }

    @Override
    public boolean isRemote() {
        return table.isRemote();
    }

    @Override
    public long snapshotId() {
        return table.snapshotId();
    }

    @Override
    public String describe() {
        return table.describe();
    }

    @Override
    public boolean isLatest() {
        return table.isLatest();
    }

    @Override
    public long schemaId() {
        return table.schemaId();
    }

    @Override
    public Optional<String> comment() {
        return Optional.ofNullable(table.definition().stored().comment());
    }

    @Override
    public Map<List<String>, Integer> memberIds() {
        return PaimonTypes.memberIds(table.definition().stored().fields());
    }

    @Override
    public List<Integer> columnIds() {
        return table.columnIds();
    }

    @Override
    public Map<List<@Nullable Object>, Long> partitionDigests() {
        return table.partitionDigests();
    }

    @Override
    public boolean isAltered() throws IOException {
        return table.isAltered();
    }

    @Override
    public boolean hasLostFileToExpiry(Throwable failure) {
        return table.hasLostFileToExpiry(failure);
    }

    @Override
    public String meaningOf(Set<Integer> columns) {
        return table.meaningOf(columns);
    }
}
