package dev.tarn.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.json.JsonRowReader;
import dev.tarn.internal.storage.format.json.MemberNames;
import dev.tarn.internal.storage.format.text.EpochUnit;
import dev.tarn.internal.vector.data.arrow.ArrowImport;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.function.time.TimeParser;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Turns what an application appends into rows of physical values, so that a bad one is refused before it can fail a checkpoint. Thread-safe. */
final class IncomingRows {
    /** Stands for a value that was not given, which is not the same as NULL. */
    private static final Object OMITTED = new Object();

    private final RowLayout layout;
    private final List<Field> fields;
    private final List<RowLayout> history;
    private final Function<String, @Nullable String> resolver;
    private final BiFunction<@Nullable Object, Field, @Nullable Object> renameMembers;
    private final ZoneId zone;
    private final JsonRowReader json;
    private final Consumer<@Nullable Object[]> constraints;
    /** The columns that the last row of plain values stood for. */
    private final AtomicReference<List<Integer>> lastShape;

    /** Takes rows with the target's columns, and with any that it has had. */
    static IncomingRows of(
            TargetColumns target,
            IngestRequest request,
            ZoneId zone,
            AtomicReference<List<Integer>> lastShape,
            Consumer<String> passedOver) {
        Consumer<@Nullable Object[]> constraints =
                request.into() != null ? target.table().writable().rowCheck() : row -> {};
        FormerMembers members = new FormerMembers(target);
        JsonRowReader json = new JsonRowReader(
                target.layout().declared(),
                request.settings().formats(),
                zone,
                !request.settings().ignoresUnknownKeys(),
                target::resolve,
                members.isEmpty() ? null : new MemberNames(members::resolve),
                passedOver);
        return new IncomingRows(
                target.history(), target::resolve, members::renameIn, zone, json, constraints, lastShape);
    }

    /** Takes rows with the columns that were declared, which also picks the keys to read. */
    static IncomingRows of(RowLayout declared, IngestRequest request, ZoneId zone) {
        JsonRowReader json = new JsonRowReader(
                declared.declared(), request.settings().formats(), zone, false, key -> key, null, key -> {});
        return new IncomingRows(
                List.of(declared),
                name -> name,
                (value, column) -> value,
                zone,
                json,
                row -> {},
                new AtomicReference<>(declared.ids()));
    }

    private IncomingRows(
            List<RowLayout> history,
            Function<String, @Nullable String> resolver,
            BiFunction<@Nullable Object, Field, @Nullable Object> renameMembers,
            ZoneId zone,
            JsonRowReader json,
            Consumer<@Nullable Object[]> constraints,
            AtomicReference<List<Integer>> lastShape) {
        this.layout = history.get(history.size() - 1);
        this.fields = layout.fields();
        this.history = history;
        this.resolver = resolver;
        this.renameMembers = renameMembers;
        this.zone = zone;
        this.json = json;
        this.constraints = constraints;
        this.lastShape = lastShape;
    }

    RowLayout layout() {
        return layout;
    }

    @Nullable
    Object[] ofValues(@Nullable Object[] values) {
        if (history.size() == 1 && values.length == fields.size()) {
            return convert(values);
        }
        List<Integer> shape = shapeOf(values.length);
        @Nullable Object[] row = convert(shape.equals(layout.ids()) ? values : arrange(values, shape));
        lastShape.set(shape);
        return row;
    }

