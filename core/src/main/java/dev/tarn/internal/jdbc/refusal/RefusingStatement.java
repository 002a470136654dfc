package dev.tarn.internal.jdbc.refusal;

import java.sql.SQLException;
import java.sql.Statement;

/** The methods of {@link Statement} that Tarn refuses. */
public abstract class RefusingStatement extends JdbcObject implements Statement {
    @Override
    public void setMaxFieldSize(int value) throws SQLException {
        throw refused("setMaxFieldSize");
    }

    @Override
    public void setCursorName(String name) throws SQLException {
        throw refused("setCursorName");
    }

    @Override
    public int executeUpdate(String sql, int[] keys) throws SQLException {
        throw refused("executeUpdate");
    }

    @Override
    public int executeUpdate(String sql, String[] keys) throws SQLException {
        throw refused("executeUpdate");
    }

    @Override
    public boolean execute(String sql, int[] keys) throws SQLException {
        throw refused("execute");
    }

    @Override
    public boolean execute(String sql, String[] keys) throws SQLException {
        throw refused("execute");
    }
}
