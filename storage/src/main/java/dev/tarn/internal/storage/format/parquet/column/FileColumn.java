package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.eval.Evaluator;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Domain;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where in one file the values of a column, or of a path into one, are. Equal ones are read once for a batch. */
public interface FileColumn {
    /** Returns the chunks that its reader may need. */
    List<Chunk> chunks(RowGroup group);

    ColumnReader newReader(GroupReaders readers);

    /** Returns the same values as one row group has them, which may be in a simpler way. Readers and pruners ask this first. */
    default FileColumn in(RowGroup group) {
        return this;
    }

    /** Returns a leaf that has, in the same row, every value of this other than NULL. Its statistics and indexes then hold for this. */
    default @Nullable Conversion valueLeaf() {
        return null;
    }

    /** Returns what the footer says of it. */
    default ColumnStats stats(RowGroup group) {
        Conversion values = valueLeaf();
        return values == null
                ? ColumnStats.UNKNOWN
                : values.convert(group.chunk(values.leaf()).bounds());
    }

    /** Returns what a row group's leaves must hold if any of its rows is to lie in a domain. */
    default List<Demand> demands(RowGroup group, Domain domain) {
        Conversion values = valueLeaf();
        return values != null
                        && domain instanceof Domain.Points points
                        && !(points.allowsNull()
                                && group.chunk(values.leaf()).bounds().mayHaveNulls())
                ? List.of(new Demand(values, points))
                : List.of();
    }

    /** A leaf has one of some values, which its bloom filter or its dictionary may deny. */
    record Demand(Conversion leaf, Domain.Points points) {}

    /** In no chunk: every row has one value. */
    record Constant(Type type, @Nullable Object value) implements FileColumn {
        @Override
        public List<Chunk> chunks(RowGroup group) {
            return List.of();
        }

        @Override
        public ColumnReader newReader(GroupReaders readers) {
            Vector one = readers.decoding().scratch().borrowVector(type);
            one.appendValue(value);
            one.freeze();
            Column values = Column.constant(one);
            return rows -> values;
        }

        @Override
        public ColumnStats stats(RowGroup group) {
            return type.isNested() ? ColumnStats.UNKNOWN : ColumnStats.exactly(value);
        }
    }

    /** In one chunk of each row group, one value to a row. It may lie inside ROWs. */
    record Flat(Conversion conversion) implements FileColumn {
        public Chunk chunk(RowGroup group) {
            return group.chunk(conversion.leaf());
        }

        @Override
        public List<Chunk> chunks(RowGroup group) {
            return List.of(chunk(group));
        }

        @Override
        public ColumnReader newReader(GroupReaders readers) {
            return new FlatReader(readers.decoding(), chunk(readers.group()), conversion);
        }

        @Override
        public Conversion valueLeaf() {
            return conversion;
        }
    }

    /** In the chunks below a group or a repeated field. */
    record Nested(FileField field, ColumnSource.Stored column) implements FileColumn {
        @Override
        public List<Chunk> chunks(RowGroup group) {
            return leaves(field).map(group::chunk).toList();
        }

        private static Stream<Leaf> leaves(FileField field) {
            return field.children().isEmpty()
                    ? Stream.of(field.firstLeaf())
                    : field.children().stream().flatMap(Nested::leaves);
        }

        @Override
        public ColumnReader newReader(GroupReaders readers) {
            ColumnReader array = ListColumns.arrayReader(readers, field, column);
            return array != null ? array : new NestedReader(readers.decoding(), readers.group(), field, column);
        }
    }

    /** A path that the file cannot follow to its end, computed from what the first {@code taken} steps lead to. */
    record Computed(FileColumn input, ColumnPath path, int taken) implements FileColumn {
        @Override
        public List<Chunk> chunks(RowGroup group) {
            return input.in(group).chunks(group);
        }

        @Override
        public ColumnReader newReader(GroupReaders readers) {
            ColumnReader source = readers.shared(input);
            Evaluator rest = Evaluators.evaluator(
                    path.after(taken), path.environment(), readers.decoding().arena());
            return rows -> {
                Column values = source.read(rows);
                return values == null ? null : rest.evaluate(new Batch(List.of(values), rows.count()));
            };
        }
    }
}
