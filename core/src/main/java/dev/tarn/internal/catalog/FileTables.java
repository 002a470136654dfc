package dev.tarn.internal.catalog;

import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.storage.files.ParquetTable;
import dev.tarn.internal.storage.format.csv.CsvTable;
import dev.tarn.internal.storage.format.json.JsonTable;
import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.format.text.TextOptions;
import dev.tarn.internal.storage.format.text.TextRequest;
import dev.tarn.internal.vector.table.Table;
import java.util.concurrent.Executor;

/** Opens the files that {@code read_parquet}, {@code read_csv} and {@code read_json} name, if a session's settings allow it. */
public record FileTables(ParquetFiles parquet, Executor io) {

    Table open(FileSource source, Settings settings, Runnable checkCancelled) {
        settings.confinement().checkPattern(source.path());
        return switch (source.format()) {
            case PARQUET -> ParquetTable.open(source.path(), source.options(), parquet);
            case CSV -> CsvTable.open(text(source, settings, checkCancelled));
            case JSON -> JsonTable.open(text(source, settings, checkCancelled));
        };
    }

    private TextRequest text(FileSource source, Settings settings, Runnable checkCancelled) {
        if (source.options().containsKey(TextOptions.REJECTS_FILE)) {
            settings.checkWritable(TextOptions.REJECTS_FILE);
            settings.confinement().checkFile(String.valueOf(source.options().get(TextOptions.REJECTS_FILE)));
        }
        return new TextRequest(
                source.path(), source.options(), source.declared(), settings.timeZone(), io, checkCancelled);
    }
}
