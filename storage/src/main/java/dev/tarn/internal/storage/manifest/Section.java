package dev.tarn.internal.storage.manifest;

import java.util.List;

/**
 * Files of one bucket that must be read together.
 *
 * @param needsMerge false only for a single file whose rows, less its deletion vector, are rows of the table
 */
public record Section(List<DataFile> files, boolean needsMerge) {
    public int bucket() {
        return files.get(0).bucket();
    }
}
