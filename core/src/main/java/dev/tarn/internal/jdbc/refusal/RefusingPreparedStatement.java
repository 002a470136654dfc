package dev.tarn.internal.jdbc.refusal;

import static dev.tarn.internal.jdbc.refusal.JdbcObject.refused;

import java.io.InputStream;
import java.io.Reader;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;

/** The methods of {@link PreparedStatement} that Tarn refuses. */
public interface RefusingPreparedStatement extends PreparedStatement {
    @Override
    default void setAsciiStream(int index, InputStream value, int length) throws SQLException {
        throw refused("setAsciiStream");
    }

    @Deprecated
    @Override
    default void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
        throw refused("setUnicodeStream");
    }

    @Override
    default void setBinaryStream(int index, InputStream value, int length) throws SQLException {
        throw refused("setBinaryStream");
    }

    @Override
    default void setCharacterStream(int index, Reader value, int length) throws SQLException {
        throw refused("setCharacterStream");
    }

    @Override
    default void setRef(int index, Ref value) throws SQLException {
        throw refused("setRef");
    }

    @Override
    default void setBlob(int index, Blob value) throws SQLException {
        throw refused("setBlob");
    }

    @Override
    default void setClob(int index, Clob value) throws SQLException {
        throw refused("setClob");
    }

    @Override
    default void setURL(int index, URL value) throws SQLException {
        throw refused("setURL");
    }

    @Override
    default void setRowId(int index, RowId value) throws SQLException {
        throw refused("setRowId");
    }

    @Override
    default void setNCharacterStream(int index, Reader value, long length) throws SQLException {
        throw refused("setNCharacterStream");
    }

    @Override
    default void setNClob(int index, NClob value) throws SQLException {
        throw refused("setNClob");
    }

    @Override
    default void setClob(int index, Reader value, long length) throws SQLException {
        throw refused("setClob");
    }

    @Override
    default void setBlob(int index, InputStream value, long length) throws SQLException {
        throw refused("setBlob");
    }

    @Override
    default void setNClob(int index, Reader value, long length) throws SQLException {
        throw refused("setNClob");
    }

    @Override
    default void setSQLXML(int index, SQLXML value) throws SQLException {
        throw refused("setSQLXML");
    }

    @Override
    default void setAsciiStream(int index, InputStream value, long length) throws SQLException {
        throw refused("setAsciiStream");
    }

    @Override
    default void setBinaryStream(int index, InputStream value, long length) throws SQLException {
        throw refused("setBinaryStream");
    }

    @Override
    default void setCharacterStream(int index, Reader value, long length) throws SQLException {
        throw refused("setCharacterStream");
    }

    @Override
    default void setAsciiStream(int index, InputStream value) throws SQLException {
        throw refused("setAsciiStream");
    }

    @Override
    default void setBinaryStream(int index, InputStream value) throws SQLException {
        throw refused("setBinaryStream");
    }

    @Override
    default void setCharacterStream(int index, Reader value) throws SQLException {
        throw refused("setCharacterStream");
    }

    @Override
    default void setNCharacterStream(int index, Reader value) throws SQLException {
        throw refused("setNCharacterStream");
    }

    @Override
    default void setClob(int index, Reader value) throws SQLException {
        throw refused("setClob");
    }

    @Override
    default void setBlob(int index, InputStream value) throws SQLException {
        throw refused("setBlob");
    }

    @Override
    default void setNClob(int index, Reader value) throws SQLException {
        throw refused("setNClob");
    }
}
