package dev.tarn.internal.sql.mask;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.sql.catalog.RangeSource;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.cast.ValueText;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.failure.Suggestions;
import dev.tarn.internal.vector.type.Bytes;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Util;

/** Reads calls of {@code read_parquet}, {@code read_csv} and {@code range}. */
final class TableFunctions {
    private static final List<String> NAMES = List.of("read_parquet", "read_csv", "range");

    private final ExpressionMask expressions;

    TableFunctions(ExpressionMask expressions) {
        this.expressions = expressions;
    }

    TableSource source(SqlCall call) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        return switch (name) {
            case "read_parquet", "parquet_scan" -> files(FileSource.Format.PARQUET, call);
            case "read_csv", "read_csv_auto" -> files(FileSource.Format.CSV, call);
            case "range" -> range(call);
            case "read_json", "generate_series" -> throw SqlError.unsupported(call.getParserPosition(), name);
            default ->
                throw new SqlError(
                        ErrorKind.NOT_FOUND,
                        call.getParserPosition(),
                        "There is no table function '" + name + "'." + Suggestions.didYouMean(name, NAMES));
        };
    }

    private FileSource files(FileSource.Format format, SqlCall call) {
        String usage = "It is used as " + format.functionName() + "('path or glob', option = value, …).";
        if (call.operandCount() == 0 || !(literal(call.operand(0), usage).value() instanceof Bytes path)) {
            throw SqlError.invalid(call.getParserPosition(), "The path is missing. " + usage);
        }
        Map<String, String> options = new LinkedHashMap<>();
        for (SqlNode argument : Util.skip(call.getOperandList())) {
            int nameAt = argument.getKind() == SqlKind.EQUALS ? 0 : 1;
            if ((argument.getKind() != SqlKind.EQUALS && argument.getKind() != SqlKind.ARGUMENT_ASSIGNMENT)
                    || !(((SqlCall) argument).operand(nameAt) instanceof SqlIdentifier name)) {
                throw SqlError.invalid(argument.getParserPosition(), "An option needs a name. " + usage);
            }
            Expr.Literal value = literal(((SqlCall) argument).operand(1 - nameAt), usage);
            if (options.put(
                            name.toString().toLowerCase(Locale.ROOT),
                            ValueText.format(value.value(), value.type(), ZoneOffset.UTC))
                    != null) {
                throw SqlError.invalid(name.getParserPosition(), "The option '" + name + "' is given twice.");
            }
        }
        return new FileSource(format, path.toString(), options);
    }

    private RangeSource range(SqlCall call) {
        String usage =
                "It is used as range(stop) or range(start, stop[, step]), with integers and a step other than 0.";
        List<Long> bounds = new ArrayList<>();
        for (SqlNode argument : call.getOperandList()) {
            Expr.Literal literal = literal(argument, usage);
            bounds.add(literal.type().isInteger() ? (Long) literal.value() : null);
        }
        if (bounds.size() == 1) {
            bounds.add(0, 0L);
        }
        if (bounds.size() == 2) {
            bounds.add(1L);
        }
        if (bounds.size() != 3 || bounds.contains(null) || bounds.get(2) == 0) {
            throw SqlError.invalid(call.getParserPosition(), "The arguments do not fit. " + usage);
        }
        return new RangeSource(bounds.get(0), bounds.get(1), bounds.get(2));
    }

    private Expr.Literal literal(SqlNode argument, String usage) {
        if (argument instanceof SqlLiteral || argument instanceof SqlDynamicParam) {
            return (Expr.Literal) expressions.value(argument, false);
        }
        throw SqlError.invalid(argument.getParserPosition(), "A literal or a parameter is needed here. " + usage);
    }
}
