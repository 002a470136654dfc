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
 * @param positional the table columns that the first columns are to fill, and whose types they take
 */
public record DeclaredColumns(List<Field> fields, boolean complete, List<Field> positional) {
    public static final DeclaredColumns NONE = new DeclaredColumns(List.of(), false, List.of());

    public Optional<Type> typeOf(int position, String name) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .map(Field::type)
                .findFirst()
                .or(() -> position < positional.size()
                        ? Optional.of(positional.get(position).type())
                        : Optional.empty());
    }

    /** Checks the declarations against the columns that the files turned out to have, in their order. */
    public void check(List<String> found, String files) {
        checkNames(found, files);
        checkOrder(found, files);
    }

    /** The order of a file's columns is often chance, and that of JSON keys nearly always. */
    private void checkOrder(List<String> found, String files) {
        Set<String> targets = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        targets.addAll(Field.names(positional));
        for (int i = 0; i < Math.min(found.size(), positional.size()); i++) {
            String target = positional.get(i).name();
            if (!found.get(i).equalsIgnoreCase(target) && targets.contains(found.get(i))) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "Column '%s' of %s would fill the table's column '%s', because * keeps the file's order. Name the columns in its place."
                                .formatted(found.get(i), files, target));
            }
        }
    }

    private void checkNames(List<String> found, String files) {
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
