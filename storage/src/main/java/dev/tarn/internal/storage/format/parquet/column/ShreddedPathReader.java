package dev.tarn.internal.storage.format.parquet.column;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.variant.TypedValue;
import dev.tarn.internal.storage.format.parquet.variant.VariantAssembler;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import dev.tarn.internal.vector.expression.cast.VariantCast;
import dev.tarn.internal.vector.expression.eval.Evaluator;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link ShreddedPath}. The typed leaf is cast as a column, which keeps its dictionary. Rows that this does not settle are
 * then cast one by one, and only a batch with an encoded value among them reads the metadata.
 */
final class ShreddedPathReader implements ColumnReader {
    private final ShreddedPath path;
    private final GroupReaders readers;
    private final @Nullable ColumnReader typed;
    private final @Nullable ColumnReader encoded;
    private final @Nullable TypedValue typedValue;

    /** Gives NULL where the cast fails, so that the error is the one of a VARIANT. */
    private final @Nullable Evaluator bulkCast;

    private final VariantReader reader = new VariantReader();
    private final VariantBuilder builder = new VariantBuilder();
    private final VariantCast cast;
    private final BytesVector single;
    private final Vector out;
    private final int[] unsettled;
    private final int[] ids;
    private @Nullable ColumnReader metadata;

    ShreddedPathReader(ShreddedPath path, GroupReaders readers) {
        VariantAccess access = path.access();
        PageBuffers scratch = readers.decoding().scratch();
        FileColumn.Flat leaf = path.typed();
        this.path = path;
        this.readers = readers;
        this.typed = leaf == null ? null : readers.shared(leaf);
        this.encoded = path.value() == null ? null : readers.shared(path.value());
        this.typedValue = leaf == null ? null : TypedValue.of(leaf.conversion().leaf());
        this.bulkCast = leaf != null && castsAlike(leaf.conversion().type(), access.type())
                ? Evaluators.evaluator(
                        tryCast(leaf.conversion().type(), access.type()),
                        path.environment(),
                        readers.decoding().arena())
                : null;
        this.cast = new VariantCast(
                reader, access.type(), access.orNull(), path.environment().zone());
        this.single = (BytesVector) scratch.borrowVector(Type.Scalar.VARIANT);
        this.out = scratch.borrowVector(access.type());
        this.unsettled = scratch.borrowInts();
        this.ids = scratch.borrowInts();
    }

    /** Returns whether a column casts as its values would inside a VARIANT. As text, JSON spells a float in its own way. */
    private static boolean castsAlike(Type from, Type to) {
        return to != Type.Scalar.VARIANT
                && !to.isNested()
                && Coercion.isCastable(from, to)
                && !(from instanceof Type.Timestamp)
                && !(from.layout() == Layout.DOUBLE && to == Type.Scalar.VARCHAR);
    }

    private static Expr tryCast(Type from, Type to) {
        Expr column = new Expr.ColumnRef(0, from);
        return from.equals(to) ? column : new Expr.Cast(column, to, true);
    }

    @Override
    public @Nullable Column read(Rows rows) {
        Column scalars = typed == null ? null : typed.read(rows);
        Column values = encoded == null ? null : encoded.read(rows);
        if ((typed != null && scalars == null) || (encoded != null && values == null)) {
            return null;
        }
        int count = rows.count();
        int found = values == null ? 0 : findEncoded(values, count);
        Column keys = found == 0 ? null : metadata().read(rows);
        if (found > 0 && keys == null) {
            return null;
        }
        Column bulk =
                scalars == null || bulkCast == null ? null : bulkCast.evaluate(new Batch(List.of(scalars), count));
        int end = scalars == null ? found : findUncast(scalars, bulk, count, found);
        if (bulk != null && end == 0) {
            return bulk;
        }
        start(bulk, count);
        if (values != null && keys != null) {
            castEncoded(values, keys, scalars, found);
        }
        if (scalars != null) {
            castTyped(scalars, found, end);
        }
        return new Column(out, ids);
    }

    private ColumnReader metadata() {
        if (metadata == null) {
            metadata = readers.shared(path.metadata());
        }
        return metadata;
    }

    /** Lists the rows whose encoded value has to be looked into, and returns how many there are. */
    private int findEncoded(Column values, int count) {
        BytesVector bytes = values.bytes();
        boolean skipsNull = path.ignoresJsonNull();
        int found = 0;
        for (int row = 0; row < count; row++) {
            int id = values.id(row);
            if (!bytes.isNull(id)
                    && !(skipsNull && bytes.length(id) == 1 && bytes.data().byteAt(bytes.start(id)) == 0)) {
                unsettled[found++] = row;
            }
        }
        return found;
    }

    /** Adds the rows whose typed value is still to be cast, and returns where the list ends. */
    private int findUncast(Column scalars, @Nullable Column bulk, int count, int found) {
        if (bulk != null && !(path.access().mayFail() && bulk.values().mayHaveNulls())) {
            return found;
        }
        int end = found;
        for (int row = 0; row < count && end < count; row++) {
            if (!scalars.isNull(row) && (bulk == null || bulk.isNull(row))) {
                unsettled[end++] = row;
            }
        }
        return end;
    }

    /** Gives each row its value from the cast column, or else NULL. */
    private void start(@Nullable Column bulk, int count) {
        out.clear();
        if (bulk == null) {
            out.appendNull();
            Arrays.fill(ids, 0, count, 0);
        } else {
            out.append(bulk, count);
            System.arraycopy(Column.allRows(), 0, ids, 0, count);
        }
    }

    private void castEncoded(Column values, Column keys, @Nullable Column scalars, int count) {
        BytesVector bytes = values.bytes();
        VariantPath rest = path.access().path();
        for (int i = 0, keysAtHand = -1; i < count; i++) {
            int row = unsettled[i];
            Damage.check(scalars == null || scalars.isNull(row), VariantAssembler.BOTH_PARTS);
            if (keys.id(row) != keysAtHand) {
                keysAtHand = keys.id(row);
                VariantAssembler.readMetadata(keys.bytes(), keysAtHand, reader);
            }
            int id = values.id(row);
            ids[row] = out.size();
            cast.append(rest.follow(reader, reader.readValue(bytes.data(), bytes.start(id), bytes.length(id))), out);
        }
    }

    private void castTyped(Column scalars, int from, int to) {
        for (int i = from; i < to; i++) {
            int row = unsettled[i];
            requireNonNull(typedValue).add(scalars.values(), scalars.id(row), builder);
            single.clear();
            builder.appendTo(single);
            ids[row] = out.size();
            cast.append(reader.read(single, 0), out);
        }
    }
}
