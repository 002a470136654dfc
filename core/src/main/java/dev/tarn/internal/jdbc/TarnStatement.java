package dev.tarn.internal.jdbc;

import dev.tarn.internal.jdbc.refusal.RefusingStatement;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.session.BatchRunner;
import dev.tarn.internal.session.Client;
import java.lang.ref.Reference;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one statement at a time. Any thread may cancel or close it. */
class TarnStatement extends RefusingStatement {
    private final TarnConnection connection;
    private volatile @Nullable Cursor cursor;
    private volatile boolean closed;
    private @Nullable TarnResultSet rows;
    private long updateCount = -1;
    private boolean expectsRows;
    private boolean warningsCleared;
    private final List<BatchRunner.Entry> batch = new ArrayList<>();
    private int timeoutSeconds;
    private boolean poolable;
    private long maxRows;
    private int fetchSize;
    private boolean closeOnCompletion;

    TarnStatement(TarnConnection connection) {
        this.connection = connection;
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return run(sql, List.of());
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        return asQuery(() -> execute(sql));
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        return JdbcValues.count(executeLargeUpdate(sql));
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        execute(sql);
        return requireUpdateCount();
    }

    /** Waits for a query's first row, so that most failures come from here, where JDBC's callers expect them. */
    final boolean run(String sql, List<@Nullable Object> parameters) throws SQLException {
        discardResult();
        Client client = connection.client();
        Cursor started;
        try {
            started = SqlErrors.call(() -> client.start(sql, parameters, this::watch));
        } finally {
            // A connection that is collected closes, and would cancel its last statement.
            Reference.reachabilityFence(this);
        }
        if (started.columns().fields().isEmpty()) {
            updateCount = started.updateCount().orElse(0);
            return false;
        }
        SqlErrors.run(started::hasNext);
        rows = new TarnResultSet(this, started, maxRows);
        return true;
    }

    @Override
    public @Nullable SQLWarning getWarnings() {
        Cursor current = cursor;
        return current == null || warningsCleared || current.warnings().isEmpty()
                ? null
                : new SQLWarning(String.join("\n", current.warnings()), "01000");
    }

    @Override
    public void clearWarnings() {
        warningsCleared = true;
    }

    private void watch(Cursor starting) {
        cursor = starting;
        warningsCleared = false;
        if (timeoutSeconds > 0) {
            starting.setTimeout(Duration.ofSeconds(timeoutSeconds));
        }
        if (expectsRows) {
            starting.expectRows();
        }
        if (closed) {
            starting.cancel();
        }
    }

    interface Run {
        void start() throws SQLException;
    }

    final ResultSet asQuery(Run run) throws SQLException {
        expectsRows = true;
        try {
            run.start();
        } finally {
            expectsRows = false;
        }
        if (rows == null) {
            throw SqlErrors.misuse(
                    "The statement has run, but it is not a query. Use executeUpdate or execute for it.");
        }
        return rows;
    }

    final long requireUpdateCount() throws SQLException {
        if (rows != null) {
            discardResult();
            throw SqlErrors.misuse("The statement is a query. Use executeQuery or execute for it.");
        }
        return updateCount;
    }

    private void discardResult() throws SQLException {
        checkOpen();
        if (rows != null) {
            rows.release();
        }
        rows = null;
        updateCount = -1;
    }

    final void resultSetClosed() throws SQLException {
        if (closeOnCompletion) {
            close();
        }
    }

    final void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.misuse("The statement is closed");
        }
    }

    @Override
    public @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        return rows;
    }

    @Override
    public int getUpdateCount() throws SQLException {
        return JdbcValues.count(getLargeUpdateCount());
    }

    @Override
    public long getLargeUpdateCount() throws SQLException {
        checkOpen();
        return updateCount;
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        discardResult();
        return false;
    }

    final TarnConnection connection() {
        return connection;
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public int getMaxRows() {
        return JdbcValues.count(maxRows);
    }

    @Override
    public long getLargeMaxRows() {
        return maxRows;
    }

    @Override
    public void setMaxRows(int count) throws SQLException {
        setLargeMaxRows(count);
    }

    @Override
    public void setLargeMaxRows(long count) throws SQLException {
        if (count < 0) {
            throw SqlErrors.misuse("The maximum number of rows cannot be " + count);
        }
        maxRows = count;
    }

    @Override
    public int getFetchSize() {
        return fetchSize;
    }

    /** A hint with no effect: rows always stream in batches. */
    @Override
    public void setFetchSize(int count) {
        fetchSize = count;
    }

    @Override
    public int getQueryTimeout() {
        return timeoutSeconds;
    }

    /** It takes the place of the session's {@code query_timeout}, and covers reading the rows too. */
    @Override
    public void setQueryTimeout(int seconds) throws SQLException {
        if (seconds < 0) {
            throw SqlErrors.misuse("A timeout cannot be " + seconds);
        }
        timeoutSeconds = seconds;
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        addBatch(sql, List.of());
    }

    final void addBatch(String sql, List<@Nullable Object> parameters) throws SQLException {
        checkOpen();
        batch.add(new BatchRunner.Entry(sql, parameters));
    }

    @Override
    public void clearBatch() {
        batch.clear();
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Arrays.stream(executeLargeBatch()).mapToInt(JdbcValues::count).toArray();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        discardResult();
        BatchRunner runner = new BatchRunner(connection.client(), this::watch);
        try {
            SqlErrors.run(() -> runner.run(batch));
            return runner.counts();
        } catch (SQLException e) {
            throw new BatchUpdateException(e.getMessage(), e.getSQLState(), 0, runner.counts(), e);
        } finally {
            batch.clear();
            Reference.reachabilityFence(this);
        }
    }

    /** No column is ever generated, so asking for the keys changes nothing. */
    @Override
    public boolean execute(String sql, int keys) throws SQLException {
        return execute(sql);
    }

    @Override
    public int executeUpdate(String sql, int keys) throws SQLException {
        return executeUpdate(sql);
    }

    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        return new CatalogListings(connection).empty("GENERATED_KEY");
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        if (current == KEEP_CURRENT_RESULT) {
            throw SqlErrors.unsupported("A statement has one result at a time");
        }
        return getMoreResults();
    }

    /** A hint. Escapes such as <code>{fn now()}</code> are never rewritten. */
    @Override
    public void setEscapeProcessing(boolean enable) {}

    @Override
    public int getMaxFieldSize() {
        return 0;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        if (direction != ResultSet.FETCH_FORWARD) {
            throw SqlErrors.unsupported("Result sets are read forward only");
        }
    }

    @Override
    public void setPoolable(boolean wanted) {
        poolable = wanted;
    }

    @Override
    public boolean isPoolable() {
        return poolable;
    }

    @Override
    public int getResultSetType() {
        return ResultSet.TYPE_FORWARD_ONLY;
    }

    @Override
    public int getResultSetConcurrency() {
        return ResultSet.CONCUR_READ_ONLY;
    }

    @Override
    public int getResultSetHoldability() {
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public int getFetchDirection() {
        return ResultSet.FETCH_FORWARD;
    }

    @Override
    public void closeOnCompletion() {
        closeOnCompletion = true;
    }

    @Override
    public boolean isCloseOnCompletion() {
        return closeOnCompletion;
    }

    @Override
    public void cancel() {
        Cursor current = cursor;
        if (current != null) {
            current.cancel();
        }
    }

    @Override
    public boolean isClosed() {
        return closed || connection.isClosed();
    }

    @Override
    public void close() throws SQLException {
        closed = true;
        Cursor current = cursor;
        if (current != null) {
            SqlErrors.run(current::close);
        }
    }
}
