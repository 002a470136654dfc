package dev.tarn.internal.vector.function.json;

import static dev.tarn.internal.vector.data.json.JsonDocument.NONE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.json.JsonKind;
import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.json.JsonReaders;
import dev.tarn.internal.vector.data.json.JsonWriter;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.KernelFactory.Site;
import java.util.List;

/** Makes the rows of {@code json_each}: one for each member or element of the value at a path, or one for a scalar. */
public final class JsonEntries {
    public static final Type.RowOf ROW = new Type.RowOf(List.of(
            new Field("key", VARCHAR),
            new Field("value", VARCHAR),
            new Field("type", VARCHAR),
            new Field("atom", VARCHAR),
            new Field("id", BIGINT),
            new Field("parent", BIGINT),
            new Field("fullkey", VARCHAR),
            new Field("path", VARCHAR)));

    private static final int KEY = 0;
    private static final int VALUE = 1;
    private static final int TYPE = 2;
    private static final int ATOM = 3;
    private static final int ID = 4;
    private static final int PARENT = 5;
    private static final int FULL_KEY = 6;
    private static final int PATH = 7;

    private final JsonKernels kernels;
    private final JsonWriter writer;
    private final BytesVector path;

    /** An id numbers the names and values of a document. This is that of the token {@link #counted}. */
    private int id;

    private int counted;

    private JsonEntries(Site site) {
        this.kernels = new JsonKernels(site, JsonKernels.Invalid.FAILS);
        this.writer = new JsonWriter(site.arena());
        this.path = new BytesVector(site.arena());
    }

    public static Kernel kernel(Site site) {
        JsonEntries entries = new JsonEntries(site);
        return site.parameters().size() > 1 ? Kernels.compiling(1, entries::at) : entries.at("$");
    }

    private Kernel at(String text) {
        JsonPath parsed = JsonPath.parse(text);
        if (parsed.hasWildcard() || text.startsWith("/")) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "json_each takes a path such as '$.items', with no wildcard, and not '%s'.".formatted(text));
        }
        SinglePath single = new SinglePath(parsed);
        String spelling = text.startsWith("$") ? text : "$.\"" + text + '"';
        Kernel kernel = kernels.atRoot((json, root, out) -> read(json, root, single.find(json, root), out));
        return (arguments, rows, out) -> {
            path.clear();
            path.append(spelling);
            kernel.apply(arguments, rows, out);
        };
    }

    private void read(JsonDocument json, int root, int parent, Vector out) {
        ListVector lists = (ListVector) out;
        StructVector rows = (StructVector) lists.elements();
        BytesVector keys = text(rows, KEY);
        id = 0;
        counted = root;
        if (parent != NONE && !json.kind(parent).isContainer()) {
            keys.appendNull();
            writer.raw(path, 0).finish(text(rows, FULL_KEY));
            endRow(json, parent, rows);
        }
        for (int child = parent == NONE ? NONE : json.first(parent), index = 0;
                child != NONE;
                child = json.next(child)) {
            if (json.kind(parent) == JsonKind.ARRAY) {
                writer.number(index++).finish(keys);
                writer.raw(path, 0).ascii('[').raw(keys, rows.size()).ascii(']');
            } else {
                json.appendText(child - 1, keys);
                writeStep(keys, rows.size());
            }
            writer.finish(text(rows, FULL_KEY));
            endRow(json, child, rows);
        }
        lists.endList();
    }

    private void writeStep(BytesVector keys, int key) {
        writer.raw(path, 0).ascii('.');
        if (isWord(keys.data(), keys.start(key), keys.length(key))) {
            writer.raw(keys, key);
            return;
        }
        writer.ascii('"');
        for (long at = keys.start(key); at < keys.start(key + 1); at++) {
            byte b = keys.data().byteAt(at);
            (b == '"' || b == '\\' ? writer.ascii('\\') : writer).raw(keys.data(), at, 1);
        }
        writer.ascii('"');
    }

    private static boolean isWord(Buffer data, long from, int length) {
        boolean word = length > 0;
        for (int i = 0; word && i < length; i++) {
            int c = data.byteAt(from + i);
            word = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (i > 0 && (c == '_' || (c >= '0' && c <= '9')));
        }
        return word;
    }

    /** Appends the members that do not depend on the key. */
    private void endRow(JsonDocument json, int value, StructVector rows) {
        writer.append(json, value, text(rows, VALUE));
        JsonReaders.TYPE.read(json, value, text(rows, TYPE));
        if (json.kind(value).isContainer() || json.kind(value) == JsonKind.NULL) {
            text(rows, ATOM).appendNull();
        } else {
            text(rows, ATOM).append(text(rows, VALUE), rows.size());
        }
        for (; counted < value; counted++) {
            JsonKind kind = json.kind(counted);
            id += kind == JsonKind.END_OBJECT || kind == JsonKind.END_ARRAY ? 0 : 1;
        }
        ((LongVector) rows.members().get(ID)).append(id);
        rows.members().get(PARENT).appendNull();
        text(rows, PATH).append(path, 0);
        rows.extend(1);
    }

    private static BytesVector text(StructVector rows, int member) {
        return (BytesVector) rows.members().get(member);
    }
}
