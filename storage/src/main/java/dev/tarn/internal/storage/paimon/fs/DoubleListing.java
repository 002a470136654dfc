package dev.tarn.internal.storage.paimon.fs;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;

/**
 * For those who delete whatever no tag, branch or consumer keeps. Nothing but a listing names these, so each is made
 * twice, and a file counts if either shows it.
 */
public final class DoubleListing extends LakeFileIO {
    private static final long serialVersionUID = 1L;
    private static final Set<String> KEEPERS = Set.of("snapshot", "tag", "branch", "consumer", "changelog");

    public DoubleListing(LakeFileIO files) {
        super(files);
    }

    /** An object store answers this by listing too. */
    @Override
    public boolean exists(Path path) throws IOException {
        return super.exists(path) || (KEEPERS.contains(path.getName()) && super.listStatus(path).length > 0);
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        if (!KEEPERS.contains(path.getName())) {
            return super.listStatus(path);
        }
        Map<Path, FileStatus> found = new LinkedHashMap<>();
        for (int listing = 0; listing < 2; listing++) {
            Stream.of(super.listStatus(path)).forEach(file -> found.put(file.getPath(), file));
        }
        return found.values().toArray(FileStatus[]::new);
    }
}
