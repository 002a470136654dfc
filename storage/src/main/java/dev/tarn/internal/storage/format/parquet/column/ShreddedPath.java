package dev.tarn.internal.storage.format.parquet.column;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.mapping.TypeChanges;
import dev.tarn.internal.storage.format.parquet.meta.Bounds;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.variant.VariantGroup;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A path into a VARIANT that ends in a scalar's group, or leaves the shredded part of the file. Its values are in two leaves at most.
 *
 * <p>A row group whose {@code value} is empty has them all in the typed leaf. If that needs no cast either, the path is an ordinary
 * column there, which statistics, the page index, bloom filters and the dictionary prune. In any other case nothing is pruned, since
 * a value of another type may cast to anything.
 *
 * @param typed the group's typed leaf, if the path ends there
 * @param access what is left of the path, and its cast
 */
public record ShreddedPath(
        @Nullable Flat typed, @Nullable Flat value, Flat metadata, VariantAccess access, Environment environment)
        implements FileColumn {
    private static final Bytes JSON_NULL = new Bytes(new byte[1]);

    /** Returns how to read a path into a VARIANT that is in no list or map. */
    public static FileColumn of(FileField variant, VariantAccess access, Environment environment) {
        VariantGroup group = VariantGroup.of(variant);
        FileField metadata = group.metadata();
        List<VariantPath.Step> steps = access.path().steps();
        // The format promises that an object is never in the value beside a row of its fields, so those on the way are
        // not read.
        while (!steps.isEmpty() && steps.get(0) instanceof VariantPath.Key key) {
            VariantGroup field = group.field(key.name());
            if (field == null) {
                break;
            }
            group = field;
            steps = steps.subList(1, steps.size());
        }
        VariantAccess rest = new VariantAccess(new VariantPath(steps), access.type(), access.orNull());
        FileField typed = group.typed();
        boolean needsTyped = typed != null
                && (steps.isEmpty()
                        || (steps.get(0) instanceof VariantPath.Index && typed.type() instanceof Type.ArrayOf));
        if (needsTyped && !requireNonNull(typed).children().isEmpty()) {
            return new AssembledPath(group, metadata, rest, environment);
        }
        return new ShreddedPath(
                needsTyped ? flat(requireNonNull(typed)) : null,
                group.value() == null ? null : flat(group.value()),
                flat(metadata),
                rest,
                environment);
    }

    static Flat flat(FileField scalar) {
        return new Flat(new Conversion(scalar.firstLeaf(), scalar.type(), false));
    }

    @Override
    public FileColumn in(RowGroup group) {
        Flat someTyped = typed != null && typed.chunk(group).bounds().mayHaveValues() ? typed : null;
        Flat someValue = value != null && matters(value.chunk(group).bounds()) ? value : null;
        if (someValue == null && someTyped == null) {
            return new Constant(access.type(), null);
        }
        if (someValue == null && someTyped != null && needsNoCast(someTyped, group)) {
            return new Flat(new Conversion(someTyped.conversion().leaf(), access.type(), false));
        }
        return new ShreddedPath(someTyped, someValue, metadata, access, environment);
    }

    /** JSON's null is the least of all encodings, so a maximum shows when there is nothing else. */
    private boolean matters(Bounds values) {
        return values.mayHaveValues() && !(JSON_NULL.equals(values.max()) && ignoresJsonNull());
    }

    boolean ignoresJsonNull() {
        return access.type() != Type.Scalar.VARIANT || !access.path().steps().isEmpty();
    }

    private boolean needsNoCast(Flat leaf, RowGroup group) {
        Type from = leaf.conversion().type();
        Type to = access.type();
        if (from.isInteger() && to.isInteger() && !TypeChanges.isCovered(from, to)) {
            ColumnStats stats = leaf.stats(group);
            return stats.min() instanceof Long min
                    && stats.max() instanceof Long max
                    && min >= Numbers.min(to)
                    && max <= Numbers.max(to);
        }
        return leaf.conversion().leaf().form() != Leaf.Form.INT96 && TypeChanges.isCovered(from, to);
    }

    @Override
    public List<Chunk> chunks(RowGroup group) {
        return Stream.of(typed, value, value == null ? null : metadata)
                .filter(Objects::nonNull)
                .map(leaf -> leaf.chunk(group))
                .toList();
    }

    @Override
    public ColumnReader newReader(GroupReaders readers) {
        return new ShreddedPathReader(this, readers);
    }
}
