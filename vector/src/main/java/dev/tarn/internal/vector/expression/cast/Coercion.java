package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which types convert to which. */
public final class Coercion {
    private static final List<Type> NUMBERS = List.of(Scalar.TINYINT, Scalar.SMALLINT, Scalar.INTEGER, Scalar.BIGINT);

    private Coercion() {}

    /** Returns the type in which values of both meet, as the branches of a CASE or a UNION do. */
    public static Optional<Type> common(Type a, Type b) {
        if (a.equals(b) || b == Scalar.NULL) {
            return Optional.of(a);
        }
        if (a == Scalar.NULL) {
            return Optional.of(b);
        }
        if (a.isNumeric() && b.isNumeric()) {
            return Optional.of(commonNumber(a, b));
        }
        if (a.isInterval() && b.isInterval()) {
            return Optional.of(Scalar.INTERVAL);
        }
        if (a instanceof Type.Timestamp x && b instanceof Type.Timestamp y) {
            return Optional.of(new Type.Timestamp(Math.max(x.precision(), y.precision()), x.zoned() || y.zoned()));
        }
        if (a instanceof Type.RowOf x && b instanceof Type.RowOf y) {
            return Members.common(x, y);
        }
        if (a.isNested() && a.getClass() == b.getClass()) {
            return commonNested(a, b);
        }
        if (givesWay(a, b)) {
            return Optional.of(b);
        }
        return givesWay(b, a) ? Optional.of(a) : Optional.empty();
    }

    /** Returns the type in which all meet, which for none is NULL. */
    public static Optional<Type> common(List<Type> types) {
        Optional<Type> common = Optional.of(Scalar.NULL);
        for (Type type : types) {
            common = common.flatMap(soFar -> common(soFar, type));
        }
        return common;
    }

    /** Returns the type in which two are compared: the common one, or else text is read as the other side's type. */
    public static Optional<Type> comparable(Type a, Type b) {
        Type other = a == Scalar.VARCHAR ? b : a;
        boolean readsText = (a == Scalar.VARCHAR || b == Scalar.VARCHAR) && !other.isNested();
        return common(a, b).or(() -> readsText ? Optional.of(other) : Optional.empty());
    }

    /** Returns whether a value of {@code from} may stand where {@code to} is wanted, with no CAST written. */
    public static boolean isImplicit(Type from, Type to) {
        return (from instanceof Type.Timestamp && to instanceof Type.Timestamp)
                || common(from, to).equals(Optional.of(to));
    }

    /** Returns whether CAST accepts the pair. It may still fail on a value. */
    public static boolean isCastable(Type from, Type to) {
        if (from.equals(to) || from == Scalar.NULL || to == Scalar.VARCHAR) {
            return true;
        }
        if (from == Scalar.VARIANT || to == Scalar.VARIANT) {
            return to != Scalar.NULL;
        }
        if (from == Scalar.VARCHAR && to instanceof Type.ArrayOf array) {
            return isCastable(from, array.element());
        }
        if (from instanceof Type.RowOf x && to instanceof Type.RowOf y) {
            return Members.isCastable(x, y);
        }
        if (from instanceof Type.RowOf row && to instanceof Type.MapOf map) {
            return row.named()
                    && isCastable(Scalar.VARCHAR, map.key())
                    && parts(row).stream().allMatch(member -> isCastable(member, map.value()));
        }
        if (from.isNested() || to.isNested()) {
            return from.getClass() == to.getClass()
                    && IntStream.range(0, parts(from).size())
                            .allMatch(i ->
                                    isCastable(parts(from).get(i), parts(to).get(i)));
        }
        if (from instanceof Type.Timestamp) {
            return to instanceof Type.Timestamp || to == Scalar.DATE || to == Scalar.TIME;
        }
        return (from == Scalar.VARCHAR && to != Scalar.NULL)
                || givesWay(from, to)
                || (from.isInterval() && to.isInterval())
                || (from == Scalar.BITMAP && to == Scalar.VARBINARY)
                || (from.isNumeric() && (to.isNumeric() || to == Scalar.BOOLEAN))
                || (from == Scalar.BOOLEAN && to.isNumeric());
    }

    /** Returns the name of a ROW's member, at any depth, for which the other type has no place. */
    public static Optional<String> droppedMember(Type from, Type to) {
        if (from instanceof Type.RowOf x && to instanceof Type.RowOf y) {
            return Members.dropped(x, y);
        }
        return from.isNested() && from.getClass() == to.getClass()
                ? IntStream.range(0, parts(from).size())
                        .mapToObj(
                                i -> droppedMember(parts(from).get(i), parts(to).get(i)))
                        .flatMap(Optional::stream)
                        .findFirst()
                : Optional.empty();
    }

