package dev.tarn.internal.vector.table;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a statement says about the columns of text files. The types of all others are worked out from their values.
 *
 * @param fields types by name, which ignores case
 * @param complete whether {@code fields} are all the columns, in order
 * @param load where an INSERT puts the columns
 */
public record DeclaredColumns(List<Field> fields, boolean complete, Load load) {
    public static final DeclaredColumns NONE = new DeclaredColumns(List.of(), false, Load.NONE);

    /**
     * The table columns that an INSERT copies columns of the files to.
     *
     * @param named their types, under the names of the files' columns
     * @param positional those that the files' first columns fill
     * @param onlyCopies false if the query does more. It may then leave out the very values that do not fit, so only text columns, which all fit, pass their type on.
     * @param examined the names that the query also computes with, and whose inferred types it relies on
     */
    public record Load(List<Field> named, List<Field> positional, boolean onlyCopies, List<String> examined) {
        public static final Load NONE = new Load(List.of(), List.of(), true, List.of());

        private Optional<Type> target(int position, String name) {
            return find(named, name)
                    .or(() -> position < positional.size()
                            ? Optional.of(positional.get(position).type())
                            : Optional.empty());
        }

        private boolean examines(String name) {
            return examined.stream().anyMatch(name::equalsIgnoreCase);
        }
    }

    private static Optional<Type> find(List<Field> fields, String name) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .map(Field::type)
                .findFirst();
    }

    public Optional<Type> typeOf(int position, String name) {
        return find(fields, name)
                .or(() -> load.target(position, name)
                        .filter(type -> load.onlyCopies() || (type == Type.Scalar.VARCHAR && !load.examines(name))));
    }

    /** Returns whether the statement has a place for no more columns: it lists them all, or so many fill the table of its {@code *}. */
    public boolean leavesNoRoomAfter(int columns) {
        return complete || (columns > 0 && load.positional().size() == columns);
    }

    /** Returns whether the call itself gives a column's type, and not the table that it fills. */
    public boolean isExplicit(String name) {
        return find(fields, name).isPresent();
    }

    /** Returns the type of the table column to which a column is copied, if it keeps an inferred type until then. */
    public Optional<Type> laterCast(int position, String name) {
        return typeOf(position, name).isEmpty() ? load.target(position, name) : Optional.empty();
    }

    /** Returns whether a timestamp is declared anywhere, even inside another type. */
    public boolean declaresTimestamp() {
        return (load.onlyCopies() ? Stream.of(fields, load.named(), load.positional()) : Stream.of(fields))
                .flatMap(List::stream)
                .anyMatch(field -> holdsTimestamp(field.type()));
    }

    private static boolean holdsTimestamp(Type type) {
        return type instanceof Type.Timestamp
                || (type instanceof Type.ArrayOf array && holdsTimestamp(array.element()))
                || (type instanceof Type.MapOf map && (holdsTimestamp(map.key()) || holdsTimestamp(map.value())))
                || (type instanceof Type.RowOf row
                        && row.fields().stream().anyMatch(member -> holdsTimestamp(member.type())));
    }

    /** Checks the declarations against the columns that the files turned out to have, in their order. */
    public void check(List<String> found, String files) {
        checkNames(found, files);
        checkOrder(found, files);
    }

    /** The order of a file's columns is often arbitrary, and that of JSON keys nearly always. */
    private void checkOrder(List<String> found, String files) {
        List<Field> positional = load.positional();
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
        for (Field field : Stream.concat(fields.stream(), load.onlyCopies() ? load.named().stream() : Stream.empty())
                .toList()) {
            if (!known.contains(field.name())) {
                throw new TarnException(
                        ErrorKind.NOT_FOUND,
                        "There is no column '%s' in %s.%s"
                                .formatted(field.name(), files, Suggestions.didYouMean(field.name(), found)));
            }
        }
    }
}
