package dev.tarn.internal.jdbc.refusal;

import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.util.Map;
import java.util.concurrent.Executor;

/** The methods of {@link Connection} that Tarn refuses. */
public abstract class RefusingConnection extends JdbcObject implements Connection {
    @Override
    public CallableStatement prepareCall(String sql) throws SQLException {
        throw refused("prepareCall");
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        throw refused("prepareCall");
    }

    @Override
    public void setTypeMap(Map<String, Class<?>> value) throws SQLException {
        throw refused("setTypeMap");
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        throw refused("setSavepoint");
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        throw refused("setSavepoint");
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        throw refused("rollback");
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        throw refused("releaseSavepoint");
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        throw refused("prepareCall");
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] keys) throws SQLException {
        throw refused("prepareStatement");
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] keys) throws SQLException {
        throw refused("prepareStatement");
    }

    @Override
    public Clob createClob() throws SQLException {
        throw refused("createClob");
    }

    @Override
    public Blob createBlob() throws SQLException {
        throw refused("createBlob");
    }

    @Override
    public NClob createNClob() throws SQLException {
        throw refused("createNClob");
    }

    @Override
    public SQLXML createSQLXML() throws SQLException {
        throw refused("createSQLXML");
    }

    @Override
    public void setNetworkTimeout(Executor executor, int value) throws SQLException {
        throw refused("setNetworkTimeout");
    }

    @Override
    public int getNetworkTimeout() throws SQLException {
        throw refused("getNetworkTimeout");
    }
}
