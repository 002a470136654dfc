package dev.tarn.internal.storage.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.type.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What was learned by reading the files through once.
 *
 * @param files those that have rows, in order; the first gives the table its column names and their order
 * @param readers one for each column
 */
record CsvContents(List<CsvFile> files, List<CellReader> readers, CsvOptions options, long rows, long bytes) {
    static CsvContents survey(String name, List<Path> paths, CsvOptions options, Runnable checkCancelled) {
        List<CsvFile> files = new ArrayList<>();
        for (Path path : paths) {
            checkCancelled.run();
            TableFinder.find(path, options).ifPresent(files::add);
        }
        if (files.isEmpty()) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "%s is empty%s, so it has no columns."
                            .formatted(name, options.skip() == null ? "" : " after the lines to skip"));
        }
        TypeInference inference = new TypeInference(files.get(0), options);
        files.forEach(file -> inference.read(file, checkCancelled));
        return new CsvContents(List.copyOf(files), inference.readers(), options, inference.rows(), inference.bytes());
    }

    List<Field> fields() {
        return IntStream.range(0, readers.size())
                .mapToObj(i ->
                        new Field(files.get(0).names().get(i), readers.get(i).type()))
                .toList();
    }
}
