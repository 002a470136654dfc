package dev.tarn.internal.storage.paimon.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.storage.io.LocalFiles;
import dev.tarn.internal.storage.paimon.capability.PaimonLakeTable;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.write.TableEditor;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.WorkerContext;
import dev.tarn.internal.vector.runtime.pipeline.WorkerPool;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.table.prune.Domain;
import dev.tarn.internal.vector.testing.Batches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.FileSystemCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.RowType;

/** A warehouse under test, with Paimon's own catalog beside it as the other engine. Closing it checks for leaks. */
public final class Lake implements AutoCloseable {
    public final Path directory;
    public final PaimonWarehouse warehouse;
    public final Catalog paimon;
    public final MemoryBudget budget = new MemoryBudget(256 << 20);
    private final ExecutorService io = Executors.newFixedThreadPool(2);
    private final BlockCache blocks = new BlockCache(16 << 20, io);
    private final WorkerPool workers = new WorkerPool(2);
    public final WriteContext context = context(budget, Shortcut.all());
    private ScanMetrics metrics = new ScanMetrics();

    public Lake(Path directory) {
        this(directory, 256 << 20);
    }

    public Lake(Path directory, long heapBytes) {
        this.directory = directory;
        this.warehouse = new PaimonWarehouse(
                new FileSystems(LocalFiles.stores(blocks, io), HeapBudget.of(heapBytes), context),
                directory.toString(),
                Map.of());
        this.paimon = new FileSystemCatalog(new LocalFileIO(), PaimonPaths.of(directory));
    }

