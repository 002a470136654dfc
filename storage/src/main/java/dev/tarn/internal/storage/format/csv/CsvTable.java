package dev.tarn.internal.storage.format.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.text.CellReader;
import dev.tarn.internal.storage.format.text.PathColumns;
import dev.tarn.internal.storage.format.text.TextContents;
import dev.tarn.internal.storage.format.text.TextFile;
import dev.tarn.internal.storage.format.text.TextRequest;
import dev.tarn.internal.storage.format.text.TextTable;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.DeclaredColumns;
import dev.tarn.internal.vector.table.Table;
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
        List<InputFile> paths = request.find(options.text());
        List<CsvFile> files = new ArrayList<>();
        InputFile.forEach(paths, path -> {
            request.checkCancelled().run();
            TableFinder.find(path, options, declared).ifPresent(files::add);
        });
        if (files.isEmpty() && !declared.complete()) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "%s is empty%s, so it has no columns."
                            .formatted(request.describe(), options.skip() == null ? "" : " after the lines to skip"));
        }
        List<String> names = declared.complete()
                ? Field.names(declared.fields())
                : files.get(0).names();
        PathColumns keys = new PathColumns(request, options.text(), paths, names);
        declared.check(keys.allNames(), request.describe());

        TypeInference inference = new TypeInference(names, options, request);
        List<Quoting> quotings = files.stream().map(inference::read).toList();
        List<CellReader> readers =
                inference.readers(files.isEmpty() ? ',' : files.get(0).dialect().delimiter());
        List<TextFile> contents = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            CsvFile file = files.get(i);
            Quoting quoting = quotings.get(i);
            int[] positions = file.positionsOf(names, declared.complete());
            contents.add(new TextFile(
                    file.input(), columns -> new CsvRows(file, quoting, positions, readers, columns, options)));
        }
        return new TextTable(
                FUNCTION,
                request,
                options.text(),
                keys,
                new TextContents(
                        IntStream.range(0, names.size())
                                .mapToObj(i ->
                                        new Field(names.get(i), readers.get(i).type()))
                                .toList(),
                        contents,
                        inference.rows(),
                        inference.bytes()));
    }
}
