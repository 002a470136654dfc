package dev.tarn.internal.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.ChangedStar;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.function.regex.Regex;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Lists what an entry of a select list stands for if it has a star or {@code COLUMNS(…)}. */
final class Stars {
    private final Scope scope;
    private final QueryResolver queries;
    private final RowSpreading members;

    /**
     * One column of the result.
     *
     * @param value null where it is just the column
     */
    record Entry(
            FromColumns.Column column,
            String name,
            @Nullable SqlNode value) {}

    Stars(Scope scope, QueryResolver queries, RowSpreading members) {
        this.members = members;
        this.scope = scope;
        this.queries = queries;
    }

    /** Returns null for an entry that is one value. */
    @Nullable
    List<Entry> expand(SqlNode item) {
        if (isStar(item)) {
            return star(item);
        }
        if (item instanceof SqlCall like
                && like.getOperator() instanceof SqlLikeOperator operator
                && isStar(like.operand(0))) {
            return like(like, operator);
        }
        List<Entry> entries = expandColumns(item);
        return entries == null ? members.ofItem(item) : entries;
    }

    /** Returns null for a value without COLUMNS. Each entry has a value. */
    @Nullable
    List<Entry> expandColumns(SqlNode item) {
        SqlNode value = SqlUtil.stripAs(item);
        SqlCall columns = queries.relations().function("columns").isPresent() ? null : findColumns(value);
        if (columns == null) {
            return null;
        }
        List<Entry> entries = new ArrayList<>();
        for (Entry chosen : choose(columns)) {
            String name = value == item
                    ? chosen.name()
                    : ((SqlCall) item).<SqlIdentifier>operand(1).getSimple().replace("\\0", chosen.name());
            SqlNode each = chosen.value() == null ? written(chosen.column(), columns) : chosen.value();
            entries.add(new Entry(chosen.column(), name, substitute(value, columns, each)));
        }
        return entries;
    }

    static boolean isStar(SqlNode item) {
        return (item instanceof SqlIdentifier name && name.isStar())
                || (item instanceof SqlCall call && call.getOperator() instanceof ChangedStar);
    }

    static boolean isColumns(SqlNode node) {
        return node instanceof SqlCall call
                && call.getOperator() instanceof SqlUnresolvedFunction
                && call.getOperator().getName().equalsIgnoreCase("columns");
    }

    private List<Entry> star(SqlNode item) {
        SqlIdentifier star = item instanceof SqlCall call ? call.operand(0) : (SqlIdentifier) item;
        List<Entry> entries = new ArrayList<>(Objects.requireNonNullElseGet(
                members.ofStar(star),
                () -> scope.expand(star).stream()
                        .map(column -> new Entry(column, column.name(), null))
                        .toList()));
        if (item instanceof SqlCall call && call.getOperator() instanceof ChangedStar changes) {
            changes.excluded().forEach(name -> entries.removeAll(named(entries, name, "exclude")));
            for (SqlNode change : changes.replaced()) {
                SqlCall as = (SqlCall) change;
                for (Entry entry : named(entries, as.operand(1), "replace")) {
                    entries.set(
                            entries.indexOf(entry),
                            new Entry(
                                    entry.column(), as.<SqlIdentifier>operand(1).getSimple(), as.operand(0)));
                }
            }
            for (SqlNode change : changes.renamed()) {
                SqlCall as = (SqlCall) change;
                for (Entry entry : named(entries, as.operand(0), "rename")) {
                    SqlNode value = entry.value() == null ? written(entry.column(), as) : entry.value();
                    entries.set(
                            entries.indexOf(entry),
                            new Entry(
                                    entry.column(), as.<SqlIdentifier>operand(1).getSimple(), value));
                }
            }
        }
        return entries;
    }