    /** Takes columns as in "k INT NOT NULL; v STRING", keys as in "a,b" and options as "key=value". */
    public static TableSchema schema(String columns, String partitionKeys, String primaryKeys, String... options) {
        List<TableColumn> declared = Arrays.stream(columns.split("; ", -1))
                .map(column -> column.split(" ", 2))
                .map(parts -> {
                    boolean nullable = !parts[1].endsWith(" NOT NULL");
                    DataType type =
                            PaimonTypes.toPaimon(new TableColumn(parts[0], Type.Scalar.NULL, parts[1], nullable, null));
                    return PaimonTypes.toColumn(new DataField(0, parts[0], type));
                })
                .toList();
        return new TableSchema(
                declared,
                names(partitionKeys),
                names(primaryKeys),
                Arrays.stream(options)
                        .map(option -> option.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }

    private static List<String> names(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }

    /** Returns physical values, for which ints and strings may stand. */
    public static List<Object> row(Object... values) {
        return Arrays.stream(values)
                .map(value -> value instanceof Integer number
                        ? Long.valueOf(number)
                        : value instanceof String text ? Bytes.utf8(text) : value)
                .toList();
    }

    public static Constraint in(int column, Object... values) {
        List<Object> all = row(values);
        return new Constraint.On(
                column,
                Domain.of(
                        all.stream().filter(Objects::nonNull).toList(),
                        all.stream().anyMatch(Objects::isNull)));
    }

    public void create(String table, String columns, String partitionKeys, String primaryKeys, String... options) {
        warehouse.createTable(
                "default", table, schema(columns, partitionKeys, primaryKeys, options), null, false, context);
    }

    public Table pin(String table) {
        return pin("default", table);
    }

    public PaimonTable pin(String database, String table) {
        return PaimonLakeTable.unwrap(warehouse.pin(database, table).orElseThrow());
    }

    public WriteContext context(MemoryBudget memory, Set<Shortcut> shortcuts) {
        return new WorkerContext(memory, workers, shortcuts);
    }

    public void insert(String table, List<List<Object>> rows) {
        Table pinned = pin(table);
        try (TableWrite writer = new TableEditor(pinned).beginInsert(context)) {
            write(writer, pinned.schema(), rows);
            writer.commit(Map.of());
        }
    }

    /** Runs some rows into a write's sink. */
    public void write(TableWrite write, TableSchema schema, List<List<Object>> rows) {
        Table source = BatchTable.of("rows", schema.fields(), rows);
        Plan scan = new Plan.TableScan(
                0, IntStream.range(0, schema.columns().size()).boxed().toList(), List.of(), schema.fields());
        try (WriteContext.Run run = context.start(scan, List.of(source), Shortcut.all(), write.sink())) {
            run.await();
        }
    }

    public List<List<Object>> rows(String table, Constraint... where) {
        return rows(pin(table), Shortcut.all(), where);
    }

    public List<List<Object>> rows(Table table, Set<Shortcut> shortcuts, Constraint... where) {
        return drain(scan(
                table,
                IntStream.range(0, table.schema().columns().size()).boxed().toList(),
                shortcuts,
                where));
    }

    public Scan scan(Table table, List<Integer> columns, Set<Shortcut> shortcuts, Constraint... where) {
        metrics = new ScanMetrics();
        return Failures.await(table.scan(new ScanRequest(
                columns, Arrays.stream(where).<Condition>map(Exactly::new).toList(), null, shortcuts, metrics)));
    }

    public List<List<Object>> drain(Scan scan) {
        try (Arena arena = budget.newArena()) {
            return Batches.drain(scan.newReader(arena));
        }
    }

    /** Returns a counter of the latest scan. */
    public long count(ScanMetrics.Counter counter) {
        return metrics.get(counter);
    }

    public FileStoreTable stock(String table) throws Exception {
        return (FileStoreTable) paimon.getTable(id(table));
    }

    public void alter(String table, SchemaChange... changes) throws Exception {
        paimon.alterTable(id(table), List.of(changes), false);
    }

    public static Identifier id(String table) {
        return Identifier.create("default", table);
    }

    /** Commits rows with Paimon's own writer. */
    @SuppressWarnings("try")
    public void stockWrite(String table, List<? extends InternalRow> rows) throws Exception {
        BatchWriteBuilder builder = stock(table).newBatchWriteBuilder();
        try (IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableWrite write = builder.newWrite().withIOManager(scratch);
                BatchTableCommit commit = builder.newCommit()) {
            for (InternalRow row : rows) {
                write.write(row);
            }
            commit.commit(write.prepareCommit());
        }
    }

    /** Reads a table of scalars with Paimon's own planner and reader. */
    public List<List<Object>> stockRows(String table) throws Exception {
        ReadBuilder builder = stock(table).newReadBuilder();
        RowType type = builder.readType();
        List<List<Object>> rows = new ArrayList<>();
        builder.newRead()
                .createReader(builder.newScan().plan())
                .forEachRemaining(row -> rows.add(IntStream.range(0, type.getFieldCount())
                        .mapToObj(i -> PaimonValues.get(row, i, type.getTypeAt(i)))
                        .toList()));
        return rows;
    }

    /** Lists every file and directory. */
    public List<Path> tree() throws IOException {
        try (Stream<Path> tree = Files.walk(directory)) {
            return tree.sorted().toList();
        }
    }

    @Override
    public void close() {
        warehouse.close();
        workers.close();
        io.shutdown();
        blocks.close();
        assertThat(budget.usedBytes()).isZero();
        budget.close();
    }

    /** Passes exactly the rows that meet a constraint. */
    private record Exactly(Constraint constraint) implements Condition {
        @Override
        public List<Integer> columns() {
            return columnsOf(constraint).distinct().toList();
        }

        private static Stream<Integer> columnsOf(Constraint constraint) {
            if (constraint instanceof Constraint.On on) {
                return Stream.of(on.column());
            }
            return (constraint instanceof Constraint.AllOf all ? all.parts() : ((Constraint.AnyOf) constraint).parts())
                    .stream().flatMap(Exactly::columnsOf);
        }

        @Override
        public boolean isPure() {
            return true;
        }

        @Override
        public RowFilter newFilter(Arena arena) {
            List<Integer> columns = columns();
            return (batch, positions) -> {
                int[] passing = IntStream.range(0, batch.rows())
                        .filter(row -> constraint.mightMatchStats(column -> ColumnStats.exactly(
                                batch.column(columns.indexOf(column)).getValue(row))))
                        .toArray();
                System.arraycopy(passing, 0, positions, 0, passing.length);
                return passing.length;
            };
        }
    }
}
