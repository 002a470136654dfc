package dev.tarn.internal.storage.csv;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.text.TextInput;
import dev.tarn.internal.vector.failure.Limits;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;

/** The text of a CSV file. Follows quotes only far enough to know where records end. */
final class CsvInput extends TextInput {
    private final char delimiter;
    private int cells = 1;
    private boolean quoted;
    private boolean quoteCounts = true;

    CsvInput(Path file, Charset encoding, char delimiter) throws IOException {
        super(file, encoding);
        this.delimiter = delimiter;
    }

    @Override
    protected boolean endsRow(char c, boolean endsLine) {
        if (c == '"' && quoteCounts) {
            quoted = !quoted;
        } else if (!quoted) {
            // A quote in the middle of a bare cell is an ordinary character.
            quoteCounts = endsLine || c == delimiter || (quoteCounts && c == ' ');
            if (endsLine) {
                cells = 1;
            } else if (c == delimiter && ++cells > Limits.COLUMNS) {
                throw pastLimit(Limits.COLUMNS + " columns");
            }
        }
        return endsLine && !quoted;
    }

    @Override
    protected TarnException pastLimit(String limit) {
        return super.pastLimit(quoted ? limit + ", perhaps for want of a closing quote" : limit);
    }
}
