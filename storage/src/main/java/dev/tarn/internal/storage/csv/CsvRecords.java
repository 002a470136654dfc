package dev.tarn.internal.storage.csv;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.text.Place;
import dev.tarn.internal.storage.text.TextInput;
import dev.tarn.internal.vector.failure.Failures;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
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
    private final Path file;
    private final CsvInput text;
    private final int skippedLines;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;

    private CsvRecords(Path file, CsvInput text, char delimiter, int skippedLines) throws IOException {
        this.file = file;
        this.text = text;
        this.skippedLines = skippedLines;
        BufferedReader lines = new BufferedReader(text);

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

    static CsvRecords open(Path file, Charset encoding, char delimiter, int skippedLines) {
        try {
            CsvInput text = new CsvInput(file, encoding, delimiter);
            try {
                return new CsvRecords(file, text, delimiter, skippedLines);
            } catch (IOException | RuntimeException e) {
                text.close();
                throw e;
            }
        } catch (IOException e) {
            throw TextInput.unreadable(file, e);
        }
    }

    /** Returns null at the end. */
    @Nullable
    CsvRow next() {
        while (true) {
            if (Thread.currentThread().isInterrupted()) {
                throw Failures.cancelled();
            }
            Place place = new Place(file, skippedLines + parser.getCurrentLineNumber() + 1);
            try {
                if (!records.hasNext()) {
                    return null;
                }
            } catch (UncheckedIOException e) {
                if (e.getCause() instanceof CSVException) {
                    throw place.invalid(
                            "a quoted cell is not closed, or text follows its closing quote. A quote inside quotes is written twice.");
                }
                throw TextInput.unreadable(file, requireNonNull(e.getCause()));
            }
            CsvRow row = new CsvRow(place, Arrays.asList(records.next().values()));
            if (row.extent() > 0) {
                return row;
            }
        }
    }

    long bytesRead() {
        return text.bytesRead();
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw TextInput.unreadable(file, e);
        }
    }
}
