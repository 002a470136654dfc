package dev.tarn.internal.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.spill.PackedRows;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The rows of a temporary table, packed on the heap in parts of at most one batch. Immutable: a write makes new rows that share the
 * parts it leaves alone, so a query keeps those that it began with.
 */
public final class TemporaryRows {
    /** No column of a user is likely to have this name. */
    private static final Field NUMBER = new Field("\0row", Type.Scalar.BIGINT);

    /** A smaller table is read by one thread. */
    private static final int PARTS_PER_READER = 16;

    private final String name;
    private final TableSchema schema;
    private final List<Type> types;
    private final List<Part> parts;

    /** @param first the number of its first row in the table */
    private record Part(PackedRows packed, long first, int rows) {}

    public TemporaryRows(String name, TableSchema schema) {
        this(name, schema, List.of());
    }

    private TemporaryRows(String name, TableSchema schema, List<Part> parts) {
        this.name = name;
        this.schema = schema;
        this.types = Field.types(schema.fields());
        this.parts = parts;
    }

    private static long count(List<Part> parts) {
        Part last = parts.isEmpty() ? null : parts.get(parts.size() - 1);
        return last == null ? 0 : last.first() + last.rows();
    }

    long byteSize() {
        return parts.stream().mapToLong(part -> part.packed().byteSize()).sum();
    }

    Temporary.OfTable asTable() {
        List<TableColumn> numbered = new ArrayList<>(schema.columns());
        numbered.add(TableColumn.of(NUMBER));
        return new Temporary.OfTable(
                name, table(schema, false), table(new TableSchema(numbered, List.of(), List.of(), Map.of()), true));
    }

    private Table table(TableSchema columns, boolean numbered) {
        return new BatchTable(
                Temporary.CATALOG + "." + name,
                columns,
                count(parts),
                1 + parts.size() / PARTS_PER_READER,
                () -> Source.Readers.ofParts(parts.size(), (part, memory) -> read(parts.get(part), numbered, memory))
                        .factory());
    }

    private BatchReader read(Part part, boolean numbered, Arena memory) {
        Batch rows = unpack(part, memory);
        if (!numbered) {
            return BatchReader.of(rows);
        }
        LongVector numbers = new LongVector(memory);
        LongStream.range(part.first(), part.first() + part.rows()).forEach(numbers::append);
        return BatchReader.of(rows.beside(List.of(Column.flat(numbers))));
    }

    private Batch unpack(Part part, Arena memory) {
        return ((Poll.Ready) part.packed().reader(types, memory).poll()).batch();
    }

    /** Returns a builder that starts without rows, and charges {@code memory} for those that it packs. */
    public Builder newBuilder(Arena memory) {
        return new Builder(memory);
    }

    /** Collects the next rows of this table. For one thread. */
    public final class Builder {
        private final Arena memory;
        private final List<Part> built = new ArrayList<>();
        private final Set<PackedRows> charged = Collections.newSetFromMap(new IdentityHashMap<>());

        private Builder(Arena memory) {
            this.memory = memory;
        }

        /** Takes over the table's rows, but for those with some numbers. */
        public void keepAllBut(BitSet removed, Runnable checkCancelled) {
            int nextRemoved = removed.nextSetBit(0);
            for (Part part : parts) {
                if (nextRemoved < 0 || nextRemoved >= part.first() + part.rows()) {
                    built.add(new Part(part.packed(), count(built), part.rows()));
                    continue;
                }
                checkCancelled.run();
                int first = Math.toIntExact(part.first());
                int[] kept = IntStream.range(0, part.rows())
                        .filter(row -> !removed.get(first + row))
                        .toArray();
                try (Arena scratch = memory.newChild()) {
                    add(unpack(part, scratch).select(kept, kept.length));
                }
                nextRemoved = removed.nextSetBit(first + part.rows());
            }
        }

        /** Adds rows, after checking them for NULLs where none may be. */
        public void add(Batch batch) {
            if (batch.isEmpty()) {
                return;
            }
            checkNulls(batch);
            try (Arena scratch = memory.newChild()) {
                // Parts merge as the digits of a counter carry, so single rows make neither many parts nor much
                // copying.
                Deque<Batch> merged = new ArrayDeque<>(List.of(batch));
                int rows = batch.rows();
                while (!built.isEmpty() && last().rows() <= 2 * rows && last().rows() + rows <= Batch.MAX_ROWS) {
                    Part before = built.remove(built.size() - 1);
                    merged.addFirst(unpack(before, scratch));
                    rows += before.rows();
                    if (charged.remove(before.packed())) {
                        memory.releaseHeap(before.packed().byteSize());
                    }
                }
                RowStore all = new RowStore(types, scratch);
                merged.forEach(all::append);
                PackedRows packed = PackedRows.of(all, memory);
                charged.add(packed);
                built.add(new Part(packed, count(built), rows));
            }
        }

        private Part last() {
            return built.get(built.size() - 1);
        }

        private void checkNulls(Batch batch) {
            for (int i = 0; i < types.size(); i++) {
                TableColumn column = schema.columns().get(i);
                if (!column.nullable() && IntStream.range(0, batch.rows()).anyMatch(batch.column(i)::isNull)) {
                    throw new TarnException(
                            ErrorKind.INVALID_DATA,
                            "Column '%s' of temporary table '%s' is NOT NULL, but a row has no value for it."
                                    .formatted(column.name(), name));
                }
            }
        }

        public TemporaryRows finish() {
            if (count(built) > Integer.MAX_VALUE) {
                throw new TarnException(
                        ErrorKind.LIMIT_EXCEEDED, "A temporary table holds at most 2,147,483,647 rows.");
            }
            return new TemporaryRows(name, schema, List.copyOf(built));
        }
    }
}
