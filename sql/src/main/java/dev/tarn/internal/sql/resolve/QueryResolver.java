package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.TableForm;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.validate.RecursiveUnion;
import dev.tarn.internal.sql.validate.SetOperation;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.table.DeclaredColumns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlSnapshot;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Resolves the queries of one statement, building new nodes and leaving the parsed ones as they are. */
public final class QueryResolver {
    private final Slots slots;
    private final Relations relations;
    private final boolean lifting;
    private final ResultNames resultNames;
    private final Ledger ledger;
    private final ExpressionResolver constants;
    private final TimeTravel history;
    private final TableFunctions tableFunctions;
    private final List<Expr> rowCounts = new ArrayList<>();
    private DeclaredColumns loaded = DeclaredColumns.NONE;
    private @Nullable SqlNode inserted;
    private List<Field> insertedColumns = List.of();
    private Map<String, WithQuery> withQueries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Set<WithQuery> usedQueries = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The names of the queries of WITH RECURSIVE that are being resolved. */
    private final Deque<String> recursive = new ArrayDeque<>();

    /** The parsed items that each WITH around the current query has declared so far, the innermost first. */
    private final Deque<SqlNodeList> declaredItems = new ArrayDeque<>();

    private int recursiveSteps;
    private IdentityHashMap<SqlNode, RowSpreading.Trial> trials = new IdentityHashMap<>();
    private @Nullable PivotValues pivotValues;

    /** A query that WITH has named. Each use copies it. */
    private record WithQuery(SqlIdentifier name, List<String> columns, long tables) {}

    /** @param lifting whether literals should become parameters wherever that cannot change the plan */
    public QueryResolver(Slots slots, Relations relations, boolean lifting) {
        this.slots = slots;
        this.relations = relations;
        this.lifting = lifting;
        this.resultNames = new ResultNames(slots.tokens());
        this.ledger = new Ledger(slots.tokens().size());
        this.constants = new ExpressionResolver(this, new Scope(null));
        this.history = new TimeTravel(relations, constants);
        this.tableFunctions = new TableFunctions(history, slots);
    }

    public ResolvedQuery resolve(SqlNode query) {
        return query(query, null, lifting);
    }

    /** Lets PIVOT do without lists of values. */
    public void allowPivots(PivotValues found) {
        pivotValues = found;
    }

    /** Returns the values of a key of PIVOT, which a query gives that stands where the PIVOT does. */
    List<String> pivotValues(TableForm.Axis axis, SqlNode query) {
        SqlParserPos position = axis.key().getParserPosition();
        if (pivotValues == null || recursiveSteps > 0) {
            throw SqlError.unsupported(
                    position,
                    "In " + (recursiveSteps > 0 ? "a recursion" : "a view, a pipeline or a job")
                            + ", PIVOT without a list of values");
        }
        return pivotValues.get(axis, () -> standalone(query));
    }

    /** Puts around a parsed query the WITH queries that the current one sees. */
    SqlNode standalone(SqlNode query) {
        SqlNode whole = query;
        for (SqlNodeList items : declaredItems) {
            whole = items.isEmpty() ? whole : new SqlWith(query.getParserPosition(), items, whole);
        }
        return whole;
    }

    /** Returns a resolver for a {@link #standalone} query of the same statement. */
    QueryResolver afresh() {
        QueryResolver other = new QueryResolver(slots, relations, lifting);
        other.loaded = loaded;
        other.pivotValues = pivotValues;
        other.trials = trials;
        return other;
    }

    boolean isInRecursiveStep() {
        return recursiveSteps > 0;
    }

    IdentityHashMap<SqlNode, RowSpreading.Trial> trials() {
        return trials;
    }

    public Relations relations() {
        return relations;
    }

    Slots slots() {
        return slots;
    }

    Ledger ledger() {
        return ledger;
    }

    ResultNames resultNames() {
        return resultNames;
    }

    /** Returns the value of a resolved LIMIT or OFFSET, which Calcite knows as a dynamic parameter. */
    public Expr rowCount(int index) {
        return rowCounts.get(index);
    }

    SqlNode rowCount(Expr count, SqlParserPos position) {
        rowCounts.add(SqlError.at(position, () -> Coerce.to(count, Type.Scalar.BIGINT)));
        return new SqlDynamicParam(rowCounts.size() - 1, position);
    }

