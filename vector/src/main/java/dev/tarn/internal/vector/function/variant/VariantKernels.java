package dev.tarn.internal.vector.function.variant;

import static dev.tarn.internal.vector.data.variant.VariantReader.MISSING;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.json.JsonReader;
import dev.tarn.internal.vector.data.json.JsonReaders;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantMetadata;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.cast.JsonScalars;
import dev.tarn.internal.vector.expression.cast.VariantCast;
import dev.tarn.internal.vector.expression.cast.VariantPrinter;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.KernelFactory.Site;
import java.util.EnumMap;
import java.util.Map;

/** The kernel of one call whose first argument is a VARIANT, and whose second, if any, says where in it to look. */
public final class VariantKernels {
    private final Site site;
    private final VariantReader reader = new VariantReader();

    /** Appends what a function makes of the value at a position. */
    @FunctionalInterface
    public interface Answer {
        void append(int at, Vector out);
    }

    public VariantKernels(Site site) {
        this.site = site;
    }

    public Kernel atRoot(Answer answer) {
        return (arguments, rows, out) -> {
            Column variants = arguments.get(0);
            for (int row = 0; row < rows; row++) {
                answer.append(reader.read(variants.bytes(), variants.id(row)), out);
            }
        };
    }

    /**
     * Answers for the value at the path, or with a wildcard for each. A missing value is NULL.
     *
     * @param result the type of an answer. The call gives an array of that if its path has a wildcard.
     */
    public Kernel atPath(Type result, Answer answer) {
        return atPath(result, answer, (at, out) -> out.appendNull());
    }

    public Kernel exists() {
        Answer found = (at, out) -> ((LongVector) out).append(at == MISSING ? 0 : 1);
        return atPath(Scalar.BOOLEAN, found, found);
    }

    private Kernel atPath(Type result, Answer answer, Answer whenMissing) {
        Buffer scratch = site.arena().newBuffer();
        return Kernels.compiling(1, text -> {
            JsonPath path = JsonPath.parse(text);
            VariantFinder finder = new VariantFinder(path, reader, scratch);
            if (!site.result().equals(result)) {
                return atRoot((root, out) -> {
                    ListVector lists = (ListVector) out;
                    finder.findAll(root, at -> answer.append(at, lists.elements()));
                    lists.endList();
                });
            }
            if (path.hasWildcard()) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "The JSON path '%s' has a wildcard, so it must be a literal or a parameter.".formatted(text));
            }
            return atRoot((root, out) -> {
                int at = finder.find(root);
                (at == MISSING ? whenMissing : answer).append(at, out);
            });
        });
    }

    /** Gives an object's field, or an array's element, as the call's type. */
    public Kernel child() {
        Answer value = cast(site.result());
        boolean keyed = site.parameter(1) == Scalar.VARCHAR;
        return (arguments, rows, out) -> {
            Column variants = arguments.get(0);
            Column steps = arguments.get(1);
            byte[] key = {};
            for (int row = 0; row < rows; row++) {
                if (keyed && (row == 0 || steps.id(row) != steps.id(row - 1))) {
                    key = steps.bytes().get(steps.id(row));
                }
                int root = reader.read(variants.bytes(), variants.id(row));
                value.append(
                        keyed
                                ? reader.field(root, key)
                                : reader.element(root, steps.longs().get(steps.id(row))),
                        out);
            }
        };
    }

    public Answer cast(Type type) {
        return new VariantCast(reader, type, false, site.zone())::append;
    }

    public Answer arrayLength() {
        return (at, out) -> ((LongVector) out).append(reader.kind(at) == VariantKind.ARRAY ? reader.count(at) : 0);
    }

    public Answer length() {
        return (at, out) -> ((LongVector) out).append(reader.kind(at).isContainer() ? reader.count(at) : 1);
    }

    public Answer keys() {
        return (at, out) -> {
            ListVector lists = (ListVector) out;
            VariantMetadata keys = reader.metadata();
            for (int i = 0, count = reader.kind(at) == VariantKind.OBJECT ? reader.count(at) : 0; i < count; i++) {
                int id = reader.keyId(at, i);
                ((BytesVector) lists.elements()).append(keys.bytes(), keys.start(id), keys.length(id));
            }
            lists.endList();
        };
    }

    /** Names the type that a value is stored as. */
    public Answer storedType() {
        Map<VariantKind, Bytes> names = new EnumMap<>(VariantKind.class);
        return (at, out) -> out.appendValue(names.computeIfAbsent(reader.kind(at), kind -> Bytes.utf8(nameOf(kind))));
    }

    private static String nameOf(VariantKind kind) {
        return switch (kind) {
            case INTEGER -> "BIGINT";
            case STRING -> "VARCHAR";
            case BINARY -> "VARBINARY";
            case TIMESTAMP_NANOS -> "TIMESTAMP";
            case INSTANT, INSTANT_NANOS -> "TIMESTAMPTZ";
            default -> kind.name();
        };
    }

    /** Names the type that a value has as JSON. */
    public Answer jsonType() {
        return byKind(storedType(), asJson(JsonReaders.TYPE));
    }

    /** Converts a scalar as the {@code get_json} functions do. */
    public Answer forgiving(Type type) {
        return byKind((at, out) -> out.appendNull(), asJson(JsonScalars.forgiving(type, site.zone())));
    }

    private Answer byKind(Answer container, Answer scalar) {
        return (at, out) -> (reader.kind(at).isContainer() ? container : scalar).append(at, out);
    }

    /** Leaves a value to the function of JSON text, so that the two cannot differ. */
    private Answer asJson(JsonReader function) {
        VariantPrinter printer = new VariantPrinter(site.zone());
        BytesVector text = new BytesVector(site.arena());
        JsonDocument document = new JsonDocument(site.arena());
        return (at, out) -> {
            text.clear();
            printer.append(reader, at, text);
            int root = document.parse(text.data(), 0, text.length(0));
            if (root == JsonDocument.NONE) {
                throw new TarnException(ErrorKind.INVALID_DATA, "A VARIANT value is not JSON: " + document.problem());
            }
            function.read(document, root, out);
        };
    }
}
