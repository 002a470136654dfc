package dev.tarn.internal.storage.format.json;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.text.BadRow;
import dev.tarn.internal.storage.format.text.EpochUnit;
import dev.tarn.internal.storage.format.text.NamedOptions;
import dev.tarn.internal.storage.format.text.Place;
import dev.tarn.internal.storage.format.text.TextOptions;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.table.DeclaredColumns;
import dev.tarn.internal.vector.table.TableColumn;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads rows of known columns from JSON objects, one text at a time. Thread-safe. */
public final class JsonRowReader {
    public static final List<String> OPTIONS = List.of("dateformat", "timestampformat");
    private static final Place NOWHERE = new Place("", 1);

    private final DeclaredColumns declared;
    private final TextOptions options;
    private final ZoneId zone;
    private final boolean strict;
    private final Function<String, @Nullable String> formerKeys;
    private final Consumer<String> passedOver;
    private final Decoder.OfRow usual;
    private final List<Integer> columns;
    private final List<TableColumn> declaredColumns;
    private final int[] defaulted;
    private final @Nullable MemberNames formerMembers;

    /**
     * @param strict whether a value under a key that is no column is an error, and not passed over
     * @param formerKeys gives today's name of the column that a key once stood for, or null if that was dropped, and any other key as it is
     * @param formerMembers does the same inside ROWs; null if no member has had another name
     * @param passedOver hears of each key whose value is passed over
     */
    public JsonRowReader(
            List<TableColumn> declaredColumns,
            Map<String, String> formats,
            ZoneId zone,
            boolean strict,
            Function<String, @Nullable String> formerKeys,
            @Nullable MemberNames formerMembers,
            Consumer<String> passedOver) {
        List<Field> fields = declaredColumns.stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        this.declaredColumns = declaredColumns;
        this.defaulted = IntStream.range(0, fields.size())
                .filter(column -> declaredColumns.get(column).defaultValue() != null)
                .toArray();
        this.formerMembers = formerMembers;
        this.passedOver = passedOver;
        this.declared = new DeclaredColumns(fields, true, DeclaredColumns.Load.NONE);
        this.options = TextOptions.of(new NamedOptions("ingest", OPTIONS, formats));
        this.zone = zone;
        this.strict = strict;
        this.formerKeys = formerKeys;
        this.usual = newSurvey().decoder("");
        this.columns = IntStream.range(0, fields.size()).boxed().toList();
    }

    private Survey newSurvey() {
        return new Survey(declared, options, zone, column -> strict);
    }

    /** Returns what a number counts in a timestamp column, or null if that was not said. */
    public @Nullable EpochUnit epoch() {
        return options.epoch();
    }

    /** Returns physical values. Keys match the columns in any case, and a column without one gets its default. */
    public @Nullable Object[] read(String text) {
        List<JsonRecords.Row> parsed = new ArrayList<>(1);
        JsonRecords.parseLine(NOWHERE, text, parsed::add, bad -> {
            throw invalid(bad.problem());
        });
        if (parsed.isEmpty() || parsed.get(0).object().members().isEmpty()) {
            throw noKeys(text);
        }
        JsonRecords.Row row = formerMembers == null
                ? parsed.get(0)
                : new JsonRecords.Row(
                        NOWHERE,
                        formerMembers.renameIn(knownMembers(parsed.get(0).object(), text), usual.type()));
        try {
            @Nullable Object[] values = usual.decodeMembers(row.object(), columns);
            if (presentIn(values) == row.object().members().size() || hasOnlyColumns(row)) {
                return withDefaults(values, row.object());
            }
            Json.Members known = knownMembers(row.object(), text);
            return withDefaults(usual.decodeMembers(known, columns), known);
        } catch (Decoder.Misfit misfit) {
            Json.Members known = knownMembers(row.object(), text);
            return withDefaults(inItsOwnSpelling(new JsonRecords.Row(NOWHERE, known)), known);
        }
    }

    private @Nullable Object[] withDefaults(@Nullable Object[] values, Json.Members object) {
        for (int column : defaulted) {
            TableColumn declaration = declaredColumns.get(column);
            if (values[column] == null
                    && object.members().keySet().stream().noneMatch(declaration.name()::equalsIgnoreCase)) {
                values[column] = declaration.valueIfOmitted();
            }
        }
        return values;
    }

    /** Counting the values that were taken is cheaper than looking each key up again. */
    private static int presentIn(@Nullable Object[] values) {
        int count = 0;
        for (Object value : values) {
            count += value == null ? 0 : 1;
        }
        return count;
    }

    private boolean hasOnlyColumns(JsonRecords.Row row) {
        return usual.positions().keySet().containsAll(row.object().members().keySet());
    }

    private Json.Members knownMembers(Json.Members object, String text) {
        Map<String, Json> known = new LinkedHashMap<>();
        List<String> unknown = new ArrayList<>();
        object.members().forEach((key, value) -> {
            String name = usual.positions().containsKey(key) ? key : formerKeys.apply(key);
            if (name != null && usual.positions().containsKey(name)) {
                if (known.put(name, value) != null) {
                    throw invalid("The row has column %s under both its former name and its new one.".formatted(name));
                }
            } else if (name != null && value.kind() != Json.Kind.NULL) {
                unknown.add(key);
            }
        });
        if (known.isEmpty()) {
            throw noKeys(text);
        }
        if (strict && !unknown.isEmpty()) {
            throw invalid(
                    "The key %s is no column, so its value would be lost.%s Add the column, or set unknown_keys to 'ignore'."
                            .formatted(
                                    ValueText.quote(unknown.get(0)),
                                    Suggestions.didYouMean(unknown.get(0), usual.names())));
        }
        unknown.forEach(passedOver);
        return new Json.Members(known);
    }

    private TarnException noKeys(String text) {
        return invalid(
                "%s has none of the keys %s.".formatted(ValueText.quote(text), String.join(", ", usual.names())));
    }

    /** A stream has no first reading to settle how dates are spelled, so a row that spells them otherwise must prove it. */
    private @Nullable Object[] inItsOwnSpelling(JsonRecords.Row row) {
        try {
            Survey survey = newSurvey();
            survey.add(row);
            return survey.decoder("").decodeMembers(row.object(), columns);
        } catch (Decoder.Misfit misfit) {
            BadRow bad = misfit.in(row);
            throw invalid("Column %s: %s %s"
                    .formatted(bad.column(), ValueText.quote(String.valueOf(bad.value())), bad.problem()));
        } catch (TarnException e) {
            throw invalid(String.valueOf(e.getMessage()).replace(NOWHERE + ", c", "C"));
        }
    }

    private static TarnException invalid(String problem) {
        return new TarnException(ErrorKind.INVALID_DATA, problem);
    }
}
