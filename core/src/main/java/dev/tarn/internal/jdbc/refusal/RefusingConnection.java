package dev.tarn.internal.jdbc.refusal;

import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Struct;
import java.util.Map;
import java.util.Properties;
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
    public Map<String, Class<?>> getTypeMap() throws SQLException {
        throw refused("getTypeMap");
    }

    @Override
    public void setTypeMap(Map<String, Class<?>> value) throws SQLException {
        throw refused("setTypeMap");
    }

    @Override
    public void setHoldability(int value) throws SQLException {
        throw refused("setHoldability");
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
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        throw refused("createStatement");
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        throw refused("prepareStatement");
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        throw refused("prepareCall");
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
        throw refused("prepareStatement");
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
    public void setClientInfo(String name, String value) throws SQLClientInfoException {
        throw new SQLClientInfoException("Tarn keeps no client info", Map.of());
    }

    @Override
    public void setClientInfo(Properties properties) throws SQLClientInfoException {
        throw new SQLClientInfoException("Tarn keeps no client info", Map.of());
    }

    @Override
    public Array createArrayOf(String name, Object[] elements) throws SQLException {
        throw refused("createArrayOf");
    }

    @Override
    public Struct createStruct(String name, Object[] elements) throws SQLException {
        throw refused("createStruct");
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
