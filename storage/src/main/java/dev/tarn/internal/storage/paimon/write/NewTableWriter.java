package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.io.IOException;
import java.util.Map;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;

/**
 * Creates a table, with or without rows. It is built in a hidden directory and renamed into place, so it appears whole or not at all, and of two processes that create it only one succeeds.
 */
public final class NewTableWriter implements TableWrite {
    private final String name;
    private final FileIO files;
    private final Path staging;
    private final Path target;
    private final InsertWriter rows;

    /** Takes the table as it will be, but located in a staging directory that does not exist yet. */
    public NewTableWriter(TableDefinition staged, Path target, WriteContext context) {
        this.name = staged.name();
        this.files = staged.files();
        this.staging = staged.location();
        this.target = target;
        try {
            files.writeFile(
                    new Path(staging, "schema/schema-0"), staged.stored().toString(), false);
            TrialRun.check(staged);
            this.rows = new InsertWriter(new PaimonTable(staged, null), context);
        } catch (IOException | RuntimeException e) {
            files.deleteDirectoryQuietly(staging);
            throw FileFailures.writing(name, e);
        }
    }

    @Override
    public Sink sink() {
        return rows.sink();
    }

    @Override
    public Committed commit(Map<String, String> properties) {
        rows.commit(properties);
        rows.close();
        try {
            if (!files.rename(staging, target)) {
                throw new TarnException(
                        ErrorKind.ALREADY_EXISTS,
                        "Table %s already exists, or other files are in its place at %s".formatted(name, target));
            }
            return Committed.NO_TABLE;
        } catch (IOException e) {
            throw FileFailures.writing(name, e);
        }
    }

    @Override
    public void close() {
        rows.close();
        files.deleteDirectoryQuietly(staging);
    }
}
