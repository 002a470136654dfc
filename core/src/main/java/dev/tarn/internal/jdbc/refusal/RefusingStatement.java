package dev.tarn.internal.jdbc.refusal;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The methods of {@link Statement} that Tarn refuses. */
public abstract class RefusingStatement extends JdbcObject implements Statement {
    @Override
    public int getMaxFieldSize() throws SQLException {
        throw refused("getMaxFieldSize");
    }

    @Override
    public void setMaxFieldSize(int value) throws SQLException {
        throw refused("setMaxFieldSize");
    }

    @Override
    public void setEscapeProcessing(boolean value) throws SQLException {
        throw refused("setEscapeProcessing");
    }

    @Override
    public void setCursorName(String name) throws SQLException {
        throw refused("setCursorName");
    }

    @Override
    public void setFetchDirection(int value) throws SQLException {
        throw refused("setFetchDirection");
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        throw refused("addBatch");
    }

    @Override
    public void clearBatch() throws SQLException {
        throw refused("clearBatch");
    }

    @Override
    public int[] executeBatch() throws SQLException {
        throw refused("executeBatch");
    }

    @Override
    public boolean getMoreResults(int value) throws SQLException {
        throw refused("getMoreResults");
    }

    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        throw refused("getGeneratedKeys");
    }

    @Override
    public int executeUpdate(String sql, int keys) throws SQLException {
        throw refused("executeUpdate");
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
    public boolean execute(String sql, int keys) throws SQLException {
        throw refused("execute");
    }

    @Override
    public boolean execute(String sql, int[] keys) throws SQLException {
        throw refused("execute");
    }

    @Override
    public boolean execute(String sql, String[] keys) throws SQLException {
        throw refused("execute");
    }

    @Override
    public void setPoolable(boolean value) throws SQLException {
        throw refused("setPoolable");
    }

    @Override
    public boolean isPoolable() throws SQLException {
        throw refused("isPoolable");
    }
}
