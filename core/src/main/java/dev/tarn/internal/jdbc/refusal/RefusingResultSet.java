package dev.tarn.internal.jdbc.refusal;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;

/** The ways to scroll a {@link ResultSet}, and to read it as streams or large objects, which Tarn refuses. */
public abstract class RefusingResultSet extends ReadOnlyResultSet {
    @Deprecated
    @Override
    public BigDecimal getBigDecimal(int column, int scale) throws SQLException {
        throw refused("getBigDecimal");
    }

    @Override
    public InputStream getAsciiStream(int column) throws SQLException {
        throw refused("getAsciiStream");
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(int column) throws SQLException {
        throw refused("getUnicodeStream");
    }

    @Deprecated
    @Override
    public BigDecimal getBigDecimal(String label, int scale) throws SQLException {
        throw refused("getBigDecimal");
    }

    @Override
    public InputStream getAsciiStream(String label) throws SQLException {
        throw refused("getAsciiStream");
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(String label) throws SQLException {
        throw refused("getUnicodeStream");
    }

    @Override
    public String getCursorName() throws SQLException {
        throw refused("getCursorName");
    }

    @Override
    public void beforeFirst() throws SQLException {
        throw refused("beforeFirst");
    }

    @Override
    public void afterLast() throws SQLException {
        throw refused("afterLast");
    }

    @Override
    public boolean first() throws SQLException {
        throw refused("first");
    }

    @Override
    public boolean last() throws SQLException {
        throw refused("last");
    }

    @Override
    public boolean absolute(int rows) throws SQLException {
        throw refused("absolute");
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        throw refused("relative");
    }

    @Override
    public boolean previous() throws SQLException {
        throw refused("previous");
    }

    @Override
    public Ref getRef(int column) throws SQLException {
        throw refused("getRef");
    }

    @Override
    public Blob getBlob(int column) throws SQLException {
        throw refused("getBlob");
    }

    @Override
    public Clob getClob(int column) throws SQLException {
        throw refused("getClob");
    }

    @Override
    public Ref getRef(String label) throws SQLException {
        throw refused("getRef");
    }

    @Override
    public Blob getBlob(String label) throws SQLException {
        throw refused("getBlob");
    }

    @Override
    public Clob getClob(String label) throws SQLException {
        throw refused("getClob");
    }

    @Override
    public URL getURL(int column) throws SQLException {
        throw refused("getURL");
    }

    @Override
    public URL getURL(String label) throws SQLException {
        throw refused("getURL");
    }

    @Override
    public RowId getRowId(int column) throws SQLException {
        throw refused("getRowId");
    }

    @Override
    public RowId getRowId(String label) throws SQLException {
        throw refused("getRowId");
    }

    @Override
    public NClob getNClob(int column) throws SQLException {
        throw refused("getNClob");
    }

    @Override
    public NClob getNClob(String label) throws SQLException {
        throw refused("getNClob");
    }

    @Override
    public SQLXML getSQLXML(int column) throws SQLException {
        throw refused("getSQLXML");
    }

    @Override
    public SQLXML getSQLXML(String label) throws SQLException {
        throw refused("getSQLXML");
    }

    @Override
    public Reader getNCharacterStream(int column) throws SQLException {
        throw refused("getNCharacterStream");
    }

    @Override
    public Reader getNCharacterStream(String label) throws SQLException {
        throw refused("getNCharacterStream");
    }
}