    private List<Entry> named(List<Entry> entries, SqlNode written, String verb) {
        if (!(written instanceof SqlIdentifier name)) {
            throw SqlError.invalid(
                    written.getParserPosition(), verb.toUpperCase(Locale.ROOT) + " takes the names of columns.");
        }
        List<Entry> named = entries.stream()
                .filter(entry -> scope.columns().isCalled(entry.column().name(), Util.last(name.names))
                        && (name.isSimple() || entry.column().isOf(Util.skipLast(name.names))))
                .toList();
        if (named.isEmpty()) {
            throw FromColumns.missing(
                    name.toString(),
                    " to " + verb,
                    entries.stream().map(Entry::name).toList(),
                    name.getParserPosition());
        }
        return named;
    }

    /** Returns a name that finds a column. */
    private SqlNode written(FromColumns.Column column, SqlNode place) {
        boolean unique = scope.columns().visible(column.name()).equals(List.of(column));
        return new SqlIdentifier(
                unique ? List.of(column.name()) : List.of(column.table(), column.name()), place.getParserPosition());
    }

    private List<Entry> choose(SqlCall columns) {
        SqlParserPos position = columns.getParserPosition();
        SqlNode choice = columns.operandCount() == 1 ? columns.operand(0) : null;
        if (choice != null && isStar(choice)) {
            return star(choice);
        }
        if (!(choice instanceof SqlCharStringLiteral || choice instanceof SqlDynamicParam)) {
            throw SqlError.unsupported(position, "COLUMNS of anything but a star or a regular expression");
        }
        return matching(SqlIdentifier.star(position), queries.text(choice), false, "COLUMNS");
    }

    /** {@code * LIKE 'n%'} chooses columns by their names. */
    private List<Entry> like(SqlCall call, SqlLikeOperator operator) {
        SqlNode written = call.operand(1);
        if (call.operandCount() > 2
                || !(written instanceof SqlCharStringLiteral || written instanceof SqlDynamicParam)) {
            throw SqlError.unsupported(
                    call.getParserPosition(), "* " + operator.getName() + " with more than a quoted pattern");
        }
        String pattern = queries.text(written);
        String regex = switch (operator.getKind()) {
            case LIKE ->
                pattern.codePoints()
                        .mapToObj(c -> c == '%' ? ".*" : c == '_' ? "." : "\\x{" + Integer.toHexString(c) + "}")
                        .collect(Collectors.joining("", operator.isCaseSensitive() ? "(?s)^" : "(?is)^", "$"));
            case SIMILAR -> "^(?:" + pattern + ")$";
            default -> pattern;
        };
        return matching(call.operand(0), regex, operator.isNegated(), operator.getName());
    }

    private List<Entry> matching(SqlNode star, String regex, boolean negated, String chooser) {
        SqlParserPos position = star.getParserPosition();
        Predicate<String> matches = SqlError.at(position, () -> Regex.finder(regex));
        List<Entry> chosen = star(star).stream()
                .filter(entry -> matches.test(entry.name()) != negated)
                .toList();
        if (chosen.isEmpty()) {
            throw new SqlError(ErrorKind.NOT_FOUND, position, "No column matches the pattern of " + chooser + ".");
        }
        return chosen;
    }

    /** A chain of operators may be far longer than any stack is deep. */
    private static @Nullable SqlCall findColumns(SqlNode value) {
        List<SqlNode> nodes = new ArrayList<>(List.of(value));
        for (int i = 0; i < nodes.size(); i++) {
            if (isColumns(nodes.get(i))) {
                return (SqlCall) nodes.get(i);
            } else if (nodes.get(i) instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
                call.getOperandList().stream().filter(Objects::nonNull).forEach(nodes::add);
            } else if (nodes.get(i) instanceof SqlNodeList list) {
                nodes.addAll(list);
            }
        }
        return null;
    }

    /** Replaces each COLUMNS that is written as the first one is. */
    private SqlNode substitute(SqlNode value, SqlCall columns, SqlNode column) {
        String first = queries.resultNames().of(columns);
        return requireNonNull(value.accept(new SqlShuttle() {
            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                if (!isColumns(call)) {
                    return call.isA(SqlKind.QUERY) ? call : super.visit(call);
                }
                if (!queries.resultNames().of(call).equals(first)) {
                    throw SqlError.unsupported(call.getParserPosition(), "Two different COLUMNS in one value");
                }
                return column;
            }
        }));
    }
}
