package dev.tarn.internal.storage.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.text.CellReader;
import dev.tarn.internal.storage.text.TextContents;
import dev.tarn.internal.storage.text.TextFile;
import dev.tarn.internal.storage.text.TextRequest;
import dev.tarn.internal.storage.text.TextTable;
import dev.tarn.internal.vector.scan.DeclaredColumns;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.type.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Opens CSV files with the same columns as one table. */
public final class CsvTable {
    static final String FUNCTION = "read_csv";

    private CsvTable() {}

    /** Reads the files through on this thread, to check their rows and settle the types. An interrupt cancels it. */
    public static Table open(TextRequest request) {
        CsvOptions options = CsvOptions.parse(request.options());
        DeclaredColumns declared = request.declared();
        List<CsvFile> files = new ArrayList<>();
        for (Path path : request.files(options.text())) {
            request.checkCancelled().run();
            TableFinder.find(path, options, declared).ifPresent(files::add);
        }
        if (files.isEmpty() && !declared.complete()) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "%s is empty%s, so it has no columns."
                            .formatted(request.glob(), options.skip() == null ? "" : " after the lines to skip"));
        }
        List<String> names = declared.complete()
                ? Field.names(declared.fields())
                : files.get(0).names();
        declared.check(names, request.glob());

        TypeInference inference = new TypeInference(names, options, request);
        files.forEach(inference::read);
        List<CellReader> readers =
                inference.readers(files.isEmpty() ? ',' : files.get(0).delimiter());
        return new TextTable(
                FUNCTION,
                request,
                options.text(),
                new TextContents(
                        IntStream.range(0, names.size())
                                .mapToObj(i ->
                                        new Field(names.get(i), readers.get(i).type()))
                                .toList(),
                        files.stream()
                                .<TextFile>map(file -> columns -> new CsvRows(
                                        file, file.positionsOf(names, declared.complete()), readers, columns, options))
                                .toList(),
                        inference.rows(),
                        inference.bytes()));
    }
}
