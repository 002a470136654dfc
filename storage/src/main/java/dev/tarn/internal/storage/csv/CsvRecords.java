package dev.tarn.internal.storage.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.failure.Failures;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Reads one file's records, without the empty ones and without the spaces around unquoted cells. Blocks. */
final class CsvRecords implements AutoCloseable {
    static final char BYTE_ORDER_MARK = '\uFEFF';

    private final Path file;
    private final GuardedText text;
    private final int skippedLines;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;

    private CsvRecords(Path file, GuardedText text, char delimiter, int skippedLines) throws IOException {
        this.file = file;
        this.text = text;
        this.skippedLines = skippedLines;
        BufferedReader lines = new BufferedReader(text);
        lines.mark(1);
        if (lines.read() != BYTE_ORDER_MARK) {
            lines.reset();
        }
        int skipped = 0;
        while (skipped < skippedLines && lines.readLine() != null) {
            skipped++;
        }
        // Empty lines come through as records, which keeps the count of lines exact.
        parser = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get()
                .parse(lines);
        records = parser.iterator();
    }

    static CsvRecords open(Path file, char delimiter, int skippedLines) {
        try {
            GuardedText text = new GuardedText(file, delimiter);
            try {
                return new CsvRecords(file, text, delimiter, skippedLines);
            } catch (IOException | RuntimeException e) {
                text.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** Returns null at the end. */
    @Nullable
    CsvRow next() {
        while (true) {
            if (Thread.currentThread().isInterrupted()) {
                throw Failures.cancelled();
            }
            long line = skippedLines + parser.getCurrentLineNumber() + 1;
            try {
                if (!records.hasNext()) {
                    return null;
                }
            } catch (UncheckedIOException e) {
                if (e.getCause() instanceof CSVException) {
                    throw CsvRow.failure(
                            ErrorKind.INVALID_DATA,
                            file,
                            line,
                            "a quoted cell is not closed, or text follows its closing quote. A quote inside quotes is written twice.");
                }
                throw unreadable(file, e);
            }
            CsvRow row = new CsvRow(file, line, Arrays.asList(records.next().values()));
            if (row.extent() > 0) {
                return row;
            }
        }
    }

    long bytesRead() {
        return text.bytesRead();
    }

    private static TarnException unreadable(Path file, Exception cause) {
        if (Thread.currentThread().isInterrupted()) {
            return Failures.cancelled();
        }
        return cause instanceof NoSuchFileException
                ? new TarnException(ErrorKind.NOT_FOUND, "The file %s does not exist.".formatted(file), cause)
                : new TarnException(ErrorKind.IO, "Cannot read %s: %s".formatted(file, cause), cause);
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }
}
