package dev.tarn.internal.vector.data.variant;

import dev.tarn.internal.vector.data.type.Bytes;
import java.util.List;
import java.util.stream.Collectors;

/** The way from a VARIANT to one value inside it. */
public record VariantPath(List<Step> steps) {
    public static final VariantPath ROOT = new VariantPath(List.of());

    /** One move inwards. */
    public sealed interface Step {}

    /** To a field of an object. */
    public record Key(Bytes name) implements Step {}

    /** To an element of an array, from 0 or back from -1. */
    public record Index(long index) implements Step {}

    public VariantPath {
        steps = List.copyOf(steps);
    }

    /** Returns the position that the path leads to from another, or {@link VariantReader#MISSING}. */
    public int follow(VariantReader reader, int from) {
        int at = from;
        for (int i = 0; i < steps.size() && at != VariantReader.MISSING; i++) {
            at = steps.get(i) instanceof Key key
                    ? reader.field(at, key.name().array())
                    : reader.element(at, ((Index) steps.get(i)).index());
        }
        return at;
    }

    /** Returns the path as subscripts. */
    @Override
    public String toString() {
        return steps.stream()
                .map(step -> step instanceof Key key ? "['" + key.name() + "']" : "[" + ((Index) step).index() + "]")
                .collect(Collectors.joining());
    }
}
