package dev.tarn.jdbc;

import dev.tarn.internal.jdbc.JdbcUrl;
import dev.tarn.internal.jdbc.SharedEngines;
import dev.tarn.internal.jdbc.TarnConnection;
import dev.tarn.internal.jdbc.Version;
import dev.tarn.internal.settings.Settings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Opens URLs of the form {@code jdbc:tarn:<path>[?setting=value&…]}. Connections to one path with the same settings share an engine, which closes with the last of them. */
public final class TarnDriver implements Driver {
    private static final SharedEngines ENGINES = new SharedEngines();

    static {
        try {
            DriverManager.registerDriver(new TarnDriver());
        } catch (SQLException e) {
            throw new IllegalStateException("DriverManager refused Tarn's driver", e);
        }
    }

    @Override
    public boolean acceptsURL(@Nullable String url) {
        return url != null && url.startsWith(JdbcUrl.PREFIX);
    }

    /** Settings may also come as properties, and those in the URL win. {@code user} and {@code password} are ignored. */
    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        return acceptsURL(url)
                ? TarnConnection.open(url, properties == null ? new Properties() : properties, ENGINES)
                : null;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
        return Settings.NAMES.stream()
                .map(name -> new DriverPropertyInfo(name, properties == null ? null : properties.getProperty(name)))
                .toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return Version.CURRENT.major();
    }

    @Override
    public int getMinorVersion() {
        return Version.CURRENT.minor();
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("Tarn does not use java.util.logging");
    }
}
