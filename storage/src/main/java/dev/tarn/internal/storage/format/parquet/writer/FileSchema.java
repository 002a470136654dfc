package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.meta.Footer;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkOptions;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ColumnFormat;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SortingColumn;
import org.jspecify.annotations.Nullable;

/** A file's columns as its footer lists them, and as trees whose leaves hold the values. */
final class FileSchema {
    /** As deep as our reader goes. It keeps every level within a byte. */
    static final int MAX_DEPTH = 250;

    private final FileLayout layout;
    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<ColumnFormat> leaves = new ArrayList<>();
    private final List<Node> columns = new ArrayList<>();

    /**
     * The shape of one vector. A map has one child, the row of its key and value. A VARIANT has its parts.
     *
     * @param definition the level of a value that is not NULL, and so of an empty list
     * @param repetition the level of the innermost list that this lies in
     * @param firstLeaf the number of the first leaf at or below this
     */
    record Node(
            List<String> path,
            Type type,
            boolean nullable,
            int definition,
            int repetition,
            List<Node> children,
            int firstLeaf) {
        String name() {
            return path.get(path.size() - 1);
        }

        @Nullable
        Node child(String name) {
            return children.stream()
                    .filter(child -> child.name().equals(name))
                    .findFirst()
                    .orElse(null);
        }
    }

    /** @param stored the layout's columns, in which each VARIANT has its parts as members */
    FileSchema(FileLayout layout, List<OutputColumn> stored) {
        this.layout = layout;
        elements.add(SchemaElements.root(stored.size()));
        stored.forEach(column -> columns.add(add(column, List.of(), 0, 0)));
    }

    List<SchemaElement> elements() {
        return elements;
    }

    /** Returns the footer's keys and values, or null if it has none. */
    @Nullable
    List<KeyValue> properties() {
        String spark = layout.sparkSchema();
        return spark == null ? null : List.of(new KeyValue(Footer.SPARK_SCHEMA).setValue(spark));
    }

    List<ColumnFormat> leaves() {
        return leaves;
    }

    List<Node> columns() {
        return columns;
    }

    /** The format declares an order by leaves, so it can say nothing from the first nested column on. */
    List<SortingColumn> order() {
        return layout.sortedBy().stream()
                .map(columns::get)
                .takeWhile(column -> column.children().isEmpty())
                .map(column -> new SortingColumn(column.firstLeaf(), false, true))
                .toList();
    }

    private Node add(OutputColumn column, List<String> parent, int outerDefinition, int repetition) {
        List<String> path = below(parent, column.name());
        int definition = outerDefinition + (column.nullable() ? 1 : 0);
        int firstLeaf = leaves.size();
        SchemaElement element = SchemaElements.of(column, layout, path.get(0));
        elements.add(element);
        List<Node> children;
        if (column.type() instanceof Type.RowOf || column.type() == Type.Scalar.VARIANT) {
            children = addAll(column.members(), path, definition, repetition);
        } else if (column.type().isNested()) {
            children = List.of(addElement(column, path, definition + 1, repetition + 1));
        } else {
            children = List.of();
            ChunkOptions options = layout.chunks().apply(String.join(".", path));
            leaves.add(ColumnFormat.of(column.type(), element, path, definition, repetition, options));
        }
        return new Node(path, column.type(), column.nullable(), definition, repetition, children, firstLeaf);
    }

    private Node addElement(OutputColumn list, List<String> parent, int definition, int repetition) {
        SchemaElement repeated = SchemaElements.repeatedGroup(list);
        List<String> path = below(parent, repeated.name);
        int firstLeaf = leaves.size();
        elements.add(repeated);
        List<Node> members = addAll(list.members(), path, definition, repetition);
        return list.type() instanceof Type.MapOf map
                ? new Node(path, map.entry(), false, definition, repetition, members, firstLeaf)
                : members.get(0);
    }

    private List<Node> addAll(List<OutputColumn> members, List<String> parent, int definition, int repetition) {
        List<Node> nodes = new ArrayList<>();
        members.forEach(member -> nodes.add(add(member, parent, definition, repetition)));
        return nodes;
    }

    private static List<String> below(List<String> parent, String name) {
        if (parent.size() == MAX_DEPTH) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "Column '%s' nests deeper than %d levels in Parquet, where an array or a map takes two"
                            .formatted(parent.get(0), MAX_DEPTH));
        }
        return Stream.concat(parent.stream(), Stream.of(name)).toList();
    }
}
