package dev.tarn.internal.storage.format.parquet.variant;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantMetadata;
import dev.tarn.internal.vector.data.variant.VariantReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Infers the shape of a VARIANT column from some of its values.
 *
 * <p>Each path gets the type that it has most often. The paths to scalars are then admitted, the most common first, for as long as
 * there is room for them and the objects and arrays on their way. No number changes its type or its scale to fit a column, so
 * {@code 12}, {@code 12.5} and {@code 12.50} are of three types.
 */
public final class ShapeSurvey {
    /** Keys that are data, such as ids, never end. A key that is common has come long before so many others. */
    private static final int MAX_PATHS = 16_384;

    /** A key is spelled out in the footer for every chunk below it. */
    private static final int MAX_KEY_BYTES = 256;

    private static final Type OBJECT = new Type.RowOf(List.of());
    private static final Type ARRAY = new Type.ArrayOf(Type.Scalar.VARIANT);

    private final VariantReader reader = new VariantReader();
    private final int maxDepth;
    private final Path root = new Path(null, 0);
    private int paths;
    private int rows;

    public ShapeSurvey(int maxDepth) {
        this.maxDepth = maxDepth;
    }

    private static final class Path {
        final @Nullable Path parent;
        final int depth;
        final Map<Type, Integer> types = new LinkedHashMap<>();
        final Map<Bytes, Path> fields = new TreeMap<>();

        @Nullable
        Path element;

        int rows;
        int lastRow;
        boolean admitted;

        Path(@Nullable Path parent, int depth) {
            this.parent = parent;
            this.depth = depth;
        }

        Type usualType() {
            return types.entrySet().stream()
                    .max(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey)
                    .orElse(Type.Scalar.VARIANT);
        }
    }

    public void add(BytesVector values, int index) {
        rows++;
        visit(root, reader.read(values, index));
    }

    private void visit(Path path, int at) {
        VariantKind kind = reader.kind(at);
        if (kind == VariantKind.NULL) {
            return;
        }
        path.rows += path.lastRow == rows ? 0 : 1;
        path.lastRow = rows;
        path.types.merge(typeOf(kind, at), 1, Integer::sum);
        int count = kind.isContainer() && path.depth < maxDepth ? reader.enter(at, path.depth) : 0;
        for (int i = 0; i < count; i++) {
            Path inner = kind == VariantKind.OBJECT ? field(path, reader.keyId(at, i)) : element(path);
            if (inner != null) {
                visit(inner, reader.child(at, i));
            }
        }
    }

    private @Nullable Path field(Path object, int id) {
        VariantMetadata keys = reader.metadata();
        if (keys.length(id) > MAX_KEY_BYTES) {
            return null;
        }
        Bytes key = new Bytes(Arrays.copyOfRange(keys.bytes(), keys.start(id), keys.start(id) + keys.length(id)));
        return object.fields.computeIfAbsent(key, unknown -> below(object));
    }

    private @Nullable Path element(Path array) {
        if (array.element == null) {
            array.element = below(array);
        }
        return array.element;
    }

    private @Nullable Path below(Path parent) {
        if (paths == MAX_PATHS) {
            return null;
        }
        paths++;
        return new Path(parent, parent.depth + 1);
    }

    /** Gives only the types that Paimon and Spark read as columns. */
    private Type typeOf(VariantKind kind, int at) {
        return switch (kind) {
            case OBJECT -> OBJECT;
            case ARRAY -> ARRAY;
            case BOOLEAN -> Type.Scalar.BOOLEAN;
            case INTEGER -> Type.Scalar.BIGINT;
            case DECIMAL -> decimal(reader.getDecimal(at));
            case FLOAT -> Type.Scalar.FLOAT;
            case DOUBLE -> Type.Scalar.DOUBLE;
            case DATE -> Type.Scalar.DATE;
            case TIMESTAMP -> Type.Timestamp.PLAIN;
            case INSTANT -> Type.Timestamp.ZONED;
            case STRING -> Type.Scalar.VARCHAR;
            case BINARY -> Type.Scalar.VARBINARY;
            case NULL, TIME, TIMESTAMP_NANOS, INSTANT_NANOS, UUID -> Type.Scalar.VARIANT;
        };
    }

    private static Type decimal(BigDecimal value) {
        boolean narrow = Math.max(value.precision(), value.scale()) <= Type.Decimal.MAX_LONG_PRECISION;
        return new Type.Decimal(narrow ? Type.Decimal.MAX_LONG_PRECISION : Type.Decimal.MAX_PRECISION, value.scale());
    }

    /** Ends the survey, and returns a shape as {@link Shredding} describes it. */
    public Type shape(int maxFields, double minShare) {
        List<Path> scalars = new ArrayList<>();
        collect(root, rows * minShare, scalars);
        scalars.sort(Comparator.<Path>comparingInt(path -> -path.rows).thenComparingInt(path -> path.depth));
        int room = maxFields;
        for (Path scalar : scalars) {
            List<Path> way = new ArrayList<>();
            for (Path path = scalar; path != null && !path.admitted; path = path.parent) {
                way.add(path);
            }
            if (way.size() <= room) {
                way.forEach(path -> path.admitted = true);
                room -= way.size();
            }
        }
        return root.admitted ? shapeOf(root) : Type.Scalar.VARIANT;
    }

    private static void collect(Path path, double minRows, List<Path> scalars) {
        Type type = path.rows < minRows ? Type.Scalar.VARIANT : path.usualType();
        if (type.equals(OBJECT)) {
            // Other readers refuse a blank name, and two that differ only in case.
            Map<String, Path> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            path.fields.forEach((key, field) -> {
                String name = key.toString();
                if (!name.isBlank() && Bytes.utf8(name).equals(key)) {
                    byName.merge(name, field, (first, second) -> second.rows > first.rows ? second : first);
                }
            });
            byName.values().forEach(field -> collect(field, minRows, scalars));
        } else if (type.equals(ARRAY)) {
            if (path.element != null) {
                collect(path.element, minRows, scalars);
            }
        } else if (type != Type.Scalar.VARIANT) {
            scalars.add(path);
        }
    }

    private static Type shapeOf(Path path) {
        Type type = path.usualType();
        if (type.equals(OBJECT)) {
            return new Type.RowOf(path.fields.entrySet().stream()
                    .filter(field -> field.getValue().admitted)
                    .map(field -> new Field(field.getKey().toString(), shapeOf(field.getValue())))
                    .toList());
        }
        return type.equals(ARRAY) ? new Type.ArrayOf(shapeOf(requireNonNull(path.element))) : type;
    }
}
