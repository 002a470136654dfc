package dev.tarn.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.WriteCommand;
import dev.tarn.internal.sql.typing.Literals;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.type.Bytes;
import dev.tarn.internal.vector.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Plans a CALL. The procedures and their parameters have the names and the order that Paimon gives them in Flink. */
final class Procedures {
    private static final Map<String, List<String>> PARAMETERS = new TreeMap<>(Map.of(
            "sys.compact",
                    List.of(
                            "table",
                            "partitions",
                            "order_strategy",
                            "order_by",
                            "options",
                            "where",
                            "partition_idle_time",
                            "compact_strategy"),
            "sys.create_tag", List.of("table", "tag", "snapshot_id", "time_retained"),
            "sys.delete_tag", List.of("table", "tag"),
            "sys.rollback_to", List.of("table", "tag", "snapshot_id")));

    /** Where Paimon's Spark procedures differ. */
    private static final Map<String, String> SPARK_NAMES =
            Map.of("sys.rollback", "sys.rollback_to", "snapshot", "snapshot_id");

    private final WritePlanner planner;
    private final String procedure;
    private final SqlParserPos position;

    /** Those not yet used. NULL and empty text stand for an argument that was left out. */
    private final Map<String, Argument> arguments = new LinkedHashMap<>();

    private record Argument(Expr.Literal value, SqlParserPos position) {}

    Procedures(WriteCommand.Call call, WritePlanner planner) {
        this.planner = planner;
        this.position = call.procedure().getParserPosition();
        this.procedure = flinkName(String.join(".", call.procedure().names));
        List<String> parameters = PARAMETERS.get(procedure);
        if (parameters == null) {
            throw new SqlError(
                    ErrorKind.NOT_FOUND,
                    position,
                    "There is no procedure '%s'. Tarn has %s."
                            .formatted(procedure, String.join(", ", PARAMETERS.keySet())));
        }
        Set<String> given = new HashSet<>();
        for (WriteCommand.Argument argument : call.arguments()) {
            String name = parameterOf(argument, given.size(), parameters);
            SqlParserPos place = argument.value().getParserPosition();
            if (!given.add(name)) {
                throw SqlError.invalid(place, "The argument '" + name + "' is given twice.");
            }
            if (!(planner.constant(argument.value()) instanceof Expr.Literal value)) {
                throw SqlError.invalid(place, "An argument of a procedure is a literal or a ?.");
            }
            if (value.value() != null && !value.equals(Literals.text(""))) {
                arguments.put(name, new Argument(value, place));
            }
        }
    }

    private static String flinkName(String written) {
        String name = written.toLowerCase(Locale.ROOT);
        return SPARK_NAMES.getOrDefault(name, name);
    }

    private String parameterOf(WriteCommand.Argument argument, int index, List<String> parameters) {
        SqlIdentifier written = argument.name();
        if (written == null && index < parameters.size()) {
            return parameters.get(index);
        }
        if (written != null && parameters.contains(flinkName(written.getSimple()))) {
            return flinkName(written.getSimple());
        }
        throw SqlError.invalid(
                requireNonNullElse(written, argument.value()).getParserPosition(),
                "%s takes only (%s).".formatted(procedure, String.join(", ", parameters)));
    }

    WriteStatement plan() {
        Table table = table();
        WriteStatement statement = switch (procedure) {
            case "sys.create_tag" ->
                new WriteStatement.CreateTag(table, requiredText("tag"), number("snapshot_id"), text("time_retained"));
            case "sys.delete_tag" -> new WriteStatement.DeleteTag(table, requiredText("tag"));
            case "sys.rollback_to" -> rollback(table);
            default -> new WriteStatement.Compact(table, partitions(table), isFull());
        };
        arguments.forEach((name, unused) -> {
            throw SqlError.unsupported(unused.position(), "The argument '" + name + "' of " + procedure);
        });
        return statement;
    }

    private Table table() {
        List<String> names = Arrays.stream(requiredText("table").split("\\.", -1))
                .map(name -> name.replaceAll("^`(.*)`$", "$1"))
                .toList();
        return planner.target(new SqlIdentifier(names, position));
    }

    private WriteStatement rollback(Table table) {
        if (arguments.size() != 1) {
            throw SqlError.invalid(position, procedure + " needs either a tag or a snapshot_id.");
        }
        // A number in the place of the tag is a snapshot, as in Flink's short form.
        String name = arguments.keySet().iterator().next();
        return name.equals("tag")
                        && !requireNonNull(arguments.get(name)).value().type().isInteger()
                ? new WriteStatement.RollbackToTag(table, requiredText(name))
                : new WriteStatement.RollbackToSnapshot(table, requireNonNull(number(name)));
    }

    /** Reads {@code 'p1=a,p2=b;p1=c'}: commas join the values of one partition, and semicolons part partitions. */
    private List<WriteStatement.Partition> partitions(Table table) {
        String written = text("partitions");
        if (written == null) {
            return List.of(new WriteStatement.Partition(Map.of()));
        }
        List<WriteStatement.Partition> partitions = new ArrayList<>();
        for (String partition : written.split(";", -1)) {
            Map<SqlIdentifier, Expr> values = new LinkedHashMap<>();
            for (String pair : partition.split(",", -1)) {
                String[] sides = pair.split("=", 2);
                if (sides.length < 2) {
                    throw SqlError.invalid(
                            position, "Partitions are written as 'p1=a,p2=b;p1=c', not as '" + written + "'.");
                }
                values.put(
                        new SqlIdentifier(sides[0].strip(), position),
                        Literals.text(sides[1].strip().replaceAll("^'(.*)'$", "$1")));
            }
            partitions.add(WritePlanner.typedPartition(table, values));
        }
        return partitions;
    }

    private boolean isFull() {
        String strategy = requireNonNullElse(text("compact_strategy"), "full").toLowerCase(Locale.ROOT);
        if (!Set.of("full", "minor").contains(strategy)) {
            throw SqlError.invalid(position, "The compact_strategy is 'full' or 'minor', not '" + strategy + "'.");
        }
        return strategy.equals("full");
    }

    private String requiredText(String name) {
        String text = text(name);
        if (text == null) {
            throw SqlError.invalid(position, procedure + " needs the argument '" + name + "'.");
        }
        return text;
    }

    private @Nullable String text(String name) {
        return take(name, Type.Scalar.VARCHAR::equals, "text") instanceof Bytes text
                ? new String(text.array(), UTF_8)
                : null;
    }

    private @Nullable Long number(String name) {
        return (Long) take(name, Type::isInteger, "a whole number");
    }

    private @Nullable Object take(String name, Predicate<Type> fits, String expected) {
        Argument argument = arguments.remove(name);
        if (argument != null && !fits.test(argument.value().type())) {
            throw SqlError.invalid(argument.position(), "The argument '" + name + "' must be " + expected + ".");
        }
        return argument == null ? null : argument.value().value();
    }
}
