package dev.tarn.internal.storage.format.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.tarn.error.ErrorKind;
import dev.tarn.internal.storage.format.text.Place;
import dev.tarn.internal.storage.format.text.TextInput;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.failure.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one file's records, without the spaces around unquoted cells. Blocks. */
final class CsvRecords implements AutoCloseable {
    /** The parser must have a quote. Unicode keeps this character out of all text. */
    private static final char NO_QUOTE = '\uFFFF';

    private final InputFile file;
    private final TextInput text;
    private final int skippedLines;
    private final @Nullable EscapedQuotes escapes;
    private final Cells cells;
    private final Iterator<CsvRow> rows;

    private CsvRecords(InputFile file, TextInput text, CsvDialect dialect, int skippedLines) throws IOException {
        this.file = file;
        this.cells = new Cells();
        this.text = text;
        this.skippedLines = skippedLines;
        BufferedReader lines = new BufferedReader(text);
        for (int line = 1; line <= skippedLines && lines.readLine() != null; line++) {
            text.beginRow(line + 1L);
        }
        char quote = Objects.requireNonNullElse(dialect.quote(), NO_QUOTE);
        escapes = dialect.escape() == null ? null : new EscapedQuotes(lines, quote, dialect.escape());
        CsvReader.CsvReaderBuilder parser = CsvReader.builder()
                .fieldSeparator(dialect.delimiter())
                .quoteCharacter(quote)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                // The input enforces the limit on a row, with a message of ours.
                .maxBufferSize(Limits.VALUE_BYTES + Limits.VALUE_BYTES / 16);
        if (dialect.comment() != null) {
            parser.commentStrategy(CommentStrategy.SKIP).commentCharacter(dialect.comment());
        }
        rows = parser.build(cells, escapes == null ? lines : escapes).iterator();
    }

    static CsvRecords open(InputFile file, Charset encoding, CsvDialect dialect, int skippedLines) {
        try {
            TextInput text = new TextInput(file, encoding);
            try {
                return new CsvRecords(file, text, dialect, skippedLines);
            } catch (IOException | RuntimeException e) {
                text.close();
                throw e;
            }
        } catch (IOException e) {
            throw TextInput.unreadable(file, e);
        }
    }

    /** Returns the next record, even an empty one, or null at the end. */
    @Nullable
    CsvRow next() {
        try {
            return rows.hasNext() ? rows.next() : null;
        } catch (UncheckedIOException e) {
            throw TextInput.unreadable(file, requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            // The parser wraps whatever its input and its callbacks throw.
            throw e.getCause() != null
                    ? Failures.translate(e.getCause())
                    : cells.place.invalid(
                            "a quoted cell is not closed, or text follows its closing quote. A quote inside quotes is written twice. Set escape = '\\' if it follows a backslash instead, or quote = '' if quotes are ordinary text.");
        }
    }

    long bytesRead() {
        return text.bytesRead();
    }

    boolean endsWithBareLineFeed() {
        return text.endsWithBareLineFeed();
    }

    @Override
    public void close() {
        try {
            text.close();
        } catch (IOException e) {
            throw TextInput.unreadable(file, e);
        }
    }

    /** Collects the record that the parser is at. */
    private final class Cells extends CsvCallbackHandler<CsvRow> {
        private Place place = new Place(file, 1);
        private List<String> values = new ArrayList<>();
        private BitSet quoted = new BitSet();
        private boolean padded;
        private RecordType type = RecordType.DATA;

        @Override
        protected void beginRecord(long line) {
            if (Thread.currentThread().isInterrupted()) {
                throw Failures.cancelled();
            }
            place = new Place(file, skippedLines + line);
            text.beginRow(place.line());
            values = new ArrayList<>(values.size());
            quoted = new BitSet();
            padded = false;
            type = RecordType.DATA;
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean inQuotes) {
            if (values.size() == Limits.COLUMNS) {
                throw place.failure(
                        ErrorKind.LIMIT_EXCEEDED, "the row is past the limit of " + Limits.COLUMNS + " columns.");
            }
            String written = new String(buffer, offset, length);
            String cell = inQuotes ? written : written.strip();
            padded |= cell.length() < length;
            if (inQuotes) {
                quoted.set(values.size());
            }
            values.add(escapes == null ? cell : escapes.restore(cell, inQuotes));
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {
            type = RecordType.COMMENT;
        }

        @Override
        protected void setEmpty() {
            values.add("");
        }

        @Override
        protected RecordType getRecordType() {
            return type;
        }

        @Override
        protected int getFieldCount() {
            return values.size();
        }

        @Override
        protected CsvRow buildRecord() {
            return new CsvRow(place, values, quoted, padded);
        }
    }
}
