package dev.tarn.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.WriteCommand;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.typing.Literals;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Plans a CALL. All procedures but {@code sys.maintain}, {@code sys.purge} and {@code sys.replicate} are Paimon's, with the names and the order of parameters that they have in Flink. */
final class Procedures {
    private static final Map<String, List<String>> PARAMETERS = new TreeMap<>(Map.ofEntries(
            Map.entry(
                    "sys.compact",
                    List.of(
                            "table",
                            "partitions",
                            "order_strategy",
                            "order_by",
                            "options",
                            "where",
                            "partition_idle_time",
                            "compact_strategy")),
            Map.entry(
                    "sys.expire_snapshots", List.of("table", "retain_max", "retain_min", "older_than", "max_deletes")),
            Map.entry(
                    "sys.expire_partitions",
                    List.of(
                            "table",
                            "expiration_time",
                            "timestamp_formatter",
                            "timestamp_pattern",
                            "expire_strategy",
                            "max_expires")),
            Map.entry("sys.remove_orphan_files", List.of("table", "older_than", "dry_run")),
            Map.entry("sys.purge", List.of("table", "max_wait", "older_than", "ignore_replicas")),
            Map.entry("sys.reset_consumer", List.of("table", "consumer_id", "next_snapshot_id")),
            Map.entry("sys.maintain", List.of("table", "enabled")),
            Map.entry("sys.replicate", List.of("table", "target", "s3_endpoint")),
            Map.entry("sys.create_tag", List.of("table", "tag", "snapshot_id", "time_retained")),
            Map.entry("sys.delete_tag", List.of("table", "tag")),
            Map.entry("sys.rollback_to", List.of("table", "tag", "snapshot_id"))));

    /** Where Paimon's Spark procedures differ. */
    private static final Map<String, String> SPARK_NAMES =
            Map.of("sys.rollback", "sys.rollback_to", "snapshot", "snapshot_id");

    private static final Map<String, String> PARTITION_OPTIONS = Map.of(
            "expiration_time",
            "partition.expiration-time",
            "timestamp_formatter",
            "partition.timestamp-formatter",
            "timestamp_pattern",
            "partition.timestamp-pattern",
            "expire_strategy",
            "partition.expiration-strategy");

    private final WritePlanner planner;
    private final String procedure;
    private final SqlParserPos position;

    /** Those not yet used. NULL and empty text stand for an argument that was left out. */
    private final Map<String, Argument> arguments = new LinkedHashMap<>();

    private record Argument(Expr value, SqlParserPos position) {}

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
            Expr value = planner.constant(argument.value());
            if (!(value instanceof Expr.Literal literal)
                    || (literal.value() != null && !literal.equals(Literals.text("")))) {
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

    Statement plan() {
        return procedure.equals("sys.replicate") ? replicate() : new Statement.Write(planWrite());
    }

    private Statement replicate() {
        List<TableName> tables = Arrays.stream(
                        requireNonNullElse(text("table"), "*").split(",", -1))
                .map(String::strip)
                .map(name -> name.equals("*") ? new TableName("*", "*") : planner.qualifyStored(identifier(name)))
                .toList();
        return new Statement.Replicate(tables, requiredText("target"), text("s3_endpoint"));
    }

    private WriteStatement planWrite() {
        LakeTable table = table();
        WriteStatement statement = switch (procedure) {
            case "sys.create_tag" ->
                new WriteStatement.CreateTag(table, requiredText("tag"), number("snapshot_id"), text("time_retained"));
            case "sys.delete_tag" -> new WriteStatement.DeleteTag(table, requiredText("tag"));
            case "sys.rollback_to" -> rollback(table);
            case "sys.expire_snapshots" -> expireSnapshots(table);
            case "sys.expire_partitions" -> expirePartitions(table);
            case "sys.remove_orphan_files" ->
                new WriteStatement.RemoveOrphans(table, time("older_than"), flag("dry_run", false));
            case "sys.purge" ->
                new WriteStatement.Purge(table, text("max_wait"), time("older_than"), flag("ignore_replicas", false));
            case "sys.reset_consumer" ->
                new WriteStatement.ResetConsumer(table, requiredText("consumer_id"), count("next_snapshot_id"));
            case "sys.maintain" -> new WriteStatement.Maintain(table, flag("enabled", true));
            default -> new WriteStatement.Compact(table, partitions(table), isFull());
        };
        arguments.forEach((name, unused) -> {
            throw SqlError.unsupported(unused.position(), "The argument '" + name + "' of " + procedure);
        });
        return statement;
    }

    private LakeTable table() {
        return planner.stored(identifier(requiredText("table")));
    }

    private SqlIdentifier identifier(String written) {
        return new SqlIdentifier(
                Arrays.stream(written.split("\\.", -1))
                        .map(name -> name.replaceAll("^`(.*)`$", "$1"))
                        .toList(),
                position);
    }

    private WriteStatement rollback(LakeTable table) {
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

    private WriteStatement expireSnapshots(LakeTable table) {
        Long most = count("retain_max");
        Long fewest = count("retain_min");
        if (most != null && fewest != null && most < fewest) {
            throw SqlError.invalid(position, "retain_max cannot be less than retain_min.");
        }
        return new WriteStatement.ExpireSnapshots(table, most, fewest, time("older_than"), count("max_deletes"));
    }

    private WriteStatement expirePartitions(LakeTable table) {
        Map<String, String> options = new HashMap<>();
        PARTITION_OPTIONS.forEach(
                (name, option) -> Optional.ofNullable(text(name)).ifPresent(value -> options.put(option, value)));
        Optional.ofNullable(count("max_expires"))
                .ifPresent(most -> options.put("partition.expiration-max-num", most.toString()));
        return new WriteStatement.ExpirePartitions(table, options);
    }

    /** Reads {@code 'p1=a,p2=b;p1=c'}: commas join the values of one partition, and semicolons part partitions. */
    private List<WriteStatement.Partition> partitions(LakeTable table) {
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

    private @Nullable Long count(String name) {
        Long count = number(name);
        if (count != null && count < 1) {
            throw SqlError.invalid(position, "The argument '" + name + "' must be at least 1.");
        }
        return count;
    }

    private boolean flag(String name, boolean otherwise) {
        return take(name, Type.Scalar.BOOLEAN::equals, "true or false") instanceof Long truth ? truth != 0 : otherwise;
    }

    /** A time may be worked out, as in {@code now() - INTERVAL 1 DAY}. */
    private @Nullable Expr time(String name) {
        Argument argument = arguments.remove(name);
        if (argument != null && !Coercion.isCastable(argument.value().type(), Type.Timestamp.ZONED)) {
            throw SqlError.invalid(argument.position(), "The argument '" + name + "' must be a time.");
        }
        return argument == null ? null : Coerce.to(argument.value(), Type.Timestamp.ZONED);
    }

    private @Nullable Object take(String name, Predicate<Type> fits, String expected) {
        Argument argument = arguments.remove(name);
        if (argument == null) {
            return null;
        }
        if (!(argument.value() instanceof Expr.Literal literal)) {
            throw SqlError.invalid(argument.position(), "An argument of a procedure is a literal or a ?.");
        }
        if (!fits.test(literal.type())) {
            throw SqlError.invalid(argument.position(), "The argument '" + name + "' must be " + expected + ".");
        }
        return literal.value();
    }
}
