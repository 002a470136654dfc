package dev.tarn.internal.storage.format.json;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.text.Place;
import dev.tarn.internal.storage.format.text.TextOptions;
import dev.tarn.internal.storage.format.text.TimeSpelling;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.DeclaredColumns;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The first reading of the files, which finds the columns and their types. */
final class Survey {
    private final ZoneId zone;
    private final TextOptions options;
    private final DeclaredColumns declared;
    private final Map<String, Shape> columns;
    private final Predicate<String> strict;
    private int shapes;
    private long rows;
    private long bytes;

    /** @param strict tells the columns in which a key that a declared ROW lacks is an error, and not passed over */
    Survey(DeclaredColumns declared, TextOptions options, ZoneId zone, Predicate<String> strict) {
        this.strict = strict;
        this.zone = zone;
        this.options = options;
        this.declared = declared;
        this.columns = declared.complete() ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new LinkedHashMap<>();
    }

    void read(InputFile file, Runnable checkCancelled) {
        try (JsonRecords records = JsonRecords.open(file, options.encoding())) {
            while (records.next(this::add, options::passOver)) {
                checkCancelled.run();
            }
            bytes += records.bytesRead();
        }
    }

    void add(JsonRecords.Row row) {
        rows++;
        row.object().members().forEach((key, value) -> {
            Shape column = columns.get(key);
            if (column == null) {
                Optional<Type> type = declared.typeOf(columns.size(), key);
                if (type.isEmpty() && declared.complete()) {
                    return;
                }
                column = newShape(row.place(), key, type.orElse(null));
                columns.put(key, column);
            }
            column.add(row.place(), value);
        });
    }

    Shape newShape(Place place, String path, @Nullable Type type) {
        if (++shapes > Limits.COLUMNS) {
            throw place.failure(
                    ErrorKind.LIMIT_EXCEEDED,
                    "the rows are past the limit of %d columns and members. Name those to read with the option columns."
                            .formatted(Limits.COLUMNS));
        }
        return new Shape(this, path, type, type != null && strict.test(path));
    }

    /** Returns the decoder of whole rows. {@code files} names them in messages. */
    Decoder.OfRow decoder(String files) {
        Set<TimeSpelling> proven =
                columns.values().stream().flatMap(Shape::provenTimes).collect(Collectors.toSet());
        if (declared.complete()) {
            return Decoder.OfRow.declared(
                    "",
                    Field.names(declared.fields()),
                    declared.fields().stream()
                            .map(field -> Objects.requireNonNullElseGet(
                                            columns.get(field.name()),
                                            () -> new Shape(
                                                    this, field.name(), field.type(), strict.test(field.name())))
                                    .decoder(proven))
                            .toList(),
                    false);
        }
        if (columns.isEmpty()) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA, "%s has no JSON object with a key, so it has no columns.".formatted(files));
        }

        return Decoder.OfRow.found("", columns, proven);
    }

    TextOptions options() {
        return options;
    }

    ZoneId zone() {
        return zone;
    }

    long rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }
}
