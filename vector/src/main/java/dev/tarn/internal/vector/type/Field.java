package dev.tarn.internal.vector.type;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.failure.Suggestions;
import java.util.List;

/** A named column of a result, or a member of a ROW. */
public record Field(String name, Type type) {
    public static List<Type> types(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }

    public static List<String> names(List<Field> fields) {
        return fields.stream().map(Field::name).toList();
    }

    /** Returns which field has a name, in any case, or fails with a suggestion. */
    public static int placeOf(String name, List<Field> fields) {
        for (int place = 0; place < fields.size(); place++) {
            if (fields.get(place).name().equalsIgnoreCase(name)) {
                return place;
            }
        }
        throw new TarnException(
                ErrorKind.NOT_FOUND,
                "There is no column or member '%s'.%s".formatted(name, Suggestions.didYouMean(name, names(fields))));
    }
}
