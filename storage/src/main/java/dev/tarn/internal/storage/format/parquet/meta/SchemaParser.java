package dev.tarn.internal.storage.format.parquet.meta;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Turns the footer's flat list of schema elements into fields, by the format's rules for lists old and new. */
final class SchemaParser {
    /** Keeps every level within a byte. */
    private static final int MAX_DEPTH = 250;

    private static final Pattern SPARK_VARIANT = Pattern.compile("[tT]ype\":\"variant\"");

    private static final String TYPED_VALUE = "typed_value";

    private final Iterator<SchemaElement> elements;
    private final List<Leaf> leaves = new ArrayList<>();
    private final boolean sparkHasVariants;

    SchemaParser(List<SchemaElement> elements, String sparkSchema) {
        this.elements = elements.iterator();
        this.sparkHasVariants = SPARK_VARIANT.matcher(sparkSchema).find();
    }

    private record Node(SchemaElement element, String path, List<Node> children) {
        boolean is(FieldRepetitionType repetition) {
            return element.repetition_type == repetition;
        }
    }

    /** The levels at a point of the schema, as in {@link FileField}. */
    private record Levels(int repetition, int slot, int present) {
        Levels optional() {
            return new Levels(repetition, slot, present + 1);
        }

        Levels repeated() {
            return new Levels(repetition + 1, present + 1, present + 1);
        }
    }

    /** Returns the row that holds the file's columns. */
    FileField parse() {
        Node root = readNode(null, 0, "C0");
        Damage.check(!root.children().isEmpty(), "it has no columns");
        return row(root, new Levels(0, 0, 0));
    }

    List<Leaf> leaves() {
        return leaves;
    }

    private Node readNode(@Nullable String prefix, int depth, String ifUnnamed) {
        Damage.check(elements.hasNext(), "its schema ends early");
        if (depth > MAX_DEPTH) {
            throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "its schema nests deeper than " + MAX_DEPTH + " levels");
        }
        SchemaElement element = elements.next();
        if (element.name.isEmpty()) {
            element.setName(ifUnnamed);
        }
        // Only a leaf's own name and its top-level column's go into messages, so that paths stay short.
        String path = prefix == null ? element.name : prefix + "." + element.name;
        List<Node> children = new ArrayList<>();
        for (int i = 0; i < element.num_children; i++) {
            // The keys of a shredded VARIANT are data, and one may be empty.
            String unnamed = element.name.equals(TYPED_VALUE) ? "" : "C" + i;
            children.add(readNode(depth == 0 ? null : depth == 1 ? element.name : prefix, depth + 1, unnamed));
        }
        Damage.check(depth == 0 || !children.isEmpty() || element.isSetType(), "a column has no type");
        return new Node(element, path, children);
    }

    private FileField field(Node node, Levels outer) {
        if (node.is(FieldRepetitionType.REPEATED)) {
            return list(node, content(node, outer.repeated()), outer);
        }
        return content(node, node.is(FieldRepetitionType.OPTIONAL) ? outer.optional() : outer);
    }

    /** Describes a node whose own repetition {@code levels} already counts. */
    private FileField content(Node node, Levels levels) {
        if (node.children().isEmpty()) {
            Leaf leaf =
                    LeafTypes.leaf(node.element(), leaves.size(), node.path(), levels.present(), levels.repetition());
            leaves.add(leaf);
            return describe(node, leaf.type(), List.of(), leaf, levels);
        }
        Node inner = node.children().get(0);
        if (node.children().size() > 1 || !inner.is(FieldRepetitionType.REPEATED)) {
            return row(node, levels);
        }
        SchemaElement element = node.element();
        boolean map = element.converted_type == ConvertedType.MAP
                || element.converted_type == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.logicalType.isSetMAP());
        if (map && inner.children().size() == 2) {
            FileField entry = row(inner, levels.repeated());
            Type type = new Type.MapOf(
                    entry.children().get(0).type(), entry.children().get(1).type());
            return describe(node, type, List.of(entry), entry.firstLeaf(), levels);
        }
        if (map
                || element.converted_type == ConvertedType.LIST
                || (element.isSetLogicalType() && element.logicalType.isSetLIST())) {
            return list(
                    node,
                    isElement(inner, node)
                            ? content(inner, levels.repeated())
                            : field(inner.children().get(0), levels.repeated()),
                    levels);
        }
        return row(node, levels);
    }

    /** Returns whether the repeated node of a list is the element itself, as older writers had it, or wraps it. */
    private static boolean isElement(Node repeated, Node list) {
        String name = repeated.element().name;
        return repeated.children().size() != 1
                || repeated.children().get(0).is(FieldRepetitionType.REPEATED)
                || name.equals("array")
                || name.equals(list.element().name + "_tuple");
    }

    private FileField list(Node node, FileField element, Levels levels) {
        return describe(node, new Type.ArrayOf(element.type()), List.of(element), element.firstLeaf(), levels);
    }

    private FileField row(Node node, Levels levels) {
        List<FileField> members =
                node.children().stream().map(child -> field(child, levels)).toList();
        Type type = isVariant(node.element(), members) ? Type.Scalar.VARIANT : FileField.rowOf(members);
        return describe(node, type, members, members.get(0).firstLeaf(), levels);
    }

    private FileField describe(Node node, Type type, List<FileField> children, Leaf firstLeaf, Levels levels) {
        SchemaElement element = node.element();
        return new FileField(
                element.name,
                element.isSetField_id() ? element.field_id : ColumnSource.Stored.NO_ID,
                type,
                children,
                firstLeaf,
                levels.repetition(),
                levels.slot(),
                levels.present(),
                unsupported(node, children));
    }

    private static @Nullable String unsupported(Node node, List<FileField> children) {
        if (node.element().converted_type == ConvertedType.INTERVAL) {
            return "INTERVAL";
        }
        return children.stream()
                .map(FileField::unsupported)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Spark 4.0 and Paimon leave the annotation out. Spark says so in its own schema, and Paimon numbers the parts 0 and 1. */
    private boolean isVariant(SchemaElement group, List<FileField> children) {
        if (group.isSetLogicalType() && group.logicalType.isSetVARIANT()) {
            return true;
        }
        List<FileField> parts = children.stream()
                .filter(child -> child.type() == Type.Scalar.VARBINARY
                        && (child.name().equals("metadata") || child.name().equals("value")))
                .toList();
        return group.isSetRepetition_type()
                && parts.size() == 2
                && children.stream()
                        .allMatch(child -> parts.contains(child) || child.name().equals(TYPED_VALUE))
                && (sparkHasVariants
                        || (group.isSetField_id()
                                && parts.stream().allMatch(part -> part.id() == 0 || part.id() == 1)));
    }
}
