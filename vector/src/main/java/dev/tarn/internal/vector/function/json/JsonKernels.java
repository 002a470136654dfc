package dev.tarn.internal.vector.function.json;

import static dev.tarn.internal.vector.data.json.JsonDocument.NONE;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.json.JsonReader;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.KernelFactory.Site;

/** The kernels of functions whose first argument is JSON text, and whose second, if any, says where in it to look. */
public final class JsonKernels {
    private static final JsonReader NULL = (json, value, out) -> out.appendNull();

    private final Site site;
    private final JsonSource source;
    private final Invalid invalid;

    /** What a function does with text that is not JSON. */
    public enum Invalid {
        FAILS,
        IS_NULL
    }

    public JsonKernels(Site site, Invalid invalid) {
        this.site = site;
        this.source = new JsonSource(site);
        this.invalid = invalid;
    }

    /** Returns the kernel of {@code json_valid}. */
    public static Kernel validity(Site site) {
        JsonSource source = new JsonSource(site);
        return (arguments, rows, out) -> {
            Column column = arguments.get(0);
            source.begin(column);
            for (int row = 0; row < rows; row++) {
                ((LongVector) out).append(source.skim(column.bytes(), column.id(row)) == NONE ? 0 : 1);
            }
        };
    }

    /** Reads the whole document. */
    public Kernel atRoot(JsonReader reader) {
        return at(JsonPath.ROOT, reader, NULL);
    }

    private Kernel at(JsonPath path, JsonReader reader, JsonReader whenMissing) {
        SinglePath single = new SinglePath(path);
        return (arguments, rows, out) -> {
            Column column = arguments.get(0);
            source.begin(column);
            for (int row = 0; row < rows; row++) {
                int root = skim(column.bytes(), column.id(row));
                JsonDocument json = source.document();
                int value = root == NONE ? NONE : single.find(json, root);
                (root == NONE ? NULL : value == NONE ? whenMissing : reader).read(json, value, out);
            }
        };
    }

    /** As {@link #atPath(Type, JsonReader, JsonReader)}, with NULL where there is no value. */
    public Kernel atPath(Type result, JsonReader reader) {
        return atPath(result, reader, NULL);
    }

    /**
     * Reads the value at the path, or with a wildcard each of them.
     *
     * @param result what the reader gives. The call gives an array of that if its path has a wildcard.
     */
    public Kernel atPath(Type result, JsonReader reader, JsonReader whenMissing) {
        PathFinder finder = new PathFinder(site.arena());
        return Kernels.compiling(1, text -> {
            JsonPath path = JsonPath.parse(text);
            if (!site.result().equals(result)) {
                JsonPath.Step[] steps = path.steps().toArray(new JsonPath.Step[0]);
                return atRoot((json, root, out) -> {
                    ListVector lists = (ListVector) out;
                    for (int i = 0, found = finder.findAll(json, root, steps); i < found; i++) {
                        reader.read(json, finder.found(i), lists.elements());
                    }
                    lists.endList();
                });
            }
            if (path.hasWildcard()) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "The JSON path '%s' has a wildcard, so it must be a literal or a parameter.".formatted(text));
            }
            return at(path, reader, whenMissing);
        });
    }

    /** Reads an array's element. */
    public Kernel atIndex(JsonReader reader) {
        return (arguments, rows, out) -> {
            Column column = arguments.get(0);
            LongVector indexes = arguments.get(1).longs();
            source.begin(column);
            for (int row = 0; row < rows; row++) {
                int root = skim(column.bytes(), column.id(row));
                JsonDocument json = source.document();
                int element = root == NONE
                        ? NONE
                        : json.element(
                                json.complete(root),
                                indexes.get(arguments.get(1).id(row)));
                (element == NONE ? NULL : reader).read(json, element, out);
            }
        };
    }

    private int skim(BytesVector texts, int id) {
        int root = source.skim(texts, id);
        if (root == NONE && invalid == Invalid.FAILS) {
            throw source.failure(texts, id);
        }
        return root;
    }
}
