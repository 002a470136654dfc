package dev.tarn.internal.storage.catalog;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.vector.table.Table;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Leads from a table to the materialized views over it, by files named {@code _tarn/materialized/<hash of a table's
 * name>/<database>.<view>.json}. REFRESH writes them again if they are lost.
 */
public final class MaterializedViews {
    private static final int VERSION = 1;
    private static final String SUFFIX = ".json";

    private final FileStore files;
    private final Location root;

    /** A view's database and its name. */
    public record Name(String database, String view) {}

    public MaterializedViews(FileStore files, Location warehouse) {
        this.files = files;
        this.root = warehouse.child("_tarn").child("materialized");
    }

    /** Lists the views that were announced for a table. Some may since have gone. */
    public List<Name> over(Table source) {
        try {
            return files.listNames(directory(source), "").stream()
                    .filter(file -> file.endsWith(SUFFIX))
                    .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                    .filter(name -> name.lastIndexOf('.') > 0)
                    .map(name -> new Name(
                            name.substring(0, name.lastIndexOf('.')), name.substring(name.lastIndexOf('.') + 1)))
                    .toList();
        } catch (IOException e) {
            throw FileFailures.reading("the materialized views over " + source.name(), e);
        }
    }

    public void announce(Table source, Table view) {
        try {
            if (files.status(file(source, view), FileStore.Sought.FILE) == null) {
                files.put(file(source, view), VersionedJson.write(Map.of("version", VERSION)));
            }
        } catch (IOException e) {
            throw FileFailures.writing(view.name(), e);
        }
    }

    public void withdraw(Table source, Table view) {
        try {
            files.delete(file(source, view), FileStore.Sought.FILE);
        } catch (IOException e) {
            // Readers pass over the name of a view that has gone.
        }
    }

    private Location directory(Table source) {
        return root.child(UUID.nameUUIDFromBytes(source.name().getBytes(StandardCharsets.UTF_8))
                .toString());
    }

    private Location file(Table source, Table view) {
        return directory(source).child(view.name() + SUFFIX);
    }
}
