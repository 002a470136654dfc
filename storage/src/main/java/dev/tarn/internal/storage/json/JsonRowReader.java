package dev.tarn.internal.storage.json;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.text.BadRow;
import dev.tarn.internal.storage.text.NamedOptions;
import dev.tarn.internal.storage.text.Place;
import dev.tarn.internal.storage.text.TextOptions;
import dev.tarn.internal.vector.cast.ValueText;
import dev.tarn.internal.vector.scan.DeclaredColumns;
import dev.tarn.internal.vector.type.Field;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads rows of known columns from JSON objects, one text at a time. Thread-safe. */
public final class JsonRowReader {
    public static final List<String> OPTIONS = List.of("dateformat", "timestampformat");

    private static final Place NOWHERE = new Place(java.nio.file.Path.of(""), 1);

    private final DeclaredColumns declared;
    private final TextOptions options;
    private final ZoneId zone;
    private final Decoder.OfRow usual;
    private final List<Integer> columns;

    public JsonRowReader(List<Field> fields, Map<String, String> formats, ZoneId zone) {
        this.declared = new DeclaredColumns(fields, true, List.of());
        this.options = TextOptions.of(new NamedOptions("ingest", OPTIONS, formats));
        this.zone = zone;
        this.usual = new Survey(declared, options, zone).decoder("");
        this.columns = IntStream.range(0, fields.size()).boxed().toList();
    }

    /** Returns physical values. Keys match the columns in any case, and other keys are passed over. */
    public @Nullable Object[] read(String text) {
        List<JsonRecords.Row> parsed = new ArrayList<>(1);
        JsonRecords.parseLine(NOWHERE, text, parsed::add, bad -> {
            throw invalid(bad.problem());
        });
        if (parsed.isEmpty()
                || parsed.get(0).object().members().keySet().stream().noneMatch(usual.positions()::containsKey)) {
            throw invalid(
                    "%s has none of the keys %s.".formatted(ValueText.quote(text), String.join(", ", usual.names())));
        }
        JsonRecords.Row row = parsed.get(0);
        try {
            return usual.decodeMembers(row.object(), columns);
        } catch (Decoder.Misfit misfit) {
            return inItsOwnSpelling(row);
        }
    }

    /** A stream has no first reading to settle how dates are spelled, so a row that spells them otherwise must prove it. */
    private @Nullable Object[] inItsOwnSpelling(JsonRecords.Row row) {
        try {
            Survey survey = new Survey(declared, options, zone);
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
