package dev.tarn.internal.storage.paimon.rows;

import java.util.List;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValue;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.format.FileFormatDiscover;
import org.apache.paimon.io.KeyValueFileReaderFactory;
import org.apache.paimon.mergetree.compact.LookupMergeFunction;
import org.apache.paimon.mergetree.compact.MergeFunctionFactory;
import org.apache.paimon.operation.RawFileSplitRead;
import org.apache.paimon.schema.KeyValueFieldsExtractor;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.AppendOnlyFileStoreTable;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.PrimaryKeyFileStoreTable;
import org.apache.paimon.table.PrimaryKeyTableUtils;
import org.apache.paimon.table.source.AppendTableRead;
import org.apache.paimon.table.source.InnerTableRead;
import org.apache.paimon.table.source.splitread.AppendTableRawFileSplitReadProvider;
import org.apache.paimon.types.RowType;

/**
 * Paimon's tables, reading with file formats of our choice. Its own way to replace a format, a factory on the class path, would
 * take over the application's Paimon too.
 */
final class ServedTables {
    private ServedTables() {}

    static FileStoreTable of(FileStoreTable table, FileFormatDiscover formats) {
        return table.primaryKeys().isEmpty() ? logTable(table, formats) : keyedTable(table, formats);
    }

    private static FileStoreTable logTable(FileStoreTable table, FileFormatDiscover formats) {
        return new AppendOnlyFileStoreTable(
                table.fileIO(), table.location(), table.schema(), table.catalogEnvironment()) {
            @Override
            public InnerTableRead newRead() {
                return new AppendTableRead(
                        List.of(config -> new AppendTableRawFileSplitReadProvider(
                                () -> rawRead(table, table.rowType(), formats), config)),
                        table.schema());
            }

            @Override
            public FileStoreTable copy(TableSchema schema) {
                return of(table.copy(schema), formats);
            }
        };
    }

    private static FileStoreTable keyedTable(FileStoreTable table, FileFormatDiscover formats) {
        KeyValueFileStore store = keyedStore(table, formats);
        return new PrimaryKeyFileStoreTable(
                table.fileIO(), table.location(), table.schema(), table.catalogEnvironment()) {
            @Override
            public KeyValueFileStore store() {
                return store;
            }

            @Override
            public FileStoreTable copy(TableSchema schema) {
                return of(table.copy(schema), formats);
            }
        };
    }

    private static KeyValueFileStore keyedStore(FileStoreTable table, FileFormatDiscover formats) {
        KeyValueFileReaderFactory.Builder paimons = ((KeyValueFileStore) table.store()).newReaderFactoryBuilder();
        RowType keys = paimons.keyType();
        RowType values = paimons.readValueType();
        KeyValueFieldsExtractor extractor = PrimaryKeyTableUtils.PrimaryKeyFieldsExtractor.EXTRACTOR;
        MergeFunctionFactory<KeyValue> functions = PrimaryKeyTableUtils.createMergeFunctionFactory(table.schema());
        CoreOptions core = table.coreOptions();
        return new KeyValueFileStore(
                table.fileIO(),
                table.schemaManager(),
                table.schema(),
                table.schema().crossPartitionUpdate(),
                core,
                table.schema().logicalPartitionType(),
                keys,
                values,
                extractor,
                core.needLookup() ? LookupMergeFunction.wrap(functions, core, keys, values) : functions,
                table.name(),
                table.catalogEnvironment()) {
            @Override
            public KeyValueFileReaderFactory.Builder newReaderFactoryBuilder() {
                return KeyValueFileReaderFactory.builder(
                        fileIO, schemaManager, schema, keys, values, formats, pathFactory(), extractor, core);
            }

            @Override
            public RawFileSplitRead newBatchRawFileRead() {
                return rawRead(table, values, formats);
            }
        };
    }

    private static RawFileSplitRead rawRead(FileStoreTable table, RowType columns, FileFormatDiscover formats) {
        return new RawFileSplitRead(
                table.fileIO(),
                table.schemaManager(),
                table.schema(),
                columns,
                formats,
                table.store().pathFactory(),
                table.coreOptions());
    }
}
