package dev.tarn.internal.vector.function.variant;

import static dev.tarn.internal.vector.data.variant.VariantReader.MISSING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.json.JsonName;
import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.json.JsonPath.Wildcard;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantReader;
import java.util.function.IntConsumer;

/** Follows one JSON path in the VARIANT that a reader is on. */
final class VariantFinder {
    /** Each {@code **} of a path can multiply the values by the depth. */
    private static final int MAX_VALUES = 1 << 26;

    private final VariantReader reader;
    private final JsonPath.Step[] steps;
    private final byte[][] keys;

    /** The positions that each step has led to, one step's behind the other's. */
    private final Buffer found;

    private int size;

    VariantFinder(JsonPath path, VariantReader reader, Buffer scratch) {
        this.reader = reader;
        this.steps = path.steps().toArray(new JsonPath.Step[0]);
        this.keys = path.steps().stream().map(VariantFinder::key).toArray(byte[][]::new);
        this.found = scratch;
    }

    private static byte[] key(JsonPath.Step step) {
        JsonName name = step instanceof JsonPath.Member member
                ? member.name()
                : step instanceof JsonPath.MemberOrElement either ? either.name() : null;
        return name == null ? new byte[0] : name.toString().getBytes(UTF_8);
    }

    /** Returns where a path without wildcards leads, or MISSING. */
    int find(int root) {
        int at = root;
        for (int step = 0; step < steps.length && at != MISSING; step++) {
            at = child(at, step);
        }
        return at;
    }

    /** Hands over every position that the path leads to. */
    void findAll(int root, IntConsumer taker) {
        size = 0;
        add(root);
        int next = 0;
        for (int step = 0; step < steps.length; step++) {
            for (int end = size; next < end; next++) {
                addAll(found.getInt(next), step);
            }
        }
        while (next < size) {
            taker.accept(found.getInt(next++));
        }
    }

    private int child(int at, int step) {
        if (steps[step] instanceof JsonPath.Element element) {
            return reader.element(at, element.index());
        }
        return steps[step] instanceof JsonPath.MemberOrElement either && reader.kind(at) == VariantKind.ARRAY
                ? reader.element(at, either.index())
                : reader.field(at, keys[step]);
    }

    private void addAll(int at, int step) {
        if (!(steps[step] instanceof Wildcard wildcard)) {
            add(child(at, step));
        } else if (wildcard == Wildcard.DESCENDANTS) {
            add(step < steps.length - 1 ? at : MISSING);
            int next = size;
            addChildren(at);
            while (next < size) {
                addChildren(found.getInt(next++));
            }
        } else if (reader.kind(at) == (wildcard == Wildcard.MEMBERS ? VariantKind.OBJECT : VariantKind.ARRAY)) {
            addChildren(at);
        }
    }

    private void addChildren(int at) {
        for (int i = 0, count = reader.kind(at).isContainer() ? reader.enter(at, 0) : 0; i < count; i++) {
            add(reader.child(at, i));
        }
    }

    private void add(int at) {
        if (at == MISSING) {
            return;
        }
        if (size == MAX_VALUES) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "A JSON path leads to more than " + MAX_VALUES + " values of one VARIANT.");
        }
        found.ensure((size + 1L) * Integer.BYTES);
        found.setInt(size++, at);
    }
}
