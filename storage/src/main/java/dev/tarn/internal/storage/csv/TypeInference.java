package dev.tarn.internal.storage.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.text.CellReader;
import dev.tarn.internal.storage.text.NumberSpelling;
import dev.tarn.internal.storage.text.TextRequest;
import dev.tarn.internal.storage.text.TimeSpelling;
import dev.tarn.internal.vector.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Settles the columns' types from every row, so that no late value can fail a scan or lose digits.
 *
 * <p>A file's first and last rows are judged against the rows between them. A second header row or a row of totals would otherwise pass for data, turning numbers into text or doubling a sum.
 */
final class TypeInference {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?");
    /** How many rows and typed columns it takes to call one row odd. */
    private static final int ENOUGH = 2;

    private final List<String> names;
    private final CsvOptions options;
    private final TextRequest request;
    private final List<ColumnEvidence> columns = new ArrayList<>();
    private long rows;
    private long bytes;

    TypeInference(List<String> names, CsvOptions options, TextRequest request) {
        this.names = names;
        this.options = options;
        this.request = request;
        for (String name : names) {
            Type declared = request.declared()
                    .typeOf(columns.size(), name)
                    .orElse(options.allVarchar() ? Type.Scalar.VARCHAR : null);
            if (declared != null && declared.isNested()) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "A CSV file cannot give column %s as %s. Read it as VARCHAR, or use read_json."
                                .formatted(name, declared));
            }
            columns.add(new ColumnEvidence(name, declared, options));
        }
    }

    void read(CsvFile file) {
        int[] positions = file.positionsOf(names, request.declared().complete());
        try (CsvRecords records = file.open(options)) {
            CsvRow first = next(file, records);
            CsvRow last = null;
            for (CsvRow row = next(file, records); row != null; row = next(file, records)) {
                add(last, positions);
                last = row;
            }
            if (first != null && last != null && rows >= ENOUGH && !options.allVarchar()) {
                refuseSecondHeader(first, positions);
                refuseTotals(last, positions);
            }
            add(first, positions);
            add(last, positions);
            bytes += records.bytesRead();
        }
    }

    /** Returns the next row that has the table's shape, or null at the end. */
    private @Nullable CsvRow next(CsvFile file, CsvRecords records) {
        while (true) {
            request.checkCancelled().run();
            CsvRow row = records.next();
            if (row == null || file.fits(row)) {
                return row;
            }
            options.text().passOver(file.misshapen(row));
        }
    }

    private void add(@Nullable CsvRow row, int[] positions) {
        if (row != null) {
            rows++;
            for (int i = 0; i < positions.length; i++) {
                columns.get(i).add(row.place(), row.cell(positions[i]));
            }
        }
    }

    private void refuseSecondHeader(CsvRow row, int[] positions) {
        int[] typed = IntStream.range(0, positions.length)
                .filter(i -> columns.get(i).isTyped())
                .toArray();
        int[] filled = Arrays.stream(typed)
                .filter(i -> !options.isNull(row.cell(positions[i])))
                .toArray();
        if (typed.length >= ENOUGH
                && filled.length > 0
                && Arrays.stream(filled).allMatch(i -> columns.get(i).isText(row.place(), row.cell(positions[i])))) {
            throw row.place()
                    .invalid(
                            names.get(filled[0]),
                            row.cell(positions[filled[0]]),
                            "makes this row look like a second header. Set skip = %d if it is the real header, nullstr if this stands for a missing value, or all_varchar = true to read it as data; or remove the row."
                                    .formatted(row.line() - 1));
        }
    }

    private void refuseTotals(CsvRow row, int[] positions) {
        for (int i = 0; i < positions.length; i++) {
            String cell = row.cell(positions[i]);
            if (TOTAL.matcher(cell).matches()
                    && (columns.get(i).isTyped() || (positions[i] == 0 && hasUnusualGap(row, positions)))) {
                throw row.place()
                        .invalid(
                                names.get(i),
                                cell,
                                "makes this look like a row of totals. Remove it, or set all_varchar = true to read it as data.");
            }
        }
    }

    private boolean hasUnusualGap(CsvRow row, int[] positions) {
        return IntStream.range(0, positions.length)
                .anyMatch(i -> columns.get(i).isAlwaysFilled()
                        && row.cell(positions[i]).isEmpty());
    }

    List<CellReader> readers(char delimiter) {
        Set<NumberSpelling> numbers = columns.stream()
                .flatMap(column -> column.provenNumbers().stream())
                .collect(Collectors.toSet());
        Set<TimeSpelling> times = columns.stream()
                .flatMap(column -> column.provenTimes().stream())
                .collect(Collectors.toSet());
        return columns.stream()
                .map(column -> column.reader(delimiter, numbers, times, request.zone()))
                .toList();
    }

    long rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }
}
