package dev.tarn.internal.jdbc;

import static java.util.Map.entry;

import dev.tarn.internal.jdbc.refusal.JdbcObject;
import dev.tarn.internal.vector.data.failure.Limits;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;

/** Answers {@link DatabaseMetaData}, whose 170 questions are nearly all constants, from a table in place of a method apiece. */
final class DatabaseFacts implements InvocationHandler {
    /** Any other yes-or-no question without arguments is answered no. */
    private static final Set<String> YES = Set.of(
            "allTablesAreSelectable",
            "nullPlusNonNullIsNull",
            "nullsAreSortedAtEnd",
            "storesMixedCaseIdentifiers",
            "storesMixedCaseQuotedIdentifiers",
            "supportsAlterTableWithAddColumn",
            "supportsAlterTableWithDropColumn",
            "supportsBatchUpdates",
            "supportsLikeEscapeClause",
            "supportsMinimumSQLGrammar",
            "supportsColumnAliasing",
            "supportsCorrelatedSubqueries",
            "supportsExpressionsInOrderBy",
            "supportsFullOuterJoins",
            "supportsGroupBy",
            "supportsGroupByBeyondSelect",
            "supportsGroupByUnrelated",
            "supportsLimitedOuterJoins",
            "supportsNonNullableColumns",
            "supportsOrderByUnrelated",
            "supportsOuterJoins",
            "supportsSchemasInDataManipulation",
            "supportsSchemasInLakeTables",
            "supportsSubqueriesInComparisons",
            "supportsSubqueriesInExists",
            "supportsSubqueriesInIns",
            "supportsTableCorrelationNames",
            "supportsUnion",
            "supportsUnionAll",
            "usesLocalFiles");

    private static final Map<String, Object> CONSTANTS = Map.ofEntries(
            entry("getDatabaseProductName", "Tarn"),
            entry("getDatabaseProductVersion", Version.CURRENT.toString()),
            entry("getDatabaseMajorVersion", Version.CURRENT.major()),
            entry("getDatabaseMinorVersion", Version.CURRENT.minor()),
            entry("getDriverName", "Tarn JDBC"),
            entry("getDriverVersion", Version.CURRENT.toString()),
            entry("getDriverMajorVersion", Version.CURRENT.major()),
            entry("getDriverMinorVersion", Version.CURRENT.minor()),
            entry("getJDBCMajorVersion", 4),
            entry("getJDBCMinorVersion", 3),
            entry("getUserName", ""),
            entry("getIdentifierQuoteString", "\""),
            entry("getSearchStringEscape", "\\"),
            entry("getExtraNameCharacters", ""),
            entry("getSQLKeywords", "ILIKE,LIMIT,QUALIFY"),
            // These list the functions that {fn} escapes reach.
            entry("getNumericFunctions", ""),
            entry("getStringFunctions", ""),
            entry("getSystemFunctions", ""),
            entry("getTimeDateFunctions", ""),
            entry("getProcedureTerm", "procedure"),
            entry("getRowIdLifetime", RowIdLifetime.ROWID_UNSUPPORTED),
            entry("getMaxLogicalLobSize", 0L),
            entry("getSchemaTerm", "database"),
            entry("getCatalogTerm", "catalog"),
            entry("getCatalogSeparator", "."),
            entry("getSQLStateType", DatabaseMetaData.sqlStateSQL),
            entry("getDefaultTransactionIsolation", Connection.TRANSACTION_NONE),
            entry("getResultSetHoldability", ResultSet.HOLD_CURSORS_OVER_COMMIT),
            entry("getMaxStatementLength", Limits.SQL_BYTES),
            entry("getMaxColumnsInTable", Limits.COLUMNS),
            entry("getMaxColumnsInSelect", Limits.COLUMNS));

    private final TarnConnection connection;
    private final String url;
    private final CatalogListings listings;

    private DatabaseFacts(TarnConnection connection, String url) {
        this.connection = connection;
        this.url = url;
        this.listings = new CatalogListings(connection);
    }

    static DatabaseMetaData of(TarnConnection connection, String url) {
        return (DatabaseMetaData) Proxy.newProxyInstance(
                DatabaseFacts.class.getClassLoader(),
                new Class<?>[] {DatabaseMetaData.class},
                new DatabaseFacts(connection, url));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws SQLException {
        return switch (method.getName()) {
            case "getConnection" -> connection;
            case "getURL" -> url;
            case "isReadOnly" -> connection.isReadOnly();
            case "getCatalogs" -> listings.empty("TABLE_CAT");
            case "getTypeInfo" -> listings.types();
            case "getFunctions" -> listings.functions((String) arguments[2]);
            case "getSchemas" -> listings.schemas(arguments == null ? null : (String) arguments[1]);
            case "getTableTypes" -> listings.tableTypes();
            case "getTables" -> listings.tables((String) arguments[1], (String) arguments[2], (String[]) arguments[3]);
            case "getColumns" -> listings.columns((String) arguments[1], (String) arguments[2], (String) arguments[3]);
            case "getPrimaryKeys" -> listings.primaryKeys((String) arguments[1], (String) arguments[2]);
            case "getIndexInfo" ->
                listings.indexes((String) arguments[1], (String) arguments[2], (boolean) arguments[3]);
            case "supportsResultSetType" -> (int) arguments[0] == ResultSet.TYPE_FORWARD_ONLY;
            case "supportsResultSetConcurrency" ->
                (int) arguments[0] == ResultSet.TYPE_FORWARD_ONLY && (int) arguments[1] == ResultSet.CONCUR_READ_ONLY;
            case "supportsResultSetHoldability" -> (int) arguments[0] == ResultSet.HOLD_CURSORS_OVER_COMMIT;
            case "supportsTransactionIsolationLevel" -> (int) arguments[0] == Connection.TRANSACTION_NONE;
            case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(proxy);
            case "unwrap" -> JdbcObject.unwrap(proxy, (Class<?>) arguments[0]);
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> "Metadata of " + url;
            default -> {
                String columns = FixedListings.EMPTY.get(method.getName());
                yield columns == null ? constant(method) : listings.empty(columns);
            }
        };
    }

    private static Object constant(Method method) throws SQLException {
        String name = method.getName();
        Object constant = CONSTANTS.get(name);
        if (constant != null) {
            return constant;
        }
        if (method.getReturnType() == boolean.class) {
            return YES.contains(name);
        }
        // Zero means no limit.
        if (name.startsWith("getMax") && method.getReturnType() == int.class) {
            return 0;
        }
        throw JdbcObject.refused("DatabaseMetaData." + name);
    }
}
