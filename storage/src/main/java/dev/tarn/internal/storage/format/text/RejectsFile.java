package dev.tarn.internal.storage.format.text;

import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.resolve.OutputPath;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The CSV file in which bad rows are set aside. It appears only when all the input has been read. */
final class RejectsFile implements AutoCloseable {
    private static final CsvLine CSV = new CsvLine(',');

    private final OutputPath path;
    private final Draft file;

    RejectsFile(OutputPath path) throws IOException {
        this.path = path;
        this.file = path.draft();
        write(List.of("file", "line", "column", "value", "problem", "row"));
    }

    void add(BadRow row) {
        write(Arrays.<@Nullable String>asList(
                row.place().file(),
                Long.toString(row.place().line()),
                row.column(),
                row.value(),
                row.problem(),
                row.text()));
    }

    private void write(List<? extends @Nullable String> cells) {
        try {
            file.out().write((CSV.format(cells) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw path.failure(e);
        }
    }

    void publish() throws IOException {
        file.publish();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