    /** Returns whether a cast succeeds for every value, keeps different values different, and keeps their order. */
    public static boolean isLossless(Type from, Type to) {
        if (from == Scalar.NULL || onlyNamesMembers(from, to)) {
            return true;
        }
        if (from instanceof Type.Timestamp x && to instanceof Type.Timestamp y) {
            return x.zoned() == y.zoned() && x.ticksPerSecond() == y.ticksPerSecond() && x.precision() <= y.precision();
        }
        if (to == Scalar.DOUBLE) {
            return from == Scalar.FLOAT
                    || (Numbers.isExact(from) && Numbers.asDecimal(from).precision() <= 15);
        }
        if (from.isInteger() && to.isInteger()) {
            return NUMBERS.indexOf(from) < NUMBERS.indexOf(to);
        }
        return Numbers.isExact(from)
                && to instanceof Type.Decimal wide
                && Numbers.scale(from) <= wide.scale()
                && wholeDigits(from) <= wholeDigits(wide);
    }

    /** Returns whether two types are the same, but for the names that the second gives to rows that had none. */
    private static boolean onlyNamesMembers(Type from, Type to) {
        if (!from.isNested() || from.getClass() != to.getClass()) {
            return from.equals(to);
        }
        boolean inPlace = !(from instanceof Type.RowOf row && row.named())
                || Field.names(row.fields()).equals(Field.names(((Type.RowOf) to).fields()));
        List<Type> these = parts(from);
        List<Type> those = parts(to);
        return inPlace
                && these.size() == those.size()
                && IntStream.range(0, these.size()).allMatch(i -> onlyNamesMembers(these.get(i), those.get(i)));
    }

    /** Fails for a type whose equal values cannot be recognised. {@code use} is as in "cannot be sorted". */
    public static void checkComparable(Type type, String use) {
        if (type == Scalar.BITMAP) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "A BITMAP cannot be %s. Use bitmap_to_array or bitmap_count of it.".formatted(use));
        }
        if (type == Scalar.VARIANT) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "A VARIANT cannot be %s. Cast it to the type that it holds.".formatted(use));
        }
        if (type.holds(Scalar.VARIANT)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "%s cannot be %s, since it holds a VARIANT. Cast all of it to VARIANT.".formatted(type, use));
        }
        if (type.isNested()) {
            parts(type).forEach(part -> checkComparable(part, use));
        }
    }

    /** Returns the types that a nested type is made of. */
    static List<Type> parts(Type type) {
        if (type instanceof Type.MapOf map) {
            return List.of(map.key(), map.value());
        }
        return type instanceof Type.ArrayOf array
                ? List.of(array.element())
                : Field.types(((Type.RowOf) type).fields());
    }

    private static boolean givesWay(Type from, Type to) {
        return (from == Scalar.DATE && to instanceof Type.Timestamp)
                || (from == Scalar.BOOLEAN && to.isInteger())
                || (from == Scalar.VARBINARY && to == Scalar.BITMAP);
    }

    private static Type commonNumber(Type a, Type b) {
        if (a.layout() == Layout.DOUBLE || b.layout() == Layout.DOUBLE) {
            return a == Scalar.DOUBLE || b == Scalar.DOUBLE ? Scalar.DOUBLE : Scalar.FLOAT;
        }
        if (a.isInteger() && b.isInteger()) {
            return NUMBERS.indexOf(a) > NUMBERS.indexOf(b) ? a : b;
        }
        int scale = Math.max(Numbers.scale(a), Numbers.scale(b));
        return new Type.Decimal(
                Math.min(Type.Decimal.MAX_PRECISION, Math.max(wholeDigits(a), wholeDigits(b)) + scale), scale);
    }

    private static int wholeDigits(Type type) {
        return Numbers.asDecimal(type).precision() - Numbers.scale(type);
    }

    private static Optional<Type> commonNested(Type a, Type b) {
        List<Type> parts = new ArrayList<>();
        for (int i = 0; i < parts(a).size(); i++) {
            Optional<Type> part = common(parts(a).get(i), parts(b).get(i));
            if (part.isEmpty()) {
                return part;
            }
            parts.add(part.get());
        }
        return Optional.of(
                a instanceof Type.MapOf ? new Type.MapOf(parts.get(0), parts.get(1)) : new Type.ArrayOf(parts.get(0)));
    }
}