    /** Announces the columns that an INSERT fills from the query that is about to be resolved. */
    public void expect(SqlNode query, List<Field> columns) {
        loaded = FileLoad.columns(query, columns);
        inserted = query;
        insertedColumns = columns;
    }

    /** Returns the value of a string literal, or of a parameter in its place. */
    public String text(SqlNode literal) {
        return tableFunctions.text(literal, "It is a path in single quotes.");
    }

    /** Returns the table or files that a FROM item names directly, if it does. */
    public Optional<TableSource> source(SqlNode item) {
        if (item instanceof SqlIdentifier name) {
            return Optional.of(relations.source(name));
        }

        if (item instanceof SqlSnapshot asOf) {
            return Optional.of(history.asOf(asOf));
        }
        return item.getKind() == SqlKind.COLLECTION_TABLE && !Series.isCalledBy(item)
                ? Optional.of(tableFunctions.source(((SqlCall) item).operand(0), loaded))
                : Optional.empty();
    }

    /** Types a value that may read no column. */
    public Expr constant(SqlNode value) {
        Expr constant = constants.constant(value);
        if (constant == null) {
            throw SqlError.invalid(
                    value.getParserPosition(), "A constant is expected here. Text goes in single quotes.");
        }
        return constant;
    }

    /** Types the cells of VALUES one by one, or returns nothing if one of them is not a constant. */
    public Optional<List<List<Expr>>> constantRows(SqlCall values) {
        return constantRows(values, constants);
    }

    private static Optional<List<List<Expr>>> constantRows(SqlCall values, ExpressionResolver expressions) {
        int width = values.<SqlCall>operand(0).operandCount();
        for (SqlNode row : values.getOperandList()) {
            int cells = ((SqlCall) row).operandCount();
            if (cells != width) {
                throw SqlError.invalid(
                        row.getParserPosition(), "This row has " + cells + " values, but the first has " + width + ".");
            }
        }
        List<List<Expr>> rows = new ArrayList<>(values.operandCount());
        for (SqlNode row : values.getOperandList()) {
            List<SqlNode> cells = ((SqlCall) row).getOperandList();
            List<Expr> typed = new ArrayList<>(cells.size());
            for (SqlNode cell : cells) {
                Expr constant = expressions.constant(cell);
                if (constant == null) {
                    return Optional.empty();
                }
                typed.add(constant);
            }
            rows.add(typed);
        }
        return Optional.of(rows);
    }

    /** Gives new names to the first columns. */
    public static List<String> rename(List<String> names, List<String> first, SqlNode place) {
        if (first.size() > names.size()) {
            throw SqlError.invalid(
                    place.getParserPosition(),
                    "There are " + first.size() + " names, but only " + names.size() + " columns.");
        }
        return UniqueNames.bySpelling(
                Stream.concat(first.stream(), names.stream().skip(first.size())).toList());
    }

    /** @param outer the query whose columns this one may read */
    ResolvedQuery query(SqlNode node, @Nullable Scope outer, boolean lift) {
        SqlParserPos position = node.getParserPosition();
        return switch (node.getKind()) {
            case SELECT -> new SelectResolver(this, (SqlSelect) node, outer, lift).resolve(null, false);
            case ORDER_BY -> ordered(RowCounts.inTheirPlaces((SqlOrderBy) node), outer, lift, false);
            case WITH -> with((SqlWith) node, outer, lift, body -> query(body, outer, lift));
            case EXPLICIT_TABLE -> query(Nodes.selectAll(((SqlCall) node).operand(0)), outer, lift);
            case VALUES -> values((SqlCall) node, outer, lift);
            case UNION, INTERSECT, EXCEPT -> setOperation((SqlCall) node, outer, lift);
            default ->
                throw node instanceof SqlCall call && call.isA(SqlKind.QUERY)
                        ? SqlError.unsupported(position, Rules.nameOf(call))
                        : new SqlError(ErrorKind.SYNTAX, position, "A query is expected here.");
        };
    }

