package dev.tarn.internal.vector.function.json;

import static dev.tarn.internal.vector.data.json.JsonDocument.NONE;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.json.JsonKind;
import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.json.JsonPath.Step;
import dev.tarn.internal.vector.data.json.JsonPath.Wildcard;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;

/** Follows paths with wildcards. */
final class PathFinder {
    /** Each {@code **} of a path can multiply the values by the document's depth. */
    private static final int MAX_VALUES = 1 << 26;

    /** The values that each step has led to, one step's behind the other's. */
    private final Buffer values;

    private int first;
    private int size;

    PathFinder(Arena arena) {
        this.values = arena.newBuffer();
    }

    /** Returns the value that a step other than a wildcard leads to, or NONE. */
    static int child(JsonDocument json, int value, Step step) {
        if (step instanceof JsonPath.Member member) {
            return json.member(value, member.name());
        }
        if (step instanceof JsonPath.Element element) {
            return json.element(value, element.index());
        }
        JsonPath.MemberOrElement either = (JsonPath.MemberOrElement) step;
        return json.kind(value) == JsonKind.ARRAY
                ? json.element(value, either.index())
                : json.member(value, either.name());
    }

    /** Returns how many values a path leads to. They are then {@link #found}. */
    int findAll(JsonDocument json, int root, Step[] steps) {
        first = 0;
        size = 0;
        add(root);
        for (int i = 0; i < steps.length; i++) {
            int end = size;
            for (; first < end; first++) {
                addAll(json, values.getInt(first), steps[i], i == steps.length - 1);
            }
        }
        return size - first;
    }

    int found(int index) {
        return values.getInt(first + index);
    }

    private void addAll(JsonDocument json, int value, Step step, boolean isLast) {
        if (step == Wildcard.DESCENDANTS) {
            if (!isLast) {
                add(value);
            }
            int next = size;
            addChildren(json, value);
            while (next < size) {
                addChildren(json, values.getInt(next++));
            }
        } else if (step instanceof Wildcard) {
            if (json.kind(value) == (step == Wildcard.MEMBERS ? JsonKind.OBJECT : JsonKind.ARRAY)) {
                addChildren(json, value);
            }
        } else {
            int child = child(json, value, step);
            if (child != NONE) {
                add(child);
            }
        }
    }

    private void addChildren(JsonDocument json, int value) {
        for (int child = json.first(value); child != NONE; child = json.next(child)) {
            add(child);
        }
    }

    private void add(int value) {
        if (size == MAX_VALUES) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "A JSON path leads to more than " + MAX_VALUES + " values of one document.");
        }
        values.ensure((size + 1L) * Integer.BYTES);
        values.setInt(size++, value);
    }
}
