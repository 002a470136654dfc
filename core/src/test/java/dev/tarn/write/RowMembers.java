package dev.tarn.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;

/** The nested column {@code r} of a table: random values for it, random changes to its members, and what Paimon reads in it. */
record RowMembers(FileStoreTable table) {
    /** Few, so that names come back. */
    private static final List<String> NAMES = List.of("a", "b", "c");

    private static final List<String> TYPES =
            List.of("INT", "INT", "STRING", "ROW<a INT>", "ARRAY<ROW<a INT, b STRING>>", "MAP<INT, ROW<b INT>>");

    static final String FIRST_TYPE = "ROW<a ARRAY<ROW<a INT, b ROW<c INT>>>, b MAP<INT, ROW<a STRING, c INT>>>";

    /**
     * A value that is not NULL, or the presence of a ROW, an array or a map.
     *
     * @param place its row's key, and the field ids and positions that lead to it
     */
    record Fact(String place, Set<Integer> ids, String value) {}

    private DataType type() {
        return table.rowType().getField("r").type();
    }

    String randomValue(Random random) {
        return randomValue(type(), random);
    }

    private static String randomValue(DataType type, Random random) {
        if (random.nextInt(7) == 0) {
            return "NULL";
        }
        if (type instanceof RowType row) {
            return row.getFieldTypes().stream()
                    .map(member -> randomValue(member, random))
                    .collect(Collectors.joining(", ", "ROW(", ")"));
        }
        if (type instanceof ArrayType array) {
            String element = array.getElementType().asSQLString();
            return "ARRAY[CAST(%s AS %s), CAST(%s AS %2$s)]"
                    .formatted(
                            randomValue(array.getElementType(), random),
                            element,
                            randomValue(array.getElementType(), random));
        }
        return type instanceof MapType map
                ? "MAP[%d, %s]".formatted(random.nextInt(9), randomValue(map.getValueType(), random))
                : Integer.toString(random.nextInt(100));
    }

    String randomAlteration(Random random) {
        Map<String, RowType> rows = new TreeMap<>();
        collectRows("r", type(), rows);
        String row = pick(List.copyOf(rows.keySet()), random);
        String member = row + "." + pick(rows.get(row).getFieldNames(), random);
        String name = pick(NAMES, random);
        String added = pick(TYPES, random) + (random.nextBoolean() ? " FIRST" : "");
        return switch (random.nextInt(5)) {
            case 0 -> "DROP COLUMN " + member;
            case 1 -> "DROP %s, ADD %1$s %s".formatted(member, added);
            case 2 ->
                "RENAME %s TO t, %s"
                        .formatted(
                                member,
                                rows.get(row).containsField(name) && !member.endsWith(name)
                                        ? "RENAME %s.%s TO %s, RENAME %1$s.t TO %2$s"
                                                .formatted(row, name, member.substring(member.length() - 1))
                                        : "RENAME %s.t TO %s".formatted(row, name));
            default -> "ADD COLUMN IF NOT EXISTS %s.%s %s".formatted(row, name, added);
        };
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void collectRows(String path, DataType type, Map<String, RowType> rows) {
        if (type instanceof RowType row) {
            rows.put(path, row);
            row.getFields().forEach(member -> collectRows(path + "." + member.name(), member.type(), rows));
        } else if (type instanceof ArrayType array) {
            collectRows(path + ".element", array.getElementType(), rows);
        } else if (type instanceof MapType map) {
            collectRows(path + ".value", map.getValueType(), rows);
        }
    }

    /** Returns those of some earlier facts whose members the table still has. */
    List<Fact> surviving(List<Fact> earlier) {
        Set<Integer> ids = new HashSet<>();
        type().collectFieldIds(ids);
        return earlier.stream().filter(fact -> ids.containsAll(fact.ids())).toList();
    }

    /** Returns each row's {@code k} and {@code r} as Tarn prints them, and adds its facts to a list. */
    List<String> read(List<Fact> facts) throws IOException {
        ReadBuilder read = table.newReadBuilder();
        int key = table.rowType().getFieldIndex("k");
        int column = table.rowType().getFieldIndex("r");
        List<String> lines = new ArrayList<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> {
            Fact root = new Fact("k=" + row.getInt(key), Set.of(), "");
            lines.add(row.getInt(key) + " | " + text(row, column, type(), root, facts));
        });
        return lines;
    }

    private static String text(DataGetters values, int position, DataType type, Fact at, List<Fact> facts) {
        Object value = InternalRowUtils.get(values, position, type);
        if (value == null) {
            return "NULL";
        }
        List<String> parts = new ArrayList<>();
        if (value instanceof InternalRow row) {
            for (DataField member : ((RowType) type).getFields()) {
                Set<Integer> ids = new HashSet<>(at.ids());
                ids.add(member.id());
                Fact inside = new Fact(at.place() + "." + member.id(), ids, "");
                parts.add("'%s': %s".formatted(member.name(), text(row, parts.size(), member.type(), inside, facts)));
            }
        } else if (value instanceof InternalArray array) {
            for (int i = 0; i < array.size(); i++) {
                Fact inside = new Fact(at.place() + "[" + i + "]", at.ids(), "");
                parts.add(text(array, i, ((ArrayType) type).getElementType(), inside, facts));
            }
        } else if (value instanceof InternalMap map) {
            for (int i = 0; i < map.size(); i++) {
                int key = map.keyArray().getInt(i);
                Fact inside = new Fact(at.place() + "[" + key + "]", at.ids(), "");
                parts.add(key + "=" + text(map.valueArray(), i, ((MapType) type).getValueType(), inside, facts));
            }
        } else {
            facts.add(new Fact(at.place(), at.ids(), value.toString()));
            return value.toString();
        }
        facts.add(at);
        return (value instanceof InternalArray ? "[%s]" : "{%s}").formatted(String.join(", ", parts));
    }
}
