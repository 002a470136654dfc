package dev.tarn.internal.catalog;

import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.storage.files.ParquetTable;
import dev.tarn.internal.storage.format.csv.CsvTable;
import dev.tarn.internal.storage.format.json.JsonTable;
import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.format.text.TextOptions;
import dev.tarn.internal.storage.format.text.TextRequest;
import dev.tarn.internal.storage.io.resolve.FileStores;
import dev.tarn.internal.storage.io.resolve.StatementFiles;
import dev.tarn.internal.vector.table.Table;

/** Opens the files that {@code read_parquet}, {@code read_csv} and {@code read_json} name, if a session's settings allow it. */
public record FileTables(ParquetFiles parquet, FileStores stores) {

    Table open(FileSource source, Settings settings, Runnable checkCancelled) {
        StatementFiles files = new StatementFiles(stores, settings.confinement().places());
        return switch (source.format()) {
            case PARQUET ->
                ParquetTable.open(
                        source.paths(), source.options(), source.declared(), settings.timeZone(), files, parquet);
            case CSV -> CsvTable.open(text(source, files, settings, checkCancelled));
            case JSON -> JsonTable.open(text(source, files, settings, checkCancelled));
        };
    }

    private TextRequest text(FileSource source, StatementFiles files, Settings settings, Runnable checkCancelled) {
        if (source.options().containsKey(TextOptions.REJECTS_FILE)) {
            settings.checkWritable(TextOptions.REJECTS_FILE);
        }
        return new TextRequest(
                source.paths(), source.options(), source.declared(), settings.timeZone(), files, checkCancelled);
    }
}
