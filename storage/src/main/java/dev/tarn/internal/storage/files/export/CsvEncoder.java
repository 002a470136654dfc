package dev.tarn.internal.storage.files.export;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.text.CsvLine;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.expression.cast.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes each value as CAST to text would, with the quotes that it needs to be read back as what it is. */
final class CsvEncoder implements Encoder {
    private final TextCompression compression;
    private final Writer out;
    private final CsvLine line;
    private final List<Field> columns;
    private final ZoneId zone;
    private final boolean hasHeader;
    /** The text columns that have had no value yet. */
    private final BitSet unseen = new BitSet();

    private @Nullable String writtenHeader;
    private boolean needsTextSign;
    private volatile boolean anyNullRow;

    CsvEncoder(
            OutputStream file,
            TextCompression compression,
            CsvLine line,
            boolean header,
            List<Field> columns,
            ZoneId zone)
            throws IOException {
        this.compression = compression;
        this.out = compression.writer(file);
        this.line = line;
        this.columns = columns;
        this.zone = zone;
        this.hasHeader = header;
        for (int column = 0; column < columns.size(); column++) {
            unseen.set(column, columns.get(column).type().layout() == Layout.BYTES);
        }
    }

    @Override
    public Part newPart() {
        return new Lines();
    }

    private synchronized void append(String rows) throws IOException {
        writeHeaderOnce();
        out.write(rows);
    }

    /** What one thread has formatted, and not yet appended. */
    private final class Lines implements Part {
        private final StringBuilder text = new StringBuilder();
        private final List<@Nullable String> cells = new ArrayList<>();

        /** The text columns in which this thread has seen no value yet. */
        private final BitSet awaited = unseenColumns();

        @Override
        public void write(Batch batch) throws IOException {
            IntPredicate mistakable = column -> columns.get(column).type().layout() == Layout.BYTES
                    && CsvLine.isMistakable(requireNonNull(cells.get(column)));
            for (int row = 0; row < batch.rows(); row++) {
                readCells(batch, row);
                text.append(line.format(cells, mistakable)).append('\n');
                if (text.length() >= CHUNK_CHARS) {
                    finish();
                }
            }
        }

        private void readCells(Batch batch, int row) {
            cells.clear();
            boolean allNull = true;
            for (int column = 0; column < columns.size(); column++) {
                Object value = batch.column(column).getValue(row);
                allNull &= value == null;
                String cell = value == null
                        ? null
                        : ValueText.format(value, columns.get(column).type(), zone);
                cells.add(cell);
                if (cell != null && !cell.isEmpty() && awaited.get(column)) {
                    awaited.clear(column);
                    noteText(column, cell);
                }
            }
            if (allNull) {
                anyNullRow = true;
            }
        }

        @Override
        public void finish() throws IOException {
            if (!text.isEmpty()) {
                append(text.toString());
                text.setLength(0);
            }
        }
    }

    private synchronized BitSet unseenColumns() {
        return (BitSet) unseen.clone();
    }

    /** A column passes for numbers or times only if all its values do, so any one can rule that out. */
    private synchronized void noteText(int column, String text) {
        needsTextSign |= unseen.get(column) && CsvLine.isMistakable(text.strip());
        unseen.clear(column);
    }

    /** The header waits for the first rows, which mostly settle it. */
    private void writeHeaderOnce() throws IOException {
        if (hasHeader && writtenHeader == null) {
            writtenHeader = header();
            out.append(writtenHeader).append('\n');
        }
    }

    /** Quotes around every name tell a reader that empty rows are rows of NULLs, and around one, that quoted cells are text. */
    private String header() {
        List<String> names = Field.names(columns);
        int sign = needsTextSign ? line.textSign(names).orElse(-1) : -1;
        return line.format(names, column -> anyNullRow || column == sign || CsvLine.isMistakable(names.get(column)));
    }

    @Override
    public void finish() throws IOException {
        writeHeaderOnce();
        out.close();
    }

    @Override
    public Optional<Revision> revision() {
        if (writtenHeader == null || writtenHeader.equals(header())) {
            return Optional.empty();
        }
        int headerLength = writtenHeader.length();
        return Optional.of((draft, file) -> {
            try (Reader written = compression.reader(draft);
                    Writer revised = compression.writer(file)) {
                IOUtils.skipFully(written, headerLength);
                revised.write(header());
                written.transferTo(revised);
            }
        });
    }
}
