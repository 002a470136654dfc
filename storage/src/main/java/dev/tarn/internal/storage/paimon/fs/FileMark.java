package dev.tarn.internal.storage.paimon.fs;

import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.fs.Path;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.index.IndexPathFactory;

/**
 * Puts {@code tarn-} into the names of the files with values that we write, as in {@code data-tarn-<uuid>-0.parquet}. That tells
 * what a dead writer of ours has left from what another engine is about to commit. Readers take names from manifests.
 */
public final class FileMark {
    private static final String MARK = "tarn-";

    private FileMark() {}

    public static boolean isOn(Path file) {
        return file.getName().contains(MARK);
    }

    /** Returns the options that mark a table's data files and changelog files. */
    public static Map<String, String> options(CoreOptions table) {
        return Map.of(
                CoreOptions.DATA_FILE_PREFIX.key(), table.dataFilePrefix() + MARK,
                CoreOptions.CHANGELOG_FILE_PREFIX.key(), table.changelogFilePrefix() + MARK);
    }

    /** No option names index files. */
    public static IndexPathFactory on(IndexPathFactory paths) {
        return new IndexPathFactory() {
            @Override
            public Path newPath() {
                Path plain = paths.newPath();
                return new Path(plain.getParent(), plain.getName().replaceFirst("-", "-" + MARK));
            }

            @Override
            public Path toPath(String name) {
                return paths.toPath(name);
            }

            @Override
            public Path toPath(IndexFileMeta file) {
                return paths.toPath(file);
            }

            @Override
            public boolean isExternalPath() {
                return paths.isExternalPath();
            }
        };
    }
}