    private ResolvedQuery setOperation(SqlCall call, @Nullable Scope outer, boolean lift) {
        SqlNode byName = UnionByName.leftOf(call);
        ResolvedQuery left = query(byName == null ? call.operand(0) : byName, outer, lift);
        ResolvedQuery right = query(call.operand(1), outer, lift);
        if (byName != null) {
            List<String> names = UnionByName.names(left, right);
            left = UnionByName.withColumns(left, names, side -> query(side, outer, lift));
            right = UnionByName.withColumns(right, names, side -> query(side, outer, lift));
        }
        if (left.names().size() != right.names().size()) {
            throw SqlError.invalid(
                    call.operand(1).getParserPosition(),
                    "The sides of " + call.getKind() + " differ in width: "
                            + left.names().size() + " and " + right.names().size() + " columns.");
        }
        return new ResolvedQuery(
                new SetOperation((SqlSetOperator) call.getOperator())
                        .createCall(call.getParserPosition(), left.node(), right.node()),
                left.names());
    }

    /** Resolves the query of {@code ARRAY(query)} into one that gives the array. */
    ResolvedQuery array(SqlNode node, Scope outer, boolean lift) {
        SqlOrderBy order = node instanceof SqlOrderBy written
                ? RowCounts.inTheirPlaces(written)
                : new SqlOrderBy(node.getParserPosition(), node, SqlNodeList.EMPTY, null, null);
        return ordered(order, outer, lift, true);
    }

    private ResolvedQuery ordered(SqlOrderBy order, @Nullable Scope outer, boolean lift, boolean asArray) {
        if (order.query instanceof SqlWith with) {
            return with(
                    with,
                    outer,
                    lift,
                    body -> ordered(
                            new SqlOrderBy(order.getParserPosition(), body, order.orderList, order.offset, order.fetch),
                            outer,
                            lift,
                            asArray));
        }
        if (order.query instanceof SqlOrderBy inner
                && order.orderList.isEmpty()
                && order.offset == null
                && order.fetch == null) {
            return ordered(RowCounts.inTheirPlaces(inner), outer, lift, asArray);
        }
        SqlSelect select = order.query instanceof SqlSelect plain ? plain : Nodes.selectAll(order.query);
        return new SelectResolver(this, select, outer, lift).resolve(order, asArray);
    }

