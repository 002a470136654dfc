package dev.tarn.internal.jdbc.refusal;

import dev.tarn.error.ErrorKind;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLWarning;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** What JDBC's objects have in common. None of Tarn's wraps anything, and only statements have warnings. */
public abstract class JdbcObject implements Wrapper {
    public static SQLFeatureNotSupportedException refused(String method) {
        return new SQLFeatureNotSupportedException("Tarn does not support " + method, ErrorKind.UNSUPPORTED.sqlState());
    }

    public static <T> T unwrap(Object object, Class<T> type) throws SQLException {
        if (!type.isInstance(object)) {
            throw new SQLException("This does not wrap a " + type.getName(), ErrorKind.MISUSE.sqlState());
        }
        return type.cast(object);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return unwrap(this, type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }

    public @Nullable SQLWarning getWarnings() {
        return null;
    }

    public void clearWarnings() {}
}
