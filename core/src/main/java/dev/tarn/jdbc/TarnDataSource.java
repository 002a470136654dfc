package dev.tarn.jdbc;

import dev.tarn.internal.jdbc.refusal.JdbcObject;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections to one URL, for pools and containers that want a bean. It pools nothing itself. */
public final class TarnDataSource implements DataSource {
    private final TarnDriver driver = new TarnDriver();
    private volatile String url = "";
    private volatile @Nullable PrintWriter logWriter;
    private volatile int loginTimeout;

    /** Creates one whose URL is yet to be set. */
    public TarnDataSource() {}

    /** Takes a URL as {@link TarnDriver} does. */
    public TarnDataSource(String url) {
        this.url = url;
    }

    public String getUrl() {
        return url;
    }

    public void setUrl(String url) {
        this.url = url;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = driver.connect(url, null);
        if (connection == null) {
            throw new SQLNonTransientConnectionException(
                    "The data source needs a URL such as jdbc:tarn:/data/lake", "08001");
        }
        return connection;
    }

    /** Tarn has no users, so both are ignored. */
    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        return getConnection();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    /** Tarn logs through SLF4J, and writes nothing here. */
    @Override
    public void setLogWriter(@Nullable PrintWriter out) {
        logWriter = out;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    /** Connecting waits for nothing, so this has no effect. */
    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return driver.getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return JdbcObject.unwrap(this, type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
