package dev.tarn.internal.storage.paimon.replica;

import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The index files of one round of replication. Paths are inside the table. Its methods block. */
final class IndexCopy {
    private static final String ROOT = "_tarn/indexes/";

    private final TableDefinition source;
    private final TableDefinition target;

    /** The size of each that the replica had when the round began. */
    private final Map<String, Long> present;

    IndexCopy(TableDefinition source, TableDefinition target) throws IOException {
        this.source = source;
        this.target = target;
        this.present = sizesIn(target);
    }

    /** Returns those that the table has for some data files, and that the replica lacks. One of another size has been rebuilt, and is replaced. */
    List<String> makeRoom(Collection<String> dataFiles) throws IOException {
        if (source.indexes().isEmpty()) {
            return List.of();
        }
        Map<String, Long> offered = sizesIn(source);
        offered.keySet().retainAll(pathsFor(dataFiles));
        offered.entrySet().removeIf(file -> file.getValue().equals(present.get(file.getKey())));
        for (String path : offered.keySet()) {
            if (present.containsKey(path)) {
                remove(path);
            }
        }
        return List.copyOf(offered.keySet());
    }

    /** Removes all but those of some data files in the indexes that the table has. */
    void retain(Collection<String> dataFiles) throws IOException {
        Set<String> kept = pathsFor(dataFiles);
        Set<String> dropped = new HashSet<>();
        for (String path : present.keySet()) {
            if (!IndexDefinition.needs(source.stored(), indexOf(path))) {
                dropped.add(indexOf(path));
            } else if (!kept.contains(path)) {
                remove(path);
            }
        }
        for (String index : dropped) {
            target.readers().indexes().removeAll(target.location(), index);
        }
    }

    private void remove(String path) throws IOException {
        target.readers().indexes().remove(target.location(), indexOf(path), path.substring(path.lastIndexOf('/') + 1));
    }

    private static String indexOf(String path) {
        return path.substring(ROOT.length(), path.lastIndexOf('/'));
    }

    private Set<String> pathsFor(Collection<String> dataFiles) {
        int keys = source.stored().partitionKeys().size();
        Set<String> paths = new HashSet<>();
        for (IndexDefinition.Resolved index : source.indexes()) {
            dataFiles.forEach(file -> paths.add(
                    ROOT + index.id() + "/" + IndexPlace.nameFor(LakeFileIO.child(source.location(), file), keys)));
        }
        return paths;
    }

    private static Map<String, Long> sizesIn(TableDefinition table) throws IOException {
        Map<String, Long> sizes = new HashMap<>();
        table.files().store().walk(IndexPlace.root(table.location()), "", file -> {
            List<String> names = file.location().names();
            sizes.put(ROOT + String.join("/", names.subList(names.size() - 2, names.size())), file.size());
        });
        return sizes;
    }
}
