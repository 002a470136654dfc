package dev.tarn.internal.storage.paimon.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.scan.ForwardingSplit;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.ForwardingTable;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.Divisible;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * An append table with one more column, each row's address, from which a writer can tell the file that holds the row.
 * For one statement.
 *
 * <p>A file gets its range of addresses when a scan first keeps it, so all scans of the statement agree.
 */
public final class AddressedTable implements ForwardingTable {
    private static final TableColumn ADDRESS = TableColumn.of(new Field("\0address", Type.Scalar.BIGINT));

    private final PaimonTable table;
    private final TableSchema schema;
    private final Map<String, AddressedFile> byName = new HashMap<>();
    private final NavigableMap<Long, AddressedFile> byAddress = new TreeMap<>();
    private long nextAddress;

    AddressedTable(PaimonTable table) {
        TableSchema own = table.schema();
        this.table = table;
        this.schema = new TableSchema(
                Stream.concat(own.columns().stream(), Stream.of(ADDRESS)).toList(),
                own.partitionKeys(),
                own.primaryKeys(),
                own.options());
    }

    /** A data file, read so that its row ids are addresses. */
    public record AddressedFile(Partition partition, DataFile file, Split split, long firstAddress)
            implements ForwardingSplit {
        @Override
        public BatchReader open(SplitRead read, Arena arena) {
            return split.open(
                    new SplitRead(read.request(), firstAddress, read.positions(), read.claims(), read.workspace()),
                    arena);
        }
    }

    public PaimonTable table() {
        return table;
    }

    /** Returns the file that holds a row which a scan has returned. */
    public synchronized AddressedFile fileAt(long address) {
        return requireNonNull(byAddress.floorEntry(address)).getValue();
    }

    @Override
    public Table source() {
        return table;
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public boolean supportsFetch() {
        return false;
    }

    @Override
    public boolean supportsPaths() {
        return table.supportsPaths();
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        int address = schema.columns().size() - 1;
        if (request.conditions().stream()
                .anyMatch(condition -> condition.columns().contains(address))) {
            throw new IllegalArgumentException("an address can only be selected");
        }
        List<Integer> columns = request.columns().stream()
                .map(column -> column == address ? ScanRequest.ROW_ID : column)
                .toList();
        // The table numbers paths from where the address is, so a copy of the first fills that place.
        List<ColumnPath> paths = Stream.concat(request.paths().stream().limit(1), request.paths().stream())
                .toList();
        return table.scan(
                new ScanRequest(
                        columns, paths, request.conditions(), request.order(), request.shortcuts(), request.metrics()),
                Divisible.Share.ALL,
                listing -> this::address);
    }

    private synchronized Split address(Partition partition, Section section, Split split) {
        DataFile file = section.files().get(0);
        AddressedFile known = byName.get(file.source().name());
        AddressedFile addressed =
                new AddressedFile(partition, file, split, known == null ? nextAddress : known.firstAddress());
        if (known == null) {
            byName.put(file.source().name(), addressed);
            byAddress.put(nextAddress, addressed);
            nextAddress += SplitScan.rowIds(split);
        }
        return addressed;
    }
}