    private ResolvedQuery with(
            SqlWith with, @Nullable Scope outer, boolean lift, Function<SqlNode, ResolvedQuery> resolveBody) {
        Map<String, WithQuery> before = withQueries;
        withQueries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        withQueries.putAll(before);
        Set<String> declared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        SqlNodeList items = new SqlNodeList(with.withList.getParserPosition());
        SqlNodeList written = new SqlNodeList(with.withList.getParserPosition());
        declaredItems.push(written);
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;

            if (!declared.add(item.name.getSimple())) {
                throw SqlError.invalid(item.name.getParserPosition(), "WITH names '" + item.name + "' twice.");
            }
            items.add(withItem(item, outer, lift));
            written.add(item);
        }
        ResolvedQuery body = resolveBody.apply(with.body);
        declaredItems.pop();
        withQueries = before;
        return new ResolvedQuery(
                with.getOperator().createCall(with.getParserPosition(), items, body.node()), body.names());
    }

    private SqlNode withItem(SqlWithItem item, @Nullable Scope outer, boolean lift) {
        long tables = relations.references();
        if (!item.recursive.booleanValue()) {
            return declare(item, query(item.query, outer, lift), tables);
        }
        recursive.push(item.name.getSimple());
        ResolvedQuery query = recursion(item, item.query, outer, lift);
        recursive.pop();
        return declare(item, query, tables);
    }

    /** @param tables the count of references before the query was resolved */
    private SqlNode declare(SqlWithItem item, ResolvedQuery query, long tables) {
        SqlParserPos position = item.getParserPosition();
        List<String> columns = rename(
                query.names(), item.columnList == null ? List.of() : SqlIdentifier.simpleNames(item.columnList), item);
        withQueries.put(
                item.name.getSimple(), new WithQuery(item.name, columns, Math.max(1, relations.references() - tables)));
        SqlNodeList names = new SqlNodeList(
                UniqueNames.of(columns).stream()
                        .map(column -> new SqlIdentifier(column, position))
                        .toList(),
                position);
        return new SqlWithItem(position, item.name, names, query.node(), SqlLiteral.createBoolean(false, position));
    }

    /** Words {@code t AS (anchor UNION step)} as {@code t AS (WITH t AS (anchor) SELECT * FROM t UNION step)}; see {@link RecursiveUnion}. */
    private ResolvedQuery recursion(SqlWithItem item, SqlNode body, @Nullable Scope outer, boolean lift) {
        if (body instanceof SqlWith with) {
            return with(with, outer, lift, inner -> recursion(item, inner, outer, lift));
        } else if (!RecursiveQueries.isPlainUnion(body)) {
            return query(body, outer, lift);
        }
        SqlCall union = (SqlCall) body;
        SqlParserPos position = union.getParserPosition();
        long tables = relations.references();
        ResolvedQuery anchor = query(union.operand(0), outer, lift);
        Map<String, WithQuery> before = withQueries;
        withQueries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        withQueries.putAll(before);
        SqlNode first = declare(item, RecursiveQueries.typed(anchor, new Scope(outer)), tables);
        recursiveSteps++;
        ResolvedQuery step = query(union.operand(1), outer, lift);
        recursiveSteps--;
        boolean recurses = usedQueries.contains(withQueries.get(item.name.getSimple()));
        withQueries = before;
        RecursiveQueries.checkWidths(anchor, step, union);
        SqlSetOperator written = (SqlSetOperator) union.getOperator();
        if (!recurses) {
            return new ResolvedQuery(
                    new SetOperation(written).createCall(position, anchor.node(), step.node()), anchor.names());
        }
        SqlNode both = new RecursiveUnion(written)
                .createCall(position, Nodes.selectAll(item.name.clone(position)), step.node());
        return new ResolvedQuery(new SqlWith(position, SqlNodeList.of(first), both), anchor.names());
    }

    private ResolvedQuery values(SqlCall values, @Nullable Scope outer, boolean lift) {
        SqlParserPos position = values.getParserPosition();
        Optional<List<List<Expr>>> rows = constantRows(values, new ExpressionResolver(this, new Scope(outer)));
        if (rows.isPresent()) {
            ResolvedQuery leaf =
                    relations.add(relations.leaf(SqlError.at(position, () -> Coerce.rows(rows.get()))), position);
            return new ResolvedQuery(Nodes.selectAll(leaf.node()), leaf.names());
        }
        return query(selectCells(values), outer, lift);
    }

    /** Words {@code VALUES (a, b), (c, d)} as {@code SELECT unnest(col0), unnest(col1) FROM (SELECT [a, c] col0, [b, d] col1)}. */
    private SqlNode selectCells(SqlCall values) {
        SqlParserPos position = values.getParserPosition();
        int width = values.<SqlCall>operand(0).operandCount();
        List<Field> targets = values == inserted && insertedColumns.size() == width ? insertedColumns : List.of();
        List<SqlNode> columns = new ArrayList<>();
        List<SqlNode> elements = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            List<SqlNode> cells = new ArrayList<>();
            for (SqlNode row : values.getOperandList()) {
                SqlNode cell = ((SqlCall) row).operand(i);
                cells.add(
                        targets.isEmpty()
                                ? cell
                                : new Operators.Assignment(targets.get(i)).createCall(cell.getParserPosition(), cell));
            }
            String name = "col" + i;
            columns.add(Nodes.alias(
                    cells.size() == 1
                            ? cells.get(0)
                            : SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(position, cells),
                    name));
            elements.add(Nodes.alias(Operators.call("unnest", position, new SqlIdentifier(name, position)), name));
        }
        SqlNode oneRow = Nodes.select(columns, null, position);
        return values.operandCount() == 1 ? oneRow : Nodes.select(elements, oneRow, position);
    }

    /** Resolves what a FROM clause names: a WITH query, a table, a view or a table function. */
    ResolvedQuery table(SqlNode item) {
        SqlParserPos position = item.getParserPosition();
        WithQuery with =
                item instanceof SqlIdentifier name && name.isSimple() ? withQueries.get(name.getSimple()) : null;
        if (with == null) {
            if (item instanceof SqlIdentifier name
                    && name.isSimple()
                    && recursive.stream().anyMatch(name.getSimple()::equalsIgnoreCase)
                    && !relations.isReadable(name)) {
                throw RecursiveQueries.misplacedUse(name);
            }
            return relations.scan(
                    source(item).orElseThrow(() -> SqlError.unsupported(position, Rules.nameOf((SqlCall) item))),
                    position);
        }

        usedQueries.add(with);
        relations.count(with.tables, position);
        return new ResolvedQuery(with.name.clone(position), with.columns);
    }
}
