package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Lines up the sides of UNION BY NAME: the left's columns come first, and a side has NULL for those that it lacks. */
final class UnionByName {
    private UnionByName() {}

    /** Returns the left side of a set operation if it is BY NAME, and otherwise null. */
    static @Nullable SqlNode leftOf(SqlCall operation) {
        return operation.operand(0) instanceof SqlCall marked
                        && marked.getKind() == SqlKind.UNION
                        && marked.operand(1) instanceof SqlCall table
                        && table.getKind() == SqlKind.EXPLICIT_TABLE
                        && Operators.isMarker(table.operand(0), Operators.BY_NAME)
                ? marked.operand(0)
                : null;
    }

    static List<String> names(ResolvedQuery left, ResolvedQuery right) {
        Map<String, Integer> known = places(left);
        return Stream.concat(left.names().stream(), right.names().stream().filter(name -> !known.containsKey(name)))
                .toList();
    }

    /** @param resolve resolves a query in the place of the side */
    static ResolvedQuery withColumns(ResolvedQuery side, List<String> names, Function<SqlNode, ResolvedQuery> resolve) {
        if (side.names().equals(names)) {
            return side;
        }
        SqlParserPos position = side.node().getParserPosition();
        Map<String, Integer> places = places(side);
        List<SqlNode> items = new ArrayList<>();
        for (String name : names) {
            Integer place = places.get(name);
            items.add(Nodes.alias(
                    place == null ? SqlLiteral.createNull(SqlParserPos.ZERO) : ResolvedTable.column(place, position),
                    name));
        }
        return resolve.apply(Nodes.select(items, ResolvedTable.of(side), position));
    }

    private static Map<String, Integer> places(ResolvedQuery side) {
        Map<String, Integer> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : side.names()) {
            if (places.put(name, places.size()) != null) {
                throw SqlError.invalid(
                        side.node().getParserPosition(),
                        "A side of UNION BY NAME has two columns named '" + name + "'.");
            }
        }
        return places;
    }
}
