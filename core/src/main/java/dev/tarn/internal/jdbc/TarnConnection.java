package dev.tarn.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.engine.Engine;
import dev.tarn.internal.jdbc.refusal.RefusingConnection;
import dev.tarn.internal.result.Unreachable;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import java.lang.ref.Cleaner;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A session on a shared engine. Every statement commits by itself. */
public final class TarnConnection extends RefusingConnection {
    private final Engine engine;
    private final Client client;
    private final String url;
    private final Cleaner.Cleanable release;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable SQLWarning warning;

    private TarnConnection(String url, Engine engine, Runnable releaseEngine) {
        this.url = url;
        this.engine = engine;
        Client opened = engine.connect();
        this.client = opened;
        this.release = Unreachable.whenDropped(this, () -> {
            try {
                opened.close();
            } finally {
                releaseEngine.run();
            }
        });
    }

    public static Connection open(String url, Properties properties, SharedEngines engines) throws SQLException {
        return SqlErrors.call(() -> {
            JdbcUrl parsed = JdbcUrl.parse(url, properties);
            return new TarnConnection(url, engines.acquire(parsed), () -> engines.release(parsed));
        });
    }

    Client client() throws SQLException {
        checkOpen();
        return client;
    }

    ZoneId zone() throws SQLException {
        return client().settings().timeZone();
    }

    Engine engine() {
        return engine;
    }

    private void checkOpen() throws SQLException {
        if (isClosed()) {
            throw new SQLNonTransientConnectionException("The connection is closed", "08003");
        }
    }

    @Override
    public Statement createStatement() throws SQLException {
        checkOpen();
        return new TarnStatement(this);
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        checkCursorKind(type, concurrency);
        return createStatement();
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        checkOpen();
        return new TarnPreparedStatement(this, sql, SqlErrors.call(() -> SqlText.parameterCount(sql)));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        checkCursorKind(type, concurrency);
        return prepareStatement(sql);
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        setHoldability(holdability);
        return createStatement(type, concurrency);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        setHoldability(holdability);
        return prepareStatement(sql, type, concurrency);
    }

    /** No column is ever generated, so asking for the keys changes nothing. */
    @Override
    public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
        return prepareStatement(sql);
    }

    @Override
    public java.sql.Array createArrayOf(String typeName, Object[] elements) throws SQLException {
        ZoneId zone = zone();
        UnaryOperator<@Nullable Object> conversion = SqlErrors.call(() -> ParameterValues.conversionTo(typeName, zone));
        List<Expr.Literal> items = new ArrayList<>();
        for (Object element : elements) {
            Object given = ParameterValues.of(element, null);
            items.add(SqlErrors.call(() -> ParameterValues.literal(conversion.apply(given))));
        }
        Expr.Literal typed = SqlErrors.call(() -> JavaValues.literal(items));
        return (java.sql.Array)
                requireNonNull(JdbcValues.toJdbc(JavaValues.toJava(typed.value(), typed.type()), typed.type(), zone));
    }

    @Override
    public java.sql.Struct createStruct(String typeName, Object[] members) {
        return new TarnStruct(typeName, Arrays.asList(members.clone()));
    }

    @Override
    public Map<String, Class<?>> getTypeMap() {
        return new HashMap<>();
    }

    @Override
    public void setHoldability(int holdability) throws SQLException {
        checkOpen();
        if (holdability != getHoldability()) {
            throw SqlErrors.unsupported("Result sets are HOLD_CURSORS_OVER_COMMIT: other statements never close them");
        }
    }

    /** JDBC has a driver warn of a property that it does not know, and Tarn knows none. */
    @Override
    public void setClientInfo(String name, @Nullable String value) {
        warning = new SQLWarning("Tarn keeps no client info, such as " + name, "01000");
    }

    @Override
    public void setClientInfo(Properties properties) {
        properties.stringPropertyNames().forEach(name -> setClientInfo(name, properties.getProperty(name)));
    }

    @Override
    public @Nullable SQLWarning getWarnings() {
        return warning;
    }

    @Override
    public void clearWarnings() {
        warning = null;
    }

    private static void checkCursorKind(int type, int concurrency) throws SQLException {
        if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
            throw SqlErrors.unsupported("Result sets are TYPE_FORWARD_ONLY and CONCUR_READ_ONLY");
        }
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return DatabaseFacts.of(this, url);
    }

    @Override
    public String nativeSQL(String sql) {
        return sql;
    }

    @Override
    public String getSchema() throws SQLException {
        return client().database();
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        checkOpen();
        SqlErrors.run(() -> client.use(schema));
    }

    @Override
    public @Nullable String getCatalog() {
        return null;
    }

    /** JDBC has a driver without catalogs ignore this, but then statements that are meant for an attached one would miss it. */
    @Override
    public void setCatalog(@Nullable String catalog) throws SQLException {
        checkOpen();
        if (catalog != null && client.isAttached(catalog)) {
            throw SqlErrors.unsupported(
                    "To use an attached catalog, call setSchema(\"%s.database\")".formatted(catalog));
        }
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        checkOpen();
        return true;
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        checkOpen();
        if (!autoCommit) {
            throw noTransactions();
        }
    }

    @Override
    public void commit() throws SQLException {
        throw noTransactions();
    }

    @Override
    public void rollback() throws SQLException {
        throw noTransactions();
    }

    @Override
    public int getTransactionIsolation() {
        return TRANSACTION_NONE;
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        if (level != TRANSACTION_NONE) {
            throw noTransactions();
        }
    }

    private static SQLException noTransactions() {
        return SqlErrors.unsupported("Tarn has no transactions: each statement commits by itself, all or nothing");
    }

    @Override
    public int getHoldability() {
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public boolean isReadOnly() {
        return client.settings().readOnly();
    }

    /** An engine that was opened with {@code read_only} stays so. Pools set false on every connection, so that is no error. */
    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        client().setReadOnly(readOnly);
    }

    @Override
    public Properties getClientInfo() {
        return new Properties();
    }

    @Override
    public @Nullable String getClientInfo(String name) {
        return null;
    }

    @Override
    public boolean isValid(int seconds) {
        return !isClosed();
    }

    @Override
    public boolean isClosed() {
        return closed.get();
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        close();
    }

    @Override
    public void close() throws SQLException {
        if (!closed.getAndSet(true)) {
            SqlErrors.run(release::clean);
        }
    }
}