    /** Values have no names, so only their number tells whether the application knows of an ALTER TABLE yet. */
    private List<Integer> shapeOf(int width) {
        List<Integer> last = requireNonNull(lastShape.get());
        if (last.size() == width && width == fields.size() && !last.equals(layout.ids())) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "The table has been altered, and %d values could be for its former columns or for %s. Start the ingest again, or append JSON or Arrow, which have names."
                            .formatted(width, String.join(", ", Field.names(fields))));
        }
        if (last.size() == width) {
            return last;
        }
        for (int age = history.size() - 1; age >= 0; age--) {
            if (history.get(age).ids().size() == width) {
                return history.get(age).ids();
            }
        }
        throw new TarnException(
                ErrorKind.INVALID_DATA,
                "The row has %d values, but there are %d columns: %s."
                        .formatted(width, fields.size(), String.join(", ", Field.names(fields))));
    }

    private @Nullable Object[] arrange(@Nullable Object[] values, List<Integer> shape) {
        @Nullable Object[] arranged = new Object[fields.size()];
        for (int column = 0; column < arranged.length; column++) {
            int source = shape.indexOf(layout.ids().get(column));
            arranged[column] = source < 0 ? OMITTED : values[source];
        }
        return arranged;
    }

    private @Nullable Object[] convert(@Nullable Object[] values) {
        @Nullable Object[] row = new Object[values.length];
        for (int column = 0; column < row.length; column++) {
            try {
                row[column] = values[column] == OMITTED
                        ? layout.declared().get(column).valueIfOmitted()
                        : toPhysical(values[column], fields.get(column));
            } catch (TarnException e) {
                throw new TarnException(
                        e.kind(), "Column %s: %s".formatted(fields.get(column).name(), e.getMessage()), e);
            }
        }
        constraints.accept(row);
        return row;
    }

    private @Nullable Object toPhysical(@Nullable Object value, Field column) {
        Type type = column.type();
        if (type instanceof Type.Timestamp) {
            return JavaValues.toPhysical(asTime(value), type, zone);
        }
        return JavaValues.toPhysical(type.isNested() ? renameMembers.apply(value, column) : value, type, zone);
    }

    /** Text with an offset, and a count since 1970 whose unit is set, stand for an instant, as they do in JSON. */
    private @Nullable Object asTime(@Nullable Object value) {

        EpochUnit epoch = json.epoch();
        if (epoch != null
                && (value instanceof Number || value instanceof String)
                && EpochUnit.isNumber(value.toString())) {
            Instant instant = epoch.toInstant(value.toString());
            if (instant == null) {
                throw new TarnException(
                        ErrorKind.OUT_OF_RANGE,
                        value + " is past the year 9999 in the unit that timestampformat gives.");
            }
            return instant;
        }
        TimeParser.Reading reading = value instanceof String text ? TimeParser.timestamp(text) : null;
        return reading == null || reading.zone() == null
                ? value
                : reading.local().atZone(reading.zone());
    }

    @Nullable
    Object[] ofJson(String object) {
        @Nullable Object[] row = json.read(object);
        constraints.accept(row);
        return row;
    }

    /** Returns what gives each row of a batch. Vectors fill columns by name, and a column that has none gets its default. */
    IntFunction<@Nullable Object[]> ofArrow(VectorSchemaRoot batch) {
        List<@Nullable IntFunction<@Nullable Object>> readers =
                new ArrayList<>(Collections.nCopies(fields.size(), null));
        for (FieldVector vector : batch.getFieldVectors()) {
            String name = resolver.apply(vector.getName());
            if (name != null && readers.set(Field.placeOf(name, fields), ArrowImport.reader(vector)) != null) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA, "The batch has two vectors named '%s'.".formatted(vector.getName()));
            }
        }
        @Nullable Object[] values = new Object[fields.size()];
        return row -> {
            for (int column = 0; column < values.length; column++) {
                IntFunction<@Nullable Object> reader = readers.get(column);
                values[column] = reader == null ? OMITTED : reader.apply(row);
            }
            return convert(values);
        };
    }

    /** Returns about how many bytes a row takes in vectors. */
    static long sizeOf(@Nullable Object[] row) {
        long size = 0;
        for (Object value : row) {
            size += sizeOfValue(value);
        }
        return size;
    }

    private static long sizeOfValue(@Nullable Object value) {
        if (value instanceof Bytes bytes) {
            if (bytes.array().length > Limits.VALUE_BYTES) {
                throw new TarnException(
                        ErrorKind.LIMIT_EXCEEDED,
                        "A value is past the limit of " + ByteSizes.format(Limits.VALUE_BYTES));
            }
            return (long) Long.BYTES + bytes.array().length;
        }
        if (value == null || value instanceof Number) {
            return Long.BYTES;
        }
        return Long.BYTES
                + ((List<?>) value)
                        .stream().mapToLong(IncomingRows::sizeOfValue).sum();
    }
}
