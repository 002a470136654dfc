package dev.tarn.internal.vector.function.json;

import static dev.tarn.internal.vector.data.json.JsonDocument.NONE;

import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.memory.PerValue;

/** Follows a path without wildcards. In documents of one shape it leads to the same token, and so is followed only once. */
final class SinglePath {
    private final JsonPath.Step[] steps;
    private long shape;

    /** From the root of a document of that shape, or NONE. */
    private int distance;

    private boolean isContainer;

    SinglePath(JsonPath path) {
        this.steps = path.steps().toArray(new JsonPath.Step[0]);
    }

    /** Returns the value at the path, or NONE. The document may be incomplete, and stays so if a scalar is all that is needed. */
    @PerValue
    int find(JsonDocument json, int root) {
        long itsShape = json.shape(root);
        if (itsShape == 0) {
            return follow(json, root);
        }
        if (itsShape != shape) {
            int value = follow(json, json.complete(root));
            shape = itsShape;
            distance = value == NONE ? NONE : value - root;
            isContainer = value != NONE && json.kind(value).isContainer();
        } else if (isContainer) {
            json.complete(root);
        }
        return distance == NONE ? NONE : root + distance;
    }

    private int follow(JsonDocument json, int root) {
        int value = root;
        for (int i = 0; i < steps.length && value != NONE; i++) {
            value = PathFinder.child(json, value, steps[i]);
        }
        return value;
    }
}
