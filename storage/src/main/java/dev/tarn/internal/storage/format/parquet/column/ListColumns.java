package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.PathStep;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Domain;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a list or a map that are read from one or two of its leaves, without building it. The list must be in no other. */
public final class ListColumns {
    private ListColumns() {}

    /** Follows a path on from a field, if that is a list or a map and the steps after the first {@code taken} allow it. Else returns null. */
    public static @Nullable FileColumn along(FileField list, ColumnSource.Stored stored, ColumnPath path, int taken) {
        if (!isList(list, stored)) {
            return null;
        }
        List<PathStep> steps = path.steps().subList(taken, path.steps().size());
        PathStep step = steps.get(0);
        List<PathStep> rest = steps.subList(1, steps.size());
        if (step instanceof PathStep.Size) {
            Leaf leaf = list.firstLeaf();
            return leaf.maxRepetition() == 1 ? new Size(list, new Conversion(leaf, leaf.type(), false)) : null;
        }
        if (step instanceof PathStep.Element element) {
            Conversion elements = leaf(list, stored, 0, rest);
            return elements == null ? null : new Element(elements, element.index());
        }
        if (step instanceof PathStep.Side side) {
            Conversion elements = leaf(list, stored, side.side(), List.of());
            FileColumn array = elements == null ? null : new Array(list, elements);
            return array == null || rest.isEmpty() ? array : new FileColumn.Computed(array, path, taken + 1);
        }
        Conversion searched = leaf(list, stored, 0, List.of());
        if (searched != null && step instanceof PathStep.Contains contains) {
            return new Contains(list, searched, contains.value());
        }
        if (searched != null && step instanceof PathStep.Key key) {
            Conversion values = leaf(list, stored, 1, rest);
            return values == null ? null : new Entry(new Contains(list, searched, key.key()), values);
        }
        return null;
    }

    /** Returns a reader of a field if it is an array of scalars, and else null. */
    static @Nullable ColumnReader arrayReader(GroupReaders readers, FileField list, ColumnSource.Stored stored) {
        Conversion elements =
                isList(list, stored) && list.type() instanceof Type.ArrayOf ? leaf(list, stored, 0, List.of()) : null;
        return elements == null ? null : new ArrayReader(readers, list, elements);
    }

    private static boolean isList(FileField field, ColumnSource.Stored stored) {
        return field.type().layout() == Layout.LIST
                && field.type().getClass() == stored.type().getClass()
                && field.unsupported() == null;
    }

    /** Returns the scalar that some members lead to from an array's element or a side of a map, or null if they lead to none. */
    private static @Nullable Conversion leaf(
            FileField list, ColumnSource.Stored stored, int side, List<PathStep> members) {
        FileField element = list.children().get(0);
        FileField field = list.type() instanceof Type.MapOf ? element.children().get(side) : element;
        ColumnSource.Stored wanted = stored.members().get(side);
        for (PathStep step : members) {
            if (!(step instanceof PathStep.Member member) || field == null || !(field.type() instanceof Type.RowOf)) {
                return null;
            }
            wanted = wanted.members().get(member.index());
            field = field.find(wanted);
        }
        return field == null || !field.children().isEmpty() || field.type() == Type.Scalar.NULL
                ? null
                : new Conversion(field.firstLeaf(), wanted.type(), wanted.presumed());
    }

    private static List<Chunk> chunkOf(Conversion leaf, RowGroup group) {
        return List.of(group.chunk(leaf.leaf()));
    }

    private record Size(FileField list, Conversion leaf) implements FileColumn {
        @Override
        public List<Chunk> chunks(RowGroup group) {
            return chunkOf(leaf, group);
        }

        @Override
        public ColumnReader newReader(GroupReaders readers) {
            return new SizeReader(readers, list, leaf);
        }
    }

    private record Array(FileField list, Conversion elements) implements FileColumn {
        @Override
        public List<Chunk> chunks(RowGroup group) {
            return chunkOf(elements, group);
        }

        @Override
        public ColumnReader newReader(GroupReaders readers) {
            return new ArrayReader(readers, list, elements);
        }
    }

    private record Element(Conversion valueLeaf, int index) implements FileColumn {
        @Override
        public List<Chunk> chunks(RowGroup group) {
            return chunkOf(valueLeaf, group);
        }

        @Override
        public ColumnReader newReader(GroupReaders readers) {
            return ElementReader.at(index, readers, valueLeaf);
        }
    }

    /** Whether a leaf has a value in a row. */
    private record Contains(FileField list, Conversion leaf, Object value) implements FileColumn {
        private static final ColumnStats NEVER = new ColumnStats(0L, 0L, true, true);

        @Override
        public List<Chunk> chunks(RowGroup group) {
            return chunkOf(leaf, group);
        }

        @Override
        public SearchReader newReader(GroupReaders readers) {
            return new SearchReader(readers, list, leaf, value);
        }

        @Override
        public ColumnStats stats(RowGroup group) {
            return mayHold(group) ? ColumnStats.UNKNOWN : NEVER;
        }

        @Override
        public List<Demand> demands(RowGroup group, Domain domain) {
            return domain.mightMatch(NEVER) ? List.of() : List.of(demand());
        }

        boolean mayHold(RowGroup group) {
            return demand().points()
                    .mightMatch(leaf.convert(group.chunk(leaf.leaf()).bounds()));
        }

        Demand demand() {
            return new Demand(leaf, Domain.of(List.of(value), false));
        }
    }

    /** A map's value for a key. The value leaf's statistics, which are those of all keys together, bound it. */
    private record Entry(Contains key, Conversion valueLeaf) implements FileColumn {
        @Override
        public List<Chunk> chunks(RowGroup group) {
            return List.of(group.chunk(key.leaf().leaf()), group.chunk(valueLeaf.leaf()));
        }

        @Override
        public ColumnReader newReader(GroupReaders readers) {
            return ElementReader.beside(key.newReader(readers), readers, valueLeaf);
        }

        @Override
        public ColumnStats stats(RowGroup group) {
            return key.mayHold(group) ? FileColumn.super.stats(group) : ColumnStats.ALL_NULL;
        }

        @Override
        public List<Demand> demands(RowGroup group, Domain domain) {
            return domain.allowsNull()
                    ? List.of()
                    : Stream.concat(Stream.of(key.demand()), FileColumn.super.demands(group, domain).stream())
                            .toList();
        }
    }
}
