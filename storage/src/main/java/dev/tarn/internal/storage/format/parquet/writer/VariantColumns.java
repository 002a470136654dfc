package dev.tarn.internal.storage.format.parquet.writer;

import static dev.tarn.internal.storage.format.parquet.variant.VariantGroup.METADATA;
import static dev.tarn.internal.storage.format.parquet.variant.VariantGroup.TYPED_VALUE;
import static dev.tarn.internal.storage.format.parquet.variant.VariantGroup.VALUE;

import dev.tarn.internal.storage.format.parquet.variant.ShapeSurvey;
import dev.tarn.internal.storage.format.parquet.variant.Shredding;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Gives each VARIANT among a file's columns its parts as members. As in Paimon, one that lies in an array or a map is not shredded.
 */
final class VariantColumns {
    /** The most that one step into a value adds to the depth of the schema, which is what an array takes. */
    private static final int LEVELS_PER_STEP = 3;

    private final Shredding rules;
    private final int fieldsEach;

    private VariantColumns(FileLayout layout) {
        this.rules = layout.shredding();
        this.fieldsEach = rules.maxFields() / Math.max(1, countShreddable(layout.columns()));
    }

    /** Returns whether the schema depends on the file's first rows. */
    static boolean needSample(FileLayout layout) {
        return layout.shredding().sampleRows() > 0 && countShreddable(layout.columns()) > 0;
    }

    private static int countShreddable(List<OutputColumn> columns) {
        return columns.stream()
                .mapToInt(column -> column.type() instanceof Type.RowOf
                        ? countShreddable(column.members())
                        : column.type() == Type.Scalar.VARIANT ? 1 : 0)
                .sum();
    }

    /** @param sample a vector of the first rows for each column, or none if none is needed */
    static List<OutputColumn> withParts(FileLayout layout, List<Vector> sample) {
        VariantColumns variants = new VariantColumns(layout);
        List<OutputColumn> columns = new ArrayList<>();
        for (OutputColumn column : layout.columns()) {
            Type declared = layout.shredding().declared().get(column.name());
            if (declared != null && column.type() == Type.Scalar.VARIANT) {
                columns.add(withParts(column, declared));
            } else {
                columns.add(
                        sample.isEmpty()
                                ? unshredded(column)
                                : variants.inferred(column, sample.get(columns.size()), row -> true, 1));
            }
        }
        return columns;
    }

    private OutputColumn inferred(OutputColumn column, Vector values, IntPredicate outerPresent, int depth) {
        IntPredicate present = outerPresent.and(row -> !values.isNull(row));
        if (values instanceof StructVector rows) {
            return column.withMembers(IntStream.range(0, column.members().size())
                    .mapToObj(i ->
                            inferred(column.members().get(i), rows.members().get(i), present, depth + 1))
                    .toList());
        }
        if (column.type() != Type.Scalar.VARIANT) {
            return unshredded(column);
        }
        ShapeSurvey survey =
                new ShapeSurvey(Math.min(rules.maxDepth(), (FileSchema.MAX_DEPTH - depth - 1) / LEVELS_PER_STEP));
        IntStream.range(0, values.size()).filter(present).forEach(row -> survey.add((BytesVector) values, row));
        return withParts(column, survey.shape(fieldsEach, rules.minShare()));
    }

    private static OutputColumn unshredded(OutputColumn column) {
        return column.type() == Type.Scalar.VARIANT
                ? withParts(column, Type.Scalar.VARIANT)
                : column.withMembers(column.members().stream()
                        .map(VariantColumns::unshredded)
                        .toList());
    }

    /** Paimon's reader wants an id on every part, and takes those of an unshredded value by their places. */
    private static OutputColumn withParts(OutputColumn variant, Type shape) {
        OutputColumn metadata = binary(METADATA, false);
        List<OutputColumn> parts = shape == Type.Scalar.VARIANT
                ? List.of(binary(VALUE, false), metadata)
                : List.of(metadata, binary(VALUE, true), typed(shape));
        return variant.withMembers(variant.id().isPresent() ? numbered(parts) : parts);
    }

    private static OutputColumn typed(Type shape) {
        List<OutputColumn> members = List.of();
        if (shape instanceof Type.RowOf object) {
            members = object.fields().stream()
                    .map(field -> group(field.name(), field.type()))
                    .toList();
        } else if (shape instanceof Type.ArrayOf array) {
            members = List.of(group(OutputColumn.ELEMENT, array.element()));
        }
        return new OutputColumn(TYPED_VALUE, OptionalInt.empty(), shape, true, members);
    }

    private static OutputColumn group(String name, Type shape) {
        List<OutputColumn> parts = shape == Type.Scalar.VARIANT
                ? List.of(binary(VALUE, true))
                : List.of(binary(VALUE, true), typed(shape));
        Type row = new Type.RowOf(
                parts.stream().map(part -> new Field(part.name(), part.type())).toList());
        return new OutputColumn(name, OptionalInt.empty(), row, false, parts);
    }

    private static OutputColumn binary(String name, boolean nullable) {
        return new OutputColumn(name, OptionalInt.empty(), Type.Scalar.VARBINARY, nullable, List.of());
    }

    private static List<OutputColumn> numbered(List<OutputColumn> parts) {
        List<OutputColumn> numbered = new ArrayList<>();
        for (OutputColumn part : parts) {
            numbered.add(new OutputColumn(
                    part.name(),
                    OptionalInt.of(numbered.size()),
                    part.type(),
                    part.nullable(),
                    numbered(part.members())));
        }
        return numbered;
    }
}
