package dev.tarn.internal.storage.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.vector.failure.Limits;
import dev.tarn.internal.vector.memory.ByteSizes;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file's UTF-8 text, checked on its way to the parser, which would itself collect a record of any size. Follows quotes only far enough to know where records end.
 */
final class GuardedText extends Reader {
    /** Stands for invalid bytes, so that their line is known. Valid text has it only as the second half of a pair. */
    private static final char INVALID = Character.MAX_LOW_SURROGATE;

    private final Path file;
    private final char delimiter;
    private final Reader text;
    private long bytes;
    private long line = 1;
    private long recordLine = 1;
    private long recordStart;
    private int fields = 1;
    private boolean quoted;
    private boolean quoteCounts = true;
    private char previous;

    GuardedText(Path file, char delimiter) throws IOException {
        this.file = file;
        this.delimiter = delimiter;
        text = new InputStreamReader(
                Files.newInputStream(file),
                StandardCharsets.UTF_8
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(INVALID)));
    }

    long bytesRead() {
        return bytes;
    }

    @Override
    public int read(char[] into, int at, int length) throws IOException {
        int count = text.read(into, at, length);
        for (int i = at; i < at + count; i++) {
            check(into[i]);
            previous = into[i];
        }
        return count;
    }

    private void check(char c) {
        if (c == INVALID && !Character.isHighSurrogate(previous)) {
            throw CsvRow.failure(
                    ErrorKind.INVALID_DATA,
                    file,
                    line,
                    "the bytes are not UTF-8 text. Save the file as UTF-8, uncompressed.");
        }
        bytes += c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
        boolean endsLine = c == '\n' || c == '\r';
        if (endsLine && !(c == '\n' && previous == '\r')) {
            line++;
        }
        if (c == '"' && quoteCounts) {
            quoted = !quoted;
        } else if (!quoted) {
            // A quote in the middle of a bare cell is an ordinary character.
            quoteCounts = endsLine || c == delimiter || (quoteCounts && (c == ' ' || c == CsvRecords.BYTE_ORDER_MARK));
            if (endsLine) {
                recordLine = line;
                recordStart = bytes;
                fields = 1;
            } else if (c == delimiter && ++fields > Limits.COLUMNS) {
                throw CsvRow.failure(
                        ErrorKind.LIMIT_EXCEEDED,
                        file,
                        recordLine,
                        "the row is past the limit of %d columns.".formatted(Limits.COLUMNS));
            }
        }
        if (bytes - recordStart > Limits.VALUE_BYTES) {
            throw CsvRow.failure(
                    ErrorKind.LIMIT_EXCEEDED,
                    file,
                    recordLine,
                    "the row is past the limit of %s.%s"
                            .formatted(
                                    ByteSizes.format(Limits.VALUE_BYTES),
                                    quoted ? " Is a closing quote missing?" : ""));
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
