package dev.tarn.internal.storage.format.json;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.text.CellReader;
import dev.tarn.internal.storage.format.text.DeclaredReader;
import dev.tarn.internal.storage.format.text.NumberEvidence;
import dev.tarn.internal.storage.format.text.NumberSpelling;
import dev.tarn.internal.storage.format.text.Place;
import dev.tarn.internal.storage.format.text.TimeChoice;
import dev.tarn.internal.storage.format.text.TimeSpelling;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What all rows so far hold at one place: in a column, in a member of an object, or in the elements of an array. */
final class Shape {
    /** An object with more keys than this uses them as data, and becomes a map. */
    private static final int MOST_MEMBERS = 200;

    private static final Type TEXT_MAP = new Type.MapOf(Type.Scalar.VARCHAR, Type.Scalar.VARCHAR);

    /** JSON has no such numbers, so they are written as strings. They are numbers only among numbers. */
    private static final Set<String> NON_FINITE = Set.of("nan", "inf", "-inf");

    private final Survey survey;
    private final String path;
    private final @Nullable Type declared;
    private final boolean strict;
    private final Set<Json.Kind> kinds = EnumSet.noneOf(Json.Kind.class);
    private final NumberEvidence numbers = new NumberEvidence(NumberSpelling.POINT);
    private final TimeChoice times;
    private final Map<String, Shape> members;

    /** The elements of an array, or the values of a map. */
    private @Nullable Shape elements;

    private boolean tooManyMembers;
    private boolean anyNonFinite;

    /** Of a place with a {@code declared} type, only the spelling of its dates is left to find. */
    Shape(Survey survey, String path, @Nullable Type declared, boolean strict) {
        this.strict = strict;
        this.survey = survey;
        this.path = path;
        this.declared = declared;
        this.times = new TimeChoice(survey.options());
        this.members = declared == null ? new LinkedHashMap<>() : new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (declared instanceof Type.RowOf row) {
            row.fields()
                    .forEach(field -> members.put(
                            field.name(), new Shape(survey, path + "." + field.name(), field.type(), strict)));
        } else if (declared instanceof Type.ArrayOf array) {
            elements = new Shape(survey, path + "[]", array.element(), strict);
        } else if (declared instanceof Type.MapOf map) {
            elements = new Shape(survey, path + "[]", map.value(), strict);
        }
    }

    void add(Place place, Json value) {
        if (declared != null) {
            addDeclared(declared, place, value);
            return;
        }
        if (value.kind() == Json.Kind.STRING && NON_FINITE.contains(value.text())) {
            anyNonFinite = true;
            numbers.add(value.text());
            times.add(place, value.text());
            return;
        }
        if (value.kind() != Json.Kind.NULL) {
            kinds.add(value.kind());
        }
        if (kinds.size() > 1) {
            return;
        }
        if (value instanceof Json.Members object) {
            addMembers(place, object);
        } else if (value instanceof Json.Elements array) {
            if (elements == null) {
                elements = survey.newShape(place, path + "[]", null);
            }
            for (Json element : array.elements()) {
                elements.add(place, element);
            }
        } else if (value.kind() == Json.Kind.NUMBER) {
            numbers.add(value.text());
        } else if (value.kind() == Json.Kind.STRING) {
            times.add(place, value.text());
        }
    }

    private void addMembers(Place place, Json.Members object) {
        for (Map.Entry<String, Json> member : object.members().entrySet()) {
            tooManyMembers |= members.size() == MOST_MEMBERS && !members.containsKey(member.getKey());
            if (tooManyMembers) {
                return;
            }
            members.computeIfAbsent(member.getKey(), key -> survey.newShape(place, path + "." + key, null))
                    .add(place, member.getValue());
        }
    }

    private void addDeclared(Type type, Place place, Json value) {
        if (value instanceof Json.Members object) {
            object.members().forEach((key, member) -> addTo(members.getOrDefault(key, elements), place, member));
        } else if (value instanceof Json.Elements array) {
            array.elements().forEach(element -> addTo(elements, place, element));
        } else if (DeclaredReader.isDated(type)) {
            times.addIfTime(place, value.text().strip());
        }
    }

    private static void addTo(@Nullable Shape shape, Place place, Json value) {
        if (shape != null) {
            shape.add(place, value);
        }
    }

    /** Returns the spellings of dates that this place and those inside it prove the file to use. */
    Stream<TimeSpelling> provenTimes() {
        return Stream.concat(
                times.proven().stream(),
                Stream.concat(members.values().stream(), Stream.ofNullable(elements))
                        .flatMap(Shape::provenTimes));
    }

    Decoder decoder(Set<TimeSpelling> proven) {
        if (declared != null) {
            return declaredDecoder(declared, proven);
        }
        Json.Kind kind = kinds.size() == 1 ? kinds.iterator().next() : Json.Kind.NULL;
        return switch (anyNonFinite && kind != Json.Kind.NUMBER ? Json.Kind.NULL : kind) {
            case NULL -> scalar(CellReader.Plain.TEXT);
            case BOOLEAN -> scalar(CellReader.Plain.BOOLEAN);
            case NUMBER -> scalar(Objects.requireNonNullElse(numbers.reader(), CellReader.Plain.TEXT));
            case STRING -> scalar(times.fits() ? times.reader(path, proven) : CellReader.Plain.TEXT);
            case ARRAY -> new Decoder.OfArray(path, requireNonNull(elements).decoder(proven));
            case OBJECT ->
                tooManyMembers || members.isEmpty()
                        ? new Shape(survey, path, TEXT_MAP, strict).decoder(proven)
                        : Decoder.OfRow.found(path, members, proven);
        };
    }

    private Decoder declaredDecoder(Type type, Set<TimeSpelling> proven) {
        if (type instanceof Type.RowOf row) {
            List<String> names = Field.names(row.fields());
            return Decoder.OfRow.declared(
                    path,
                    names,
                    names.stream()
                            .map(name -> requireNonNull(members.get(name)).decoder(proven))
                            .toList(),
                    strict);
        }
        if (type instanceof Type.MapOf map) {
            return new Decoder.OfMap(
                    path,
                    new Shape(survey, path, map.key(), strict).decoder(proven),
                    requireNonNull(elements).decoder(proven));
        }
        if (type instanceof Type.ArrayOf) {
            return new Decoder.OfArray(path, requireNonNull(elements).decoder(proven));
        }
        if (type == Type.Scalar.VARIANT) {
            return new Decoder.OfVariant();
        }
        if (type == Type.Scalar.VARBINARY) {
            return new Decoder.OfBase64(path);
        }
        return scalar(new DeclaredReader(
                type, null, times.spelling(path, proven), survey.options().epoch(), survey.zone()));
    }

    private Decoder scalar(CellReader reader) {
        return new Decoder.OfScalar(path, reader);
    }
}
