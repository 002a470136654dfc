package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.parse.Parser;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.table.DeclaredColumns;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Reads calls of {@code read_parquet}, {@code read_csv} and {@code read_json}. */
final class TableFunctions {
    private static final List<String> NAMES = List.of(
            "read_parquet", "read_csv", "read_json", "range", "generate_series", JsonEach.NAME, TimeTravel.CHANGES);
    private static final String COLUMNS = "columns";
    private static final String TYPES = "types";

    private final Slots slots;

    private final TimeTravel history;

    TableFunctions(TimeTravel history, Slots slots) {
        this.history = history;
        this.slots = slots;
    }

    /** @param loaded the types that an INSERT would like the columns of text files to have */
    TableSource source(SqlCall call, DeclaredColumns loaded) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        return switch (name) {
            case "read_parquet", "parquet_scan" -> files(FileSource.Format.PARQUET, call, DeclaredColumns.NONE);
            case "read_csv", "read_csv_auto" -> files(FileSource.Format.CSV, call, loaded);
            case "read_json", "read_json_auto", "read_ndjson" -> files(FileSource.Format.JSON, call, loaded);
            case TimeTravel.CHANGES -> history.changes(call);

            default ->
                throw new SqlError(
                        ErrorKind.NOT_FOUND,
                        call.getParserPosition(),
                        "There is no table function '" + name + "'." + Suggestions.didYouMean(name, NAMES));
        };
    }

    private FileSource files(FileSource.Format format, SqlCall call, DeclaredColumns loaded) {
        String usage = "It is used as " + format.functionName() + "('path or glob', option = value, …).";
        if (call.operandCount() == 0) {
            throw SqlError.invalid(call.getParserPosition(), "The path is missing. " + usage);
        }
        List<String> paths = paths(call.operand(0), usage);
        Map<String, SqlNode> arguments = named(Util.skip(call.getOperandList()), usage);
        DeclaredColumns declared = format == FileSource.Format.PARQUET
                ? declared(null, arguments.remove("hive_types"), DeclaredColumns.NONE)
                : declared(arguments.remove(COLUMNS), arguments.remove(TYPES), loaded);
        Map<String, String> options = new LinkedHashMap<>();
        arguments.forEach((name, argument) -> {
            Expr.Literal value = literal(argument, usage);
            options.put(name, ValueText.format(value.value(), value.type(), ZoneOffset.UTC));
        });
        return new FileSource(format, paths, options, declared);
    }

    /** Takes one path, a list of them, or a parameter that holds such a list. */
    private List<String> paths(SqlNode argument, String usage) {
        List<String> paths;
        if (argument instanceof SqlCall list && list.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
            paths = list.getOperandList().stream()
                    .map(path -> text(path, usage))
                    .toList();
        } else if (literal(argument, usage).value() instanceof List<?> list
                && list.stream().allMatch(Bytes.class::isInstance)) {
            paths = list.stream().map(Object::toString).toList();
        } else {
            paths = List.of(text(argument, usage));
        }
        if (paths.isEmpty()) {
            throw SqlError.invalid(argument.getParserPosition(), "The list of paths is empty.");
        }
        return paths;
    }

    private static Map<String, SqlNode> named(List<SqlNode> arguments, String usage) {
        Map<String, SqlNode> named = new LinkedHashMap<>();
        for (SqlNode argument : arguments) {
            int nameAt = argument.getKind() == SqlKind.EQUALS ? 0 : 1;
            if ((argument.getKind() != SqlKind.EQUALS && argument.getKind() != SqlKind.ARGUMENT_ASSIGNMENT)
                    || !(((SqlCall) argument).operand(nameAt) instanceof SqlIdentifier name)) {
                throw SqlError.invalid(argument.getParserPosition(), "An option needs a name. " + usage);
            }
            if (named.put(name.toString().toLowerCase(Locale.ROOT), ((SqlCall) argument).operand(1 - nameAt)) != null) {
                throw SqlError.invalid(name.getParserPosition(), "The option '" + name + "' is given twice.");
            }
        }
        return named;
    }

    private DeclaredColumns declared(@Nullable SqlNode columns, @Nullable SqlNode types, DeclaredColumns loaded) {
        if (columns != null && types != null) {
            throw SqlError.invalid(types.getParserPosition(), "Give columns or types, not both.");
        }
        if (columns != null) {
            return new DeclaredColumns(fields(columns), true, DeclaredColumns.Load.NONE);
        }
        return new DeclaredColumns(types == null ? List.of() : fields(types), false, loaded.load());
    }

    private List<Field> fields(SqlNode argument) {
        String usage = "Types are given as in {'id': 'BIGINT', 'day': 'DATE'}.";
        if (!(argument instanceof SqlCall braces) || !braces.getOperator().equals(Operators.BRACES)) {
            throw SqlError.invalid(argument.getParserPosition(), usage);
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < braces.operandCount(); i += 2) {
            SqlNode key = braces.operand(i);
            String name = key instanceof SqlIdentifier bare ? bare.getSimple() : text(key, usage);
            if (name.isEmpty() || !names.add(name)) {
                throw SqlError.invalid(key.getParserPosition(), "Each column needs a name of its own.");
            }
            fields.add(new Field(name, type(braces.operand(i + 1), usage)));
        }
        return fields;
    }

    private Type type(SqlNode argument, String usage) {
        String text = text(argument, usage);
        try {
            return Parser.parseType(text).unchecked().type();
        } catch (SqlError e) {
            throw SqlError.invalid(
                    argument.getParserPosition(), ValueText.quote(text) + " is not a type. " + e.getMessage());
        }
    }

    String text(SqlNode argument, String usage) {
        if (!(literal(argument, usage).value() instanceof Bytes text)) {
            throw SqlError.invalid(argument.getParserPosition(), "Text is needed here. " + usage);
        }
        return text.toString();
    }

    private Expr.Literal literal(SqlNode argument, String usage) {
        if (argument instanceof SqlLiteral || argument instanceof SqlDynamicParam) {
            return (Expr.Literal) slots.value(argument, false);
        }
        throw SqlError.invalid(argument.getParserPosition(), "A literal or a parameter is needed here. " + usage);
    }
}
