package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.catalog.DerivedSource;
import dev.tarn.internal.sql.catalog.PinnedTables;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.Metadata;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.validate.LeafTable;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.view.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The leaves of a query: its tables, table functions and VALUES. Calcite knows each by its number. */
public final class Relations {
    private static final int MOST_TABLES = 10_000;
    private static final int MOST_NESTED_VIEWS = 100;

    private final PinnedTables pinned;
    private final BiFunction<View, Relations, Relation> expander;
    private final Map<TableName, View> views = new HashMap<>();
    private final Set<View> expanding = new HashSet<>();
    private final List<TableSource> sources = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private final Map<List<Object>, String> leafNames = new HashMap<>();
    private final Map<String, LeafTable> leaves = new HashMap<>();
    private @Nullable RelOptCluster cluster;
    private String database;
    private long references;
    private Map<String, Temporary> temporaries = Map.of();
    private @Nullable Temporary temporaryRead;

    /**
     * @param database the current one
     * @param expander plans the query of a view
     */
    public Relations(PinnedTables pinned, String database, BiFunction<View, Relations, Relation> expander) {
        this.pinned = pinned;
        this.database = database;
        this.expander = expander;
    }

    /** Lets the statement see a session's temporary tables and views, which come before all others of their names. */
    public Relations seeing(Map<String, Temporary> own) {
        temporaries = own;
        return this;
    }

    /** Returns the temporary table or view that a name stands for. */
    public Optional<Temporary> temporary(SqlIdentifier name) {
        return isTemporaryPlace(name) ? Optional.ofNullable(temporaries.get(Util.last(name.names))) : Optional.empty();
    }

    /** Returns whether a name is bare, or qualified as those of temporary tables are. */
    public static boolean isTemporaryPlace(SqlIdentifier name) {
        String place = String.join(".", Util.skipLast(name.names));
        return place.isEmpty()
                || place.equalsIgnoreCase(Temporary.CATALOG)
                || place.equalsIgnoreCase(Temporary.CATALOG + "." + Temporary.DATABASE);
    }

    /** Refuses to store a query that has read a temporary table or view. */
    public void checkStorable(SqlParserPos position) {
        if (temporaryRead != null) {
            throw SqlError.invalid(
                    position,
                    "A stored view cannot read '" + temporaryRead.name()
                            + "', which ends with this session. Use CREATE TEMP VIEW.");
        }
    }

    /** Returns what a query means by a name. */
    public TableSource source(SqlIdentifier name) {
        return temporary(name)
                .<TableSource>map(Function.identity())
                .orElseGet(() -> DerivedSource.of(qualify(name), new DerivedSource.Latest()));
    }

    /** Qualifies a name for a use that only stored tables and views have, so that none is taken for the temporary one that hides it. */
    public TableName qualifyStored(SqlIdentifier name) {
        if (temporary(name).isPresent()) {
            throw new SqlError(
                    ErrorKind.UNSUPPORTED,
                    name.getParserPosition(),
                    "'" + name + "' is temporary, and this is supported only for what is stored.");
        }
        return qualify(name);
    }

    /** Returns the views that were read, directly or through others. */
    public Map<TableName, View> views() {
        return views;
    }

    public Optional<View> view(TableSource source, SqlParserPos position) {
        if (source instanceof Temporary.OfView temporary) {
            return Optional.of(temporary.view());
        }
        return source instanceof TableName name ? SqlError.at(position, () -> pinned.view(name)) : Optional.empty();
    }

