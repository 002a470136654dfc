package dev.tarn.internal.vector.scan;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.failure.Suggestions;
import dev.tarn.internal.vector.type.Field;
import dev.tarn.internal.vector.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a statement says about the columns of text files. The types of all others are worked out from their values.
 *
 * @param fields types by name, which ignores case
 * @param complete whether {@code fields} are all the columns, in order
 * @param positional the types of the first columns, whatever their names
 */
public record DeclaredColumns(List<Field> fields, boolean complete, List<Type> positional) {
    public static final DeclaredColumns NONE = new DeclaredColumns(List.of(), false, List.of());

    public Optional<Type> typeOf(int position, String name) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .map(Field::type)
                .findFirst()
                .or(() -> position < positional.size() ? Optional.of(positional.get(position)) : Optional.empty());
    }

    /** Refuses a type that was declared for none of the columns found. */
    public void checkAmong(List<String> found, String files) {
        Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        known.addAll(found);
        for (Field field : fields) {
            if (!known.contains(field.name())) {
                throw new TarnException(
                        ErrorKind.NOT_FOUND,
                        "There is no column '%s' in %s.%s"
                                .formatted(field.name(), files, Suggestions.didYouMean(field.name(), found)));
            }
        }
    }
}
