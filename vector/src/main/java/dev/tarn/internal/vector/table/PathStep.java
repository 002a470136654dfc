package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.expression.cast.VariantAccess;

/** One step into a nested value. Each gives NULL for NULL. Keys and elements are physical values, and never NULL. */
public sealed interface PathStep {
    /** Returns whether some value makes the step an error. */
    default boolean mayFail() {
        return false;
    }

    /** A member of a ROW, counted from 0. */
    record Member(int index) implements PathStep {}

    /** The value of a map's first entry with a key. */
    record Key(Object key) implements PathStep {}

    /** An element of an array, counted from 0. */
    record Element(int index) implements PathStep {}

    /** Whether an array has an element, or a map a key. */
    record Contains(Object value) implements PathStep {}

    /** How many elements an array has, or entries a map. */
    record Size() implements PathStep {}

    /** The array of a map's keys, for side 0, or of its values, for side 1. */
    record Side(int side) implements PathStep {}

    /** Whether a VARIANT has a value at a path. No step follows it. */
    record Exists(VariantPath path) implements PathStep {}

    /** The whole way into a VARIANT, with the cast at its end. No step follows it. */
    record IntoVariant(VariantAccess access) implements PathStep {
        @Override
        public boolean mayFail() {
            return access.mayFail();
        }
    }
}