    private Relation expand(View view, boolean isTemporary, SqlParserPos position) {
        if (expanding.size() == MOST_NESTED_VIEWS) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED, position, "Views are nested more than " + MOST_NESTED_VIEWS + " deep.");
        }
        if (!expanding.add(view)) {
            throw SqlError.invalid(position, "The view '" + view.name() + "' reads itself.");
        }
        String current = database;
        Map<String, Temporary> visible = temporaries;
        database = view.currentDatabase();
        temporaries = isTemporary ? visible : Map.of();
        try {
            return SqlError.at(position, () -> expander.apply(view, this));
        } finally {
            database = current;
            temporaries = visible;
            expanding.remove(view);
        }
    }

    Optional<UserFunction> function(String name) {
        return pinned.function(name);
    }

    /** Returns where each table came from, numbered as the scans number them. */
    public List<TableSource> sources() {
        return sources;
    }

    public List<Table> tables() {
        return tables;
    }

    /** Returns the leaves by the names that Calcite knows. */
    public Map<String, LeafTable> leaves() {
        return leaves;
    }

    /** Returns the statement's cluster. The first of a JVM is slow to make, and a statement without a query needs none. */
    public RelOptCluster cluster() {
        if (cluster == null) {
            cluster = Metadata.newCluster();
        }
        return cluster;
    }

    Relation leaf(Plan plan) {
        return new Relation(new Leaf(cluster(), plan), Field.names(plan.fields()));
    }

    public TableName qualify(SqlIdentifier name) {
        if (name.names.size() > 3 || name.isStar()) {
            throw SqlError.invalid(
                    name.getParserPosition(), "A table is named as table, database.table or catalog.database.table.");
        }
        return new TableName(name.isSimple() ? database : qualifyDatabase(name.skipLast(1)), Util.last(name.names));
    }

    /** Returns a database as {@code catalog.database}, unless no catalog is named and the current one is the engine's own. */
    public String qualifyDatabase(SqlIdentifier name) {
        if (name.names.size() > 2 || name.isStar()) {
            throw SqlError.invalid(name.getParserPosition(), "A database is named as database or catalog.database.");
        }
        return (name.isSimple() ? database.substring(0, database.indexOf('.') + 1) : "") + String.join(".", name.names);
    }

    public List<String> tablesOf(String database) {
        return pinned.tablesOf(database);
    }

    public boolean exists(SqlIdentifier table) {
        return find(qualify(table), table.getParserPosition()).isPresent();
    }

    /** Returns whether a name is that of a table or a view. */
    boolean isReadable(SqlIdentifier name) {
        return temporary(name).isPresent()
                || exists(name)
                || view(qualify(name), name.getParserPosition()).isPresent();
    }

    public Table pin(TableSource source, SqlParserPos position) {
        return find(source, position)
                .orElseThrow(() -> new SqlError(
                        ErrorKind.NOT_FOUND,
                        position,
                        pinned.describeMissing(
                                source instanceof DerivedSource derived ? derived.table() : (TableName) source)));
    }

    /** A fault in a file's contents has a place in that file, and a second one in the statement would only confuse. */
    private Optional<Table> find(TableSource source, SqlParserPos position) {
        try {
            return pinned.find(source);
        } catch (TarnException e) {
            boolean inStatement = e.kind() == ErrorKind.NOT_FOUND
                    || e.kind() == ErrorKind.INVALID_STATEMENT
                    || e.kind() == ErrorKind.UNSUPPORTED;
            throw inStatement ? new SqlError(e.kind(), position, e.getMessage()) : e;
        }
    }

    /** Returns a name under which this statement can read a table that the catalog does not list. */
    public SqlIdentifier nameUnlisted(Table table) {
        SqlIdentifier name = new SqlIdentifier("\0unlisted", SqlParserPos.ZERO);
        pinned.put(qualify(name), table);
        return name;
    }

    ResolvedQuery scan(TableSource source, SqlParserPos position) {
        Optional<View> view = view(source, position);
        if (source instanceof Temporary temporary) {
            temporaryRead = temporary;
        }
        if (view.isPresent()) {
            views.put(
                    source instanceof TableName name
                            ? name
                            : temporaryName(view.get().name()),
                    view.get());
            return add(expand(view.get(), source instanceof Temporary, position), position);
        }
        Table table = pin(source, position);
        if (!sources.contains(source)) {
            sources.add(source);
            tables.add(table);
        }
        return add(leaf(Plans.scan(table, sources.indexOf(source))), position);
    }

    /** Returns the name under which {@link #views} lists a temporary view. */
    public static TableName temporaryName(String view) {
        return new TableName(Temporary.CATALOG + "." + Temporary.DATABASE, view);
    }

    /** Equal leaves share a name, so that Calcite sees when two subqueries are the same. No WITH query is likely to hide it. */
    ResolvedQuery add(Relation leaf, SqlParserPos position) {
        count(1, position);
        String name = leafNames.computeIfAbsent(
                List.of(leaf.rel().getRelDigest(), leaf.names()), key -> "\0" + leaves.size());
        leaves.computeIfAbsent(name, key -> new LeafTable(new Relation(leaf.rel(), UniqueNames.of(leaf.names()))));
        return new ResolvedQuery(new SqlIdentifier(name, position), leaf.names());
    }

    long references() {
        return references;
    }

    /** Each use of a WITH query copies it, so a short text can stand for a vast plan. */
    void count(long more, SqlParserPos position) {
        references += more;
        if (references > MOST_TABLES) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    position,
                    "The query reads more than 10,000 tables, counting each use of a view or a WITH query.");
        }
    }
}
