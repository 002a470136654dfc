package dev.tarn.internal.storage.csv;

import dev.tarn.error.TarnException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The readings of a column that fit every value so far. Once none is left the column is text, and costs nothing more. */
final class ColumnEvidence {
    private final String name;
    private final CsvOptions options;
    private final NumberEvidence withPoint = new NumberEvidence(NumberSpelling.POINT);
    private final NumberEvidence withComma = new NumberEvidence(NumberSpelling.COMMA);
    private final List<TimeEvidence> times = new ArrayList<>();
    private boolean allBooleans = true;
    private long values;
    private boolean anyNull;
    private @Nullable Cell firstWithPoint;
    private @Nullable Cell firstWithComma;
    private @Nullable Cell firstDisputedTime;

    ColumnEvidence(String name, CsvOptions options) {
        this.name = name;
        this.options = options;
        options.timeSpellings().forEach(spelling -> times.add(new TimeEvidence(spelling)));
    }

    void add(CsvRow row, String cell) {
        if (options.isNull(cell)) {
            anyNull = true;
            return;
        }
        values++;
        if (isText()) {
            return;
        }
        String text = cell.strip();
        allBooleans = allBooleans && CellReader.parseBoolean(text) != null;
        withPoint.add(text);
        withComma.add(text);
        if (firstWithPoint == null && text.contains(".")) {
            firstWithPoint = new Cell(row, text);
        }
        if (firstWithComma == null && text.contains(",")) {
            firstWithComma = new Cell(row, text);
        }
        TimeSpelling.Moment agreed = null;
        for (Iterator<TimeEvidence> each = times.iterator(); each.hasNext(); ) {
            TimeSpelling.Moment moment = each.next().add(text);
            if (moment == null) {
                each.remove();
            } else if (agreed == null) {
                agreed = moment;
            } else if (firstDisputedTime == null && !agreed.equals(moment)) {
                firstDisputedTime = new Cell(row, text);
            }
        }
    }

    private boolean isText() {
        return !allBooleans && !withPoint.fits() && !withComma.fits() && times.isEmpty();
    }

    /** Returns whether the column has values, and all are of some type other than text. */
    boolean isTyped() {
        return values > 0 && !isText();
    }

    boolean isAlwaysFilled() {
        return values > 0 && !anyNull;
    }

    /** Returns whether a cell, which is not a NULL, is nothing but text. */
    boolean isText(CsvRow row, String cell) {
        ColumnEvidence alone = new ColumnEvidence(name, options);
        alone.add(row, cell);
        return alone.isText();
    }

    /** Returns the spelling of numbers that this column proves its file to use, if any. */
    Optional<NumberSpelling> provenNumbers() {
        if (withPoint.fits() && !withComma.fits() && firstWithPoint != null) {
            return Optional.of(NumberSpelling.POINT);
        }
        return withComma.fits() && !withPoint.fits() && firstWithComma != null
                ? Optional.of(NumberSpelling.COMMA)
                : Optional.empty();
    }

    /** Returns the spelling of dates that this column proves its file to use, if any. */
    Optional<TimeSpelling> provenTimes() {
        return values > 0 && times.size() == 1 ? Optional.of(times.get(0).spelling()) : Optional.empty();
    }

    /** Settles the type, leaning on what the table's other columns prove. */
    CellReader reader(char delimiter, Set<NumberSpelling> provenNumbers, Set<TimeSpelling> provenTimes) {
        if (!isTyped()) {
            return CellReader.Plain.TEXT;
        }
        if (allBooleans) {
            return CellReader.Plain.BOOLEAN;
        }
        if (!times.isEmpty()) {
            return chooseTimes(provenTimes).reader();
        }
        NumberSpelling declared = options.numberSpelling();
        NumberSpelling spelling = declared != null ? declared : chooseNumbers(delimiter, provenNumbers);
        return Objects.requireNonNullElse(
                (spelling == NumberSpelling.POINT ? withPoint : withComma).reader(), CellReader.Plain.TEXT);
    }

    private TimeEvidence chooseTimes(Set<TimeSpelling> proven) {
        if (times.size() == 1 || firstDisputedTime == null || options.timesDeclared()) {
            return times.get(0);
        }
        List<TimeEvidence> backed =
                times.stream().filter(time -> proven.contains(time.spelling())).toList();
        if (backed.size() == 1) {
            return backed.get(0);
        }
        throw ambiguous(
                firstDisputedTime,
                "could have the day or the month first. Set dateformat = '%s' or dateformat = '%s'."
                        .formatted(
                                times.get(0).spelling().format(),
                                times.get(1).spelling().format()));
    }

    private NumberSpelling chooseNumbers(char delimiter, Set<NumberSpelling> proven) {
        Cell example = firstWithComma != null ? firstWithComma : firstWithPoint;
        if (example == null || !withComma.fits()) {
            return NumberSpelling.POINT;
        }
        if (!withPoint.fits() && firstWithComma != null) {
            if (delimiter == ',' && firstWithPoint == null) {
                throw ambiguous(
                        example,
                        "could be a number or a list. Set decimal_separator = ',' for a number, or '.' to keep it as text.");
            }
            return NumberSpelling.COMMA;
        }
        if (proven.size() == 1) {
            return proven.iterator().next();
        }
        // Spreadsheets separate with semicolons where the comma is the decimal mark.
        if (firstWithComma == null && proven.isEmpty() && delimiter != ';') {
            return NumberSpelling.POINT;
        }
        throw ambiguous(
                example,
                "could have a decimal mark or a thousands mark. Set decimal_separator = '.' or decimal_separator = ','.");
    }

    private TarnException ambiguous(Cell cell, String problem) {
        return cell.row().invalid(name, cell.text(), problem);
    }

    /** A value to quote in a message. It keeps its row's place, but not its cells. */
    private record Cell(CsvRow row, String text) {
        Cell {
            row = new CsvRow(row.file(), row.line(), List.of());
        }
    }
}
