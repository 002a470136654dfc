package dev.tarn.internal.jdbc.refusal;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Map;

/** The methods of {@link ResultSet} that Tarn refuses. */
public abstract class RefusingResultSet extends JdbcObject implements ResultSet {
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

    @Override
    public InputStream getBinaryStream(int column) throws SQLException {
        throw refused("getBinaryStream");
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
    public InputStream getBinaryStream(String label) throws SQLException {
        throw refused("getBinaryStream");
    }

    @Override
    public String getCursorName() throws SQLException {
        throw refused("getCursorName");
    }

    @Override
    public Reader getCharacterStream(int column) throws SQLException {
        throw refused("getCharacterStream");
    }

    @Override
    public Reader getCharacterStream(String label) throws SQLException {
        throw refused("getCharacterStream");
    }

    @Override
    public boolean isLast() throws SQLException {
        throw refused("isLast");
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
    public void setFetchDirection(int direction) throws SQLException {
        throw refused("setFetchDirection");
    }

    @Override
    public void updateNull(int column) throws SQLException {
        throw refused("updateNull");
    }

    @Override
    public void updateBoolean(int column, boolean value) throws SQLException {
        throw refused("updateBoolean");
    }

    @Override
    public void updateByte(int column, byte value) throws SQLException {
        throw refused("updateByte");
    }

    @Override
    public void updateShort(int column, short value) throws SQLException {
        throw refused("updateShort");
    }

    @Override
    public void updateInt(int column, int value) throws SQLException {
        throw refused("updateInt");
    }

    @Override
    public void updateLong(int column, long value) throws SQLException {
        throw refused("updateLong");
    }

    @Override
    public void updateFloat(int column, float value) throws SQLException {
        throw refused("updateFloat");
    }

    @Override
    public void updateDouble(int column, double value) throws SQLException {
        throw refused("updateDouble");
    }

    @Override
    public void updateBigDecimal(int column, BigDecimal value) throws SQLException {
        throw refused("updateBigDecimal");
    }

    @Override
    public void updateString(int column, String value) throws SQLException {
        throw refused("updateString");
    }

    @Override
    public void updateBytes(int column, byte[] value) throws SQLException {
        throw refused("updateBytes");
    }

    @Override
    public void updateDate(int column, Date value) throws SQLException {
        throw refused("updateDate");
    }

    @Override
    public void updateTime(int column, Time value) throws SQLException {
        throw refused("updateTime");
    }

    @Override
    public void updateTimestamp(int column, Timestamp value) throws SQLException {
        throw refused("updateTimestamp");
    }

    @Override
    public void updateAsciiStream(int column, InputStream value, int length) throws SQLException {
        throw refused("updateAsciiStream");
    }

    @Override
    public void updateBinaryStream(int column, InputStream value, int length) throws SQLException {
        throw refused("updateBinaryStream");
    }

    @Override
    public void updateCharacterStream(int column, Reader value, int length) throws SQLException {
        throw refused("updateCharacterStream");
    }

    @Override
    public void updateObject(int column, Object value, int length) throws SQLException {
        throw refused("updateObject");
    }

    @Override
    public void updateObject(int column, Object value) throws SQLException {
        throw refused("updateObject");
    }

    @Override
    public void updateNull(String label) throws SQLException {
        throw refused("updateNull");
    }

    @Override
    public void updateBoolean(String label, boolean value) throws SQLException {
        throw refused("updateBoolean");
    }

    @Override
    public void updateByte(String label, byte value) throws SQLException {
        throw refused("updateByte");
    }

    @Override
    public void updateShort(String label, short value) throws SQLException {
        throw refused("updateShort");
    }

    @Override
    public void updateInt(String label, int value) throws SQLException {
        throw refused("updateInt");
    }

    @Override
    public void updateLong(String label, long value) throws SQLException {
        throw refused("updateLong");
    }

    @Override
    public void updateFloat(String label, float value) throws SQLException {
        throw refused("updateFloat");
    }

    @Override
    public void updateDouble(String label, double value) throws SQLException {
        throw refused("updateDouble");
    }

    @Override
    public void updateBigDecimal(String label, BigDecimal value) throws SQLException {
        throw refused("updateBigDecimal");
    }

    @Override
    public void updateString(String label, String value) throws SQLException {
        throw refused("updateString");
    }

    @Override
    public void updateBytes(String label, byte[] value) throws SQLException {
        throw refused("updateBytes");
    }

    @Override
    public void updateDate(String label, Date value) throws SQLException {
        throw refused("updateDate");
    }

    @Override
    public void updateTime(String label, Time value) throws SQLException {
        throw refused("updateTime");
    }

    @Override
    public void updateTimestamp(String label, Timestamp value) throws SQLException {
        throw refused("updateTimestamp");
    }

    @Override
    public void updateAsciiStream(String label, InputStream value, int length) throws SQLException {
        throw refused("updateAsciiStream");
    }

    @Override
    public void updateBinaryStream(String label, InputStream value, int length) throws SQLException {
        throw refused("updateBinaryStream");
    }

    @Override
    public void updateCharacterStream(String label, Reader value, int length) throws SQLException {
        throw refused("updateCharacterStream");
    }

    @Override
    public void updateObject(String label, Object value, int length) throws SQLException {
        throw refused("updateObject");
    }

    @Override
    public void updateObject(String label, Object value) throws SQLException {
        throw refused("updateObject");
    }

    @Override
    public void insertRow() throws SQLException {
        throw refused("insertRow");
    }

    @Override
    public void updateRow() throws SQLException {
        throw refused("updateRow");
    }

    @Override
    public void deleteRow() throws SQLException {
        throw refused("deleteRow");
    }

    @Override
    public void refreshRow() throws SQLException {
        throw refused("refreshRow");
    }

    @Override
    public void cancelRowUpdates() throws SQLException {
        throw refused("cancelRowUpdates");
    }

    @Override
    public void moveToInsertRow() throws SQLException {
        throw refused("moveToInsertRow");
    }

    @Override
    public void moveToCurrentRow() throws SQLException {
        throw refused("moveToCurrentRow");
    }

    @Override
    public Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
        throw refused("getObject");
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
    public Array getArray(int column) throws SQLException {
        throw refused("getArray");
    }

    @Override
    public Object getObject(String label, Map<String, Class<?>> types) throws SQLException {
        throw refused("getObject");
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
    public Array getArray(String label) throws SQLException {
        throw refused("getArray");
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
    public void updateRef(int column, Ref value) throws SQLException {
        throw refused("updateRef");
    }

    @Override
    public void updateRef(String label, Ref value) throws SQLException {
        throw refused("updateRef");
    }

    @Override
    public void updateBlob(int column, Blob value) throws SQLException {
        throw refused("updateBlob");
    }

    @Override
    public void updateBlob(String label, Blob value) throws SQLException {
        throw refused("updateBlob");
    }

    @Override
    public void updateClob(int column, Clob value) throws SQLException {
        throw refused("updateClob");
    }

    @Override
    public void updateClob(String label, Clob value) throws SQLException {
        throw refused("updateClob");
    }

    @Override
    public void updateArray(int column, Array value) throws SQLException {
        throw refused("updateArray");
    }

    @Override
    public void updateArray(String label, Array value) throws SQLException {
        throw refused("updateArray");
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
    public void updateRowId(int column, RowId value) throws SQLException {
        throw refused("updateRowId");
    }

    @Override
    public void updateRowId(String label, RowId value) throws SQLException {
        throw refused("updateRowId");
    }

    @Override
    public void updateNString(int column, String value) throws SQLException {
        throw refused("updateNString");
    }

    @Override
    public void updateNString(String label, String value) throws SQLException {
        throw refused("updateNString");
    }

    @Override
    public void updateNClob(int column, NClob value) throws SQLException {
        throw refused("updateNClob");
    }

    @Override
    public void updateNClob(String label, NClob value) throws SQLException {
        throw refused("updateNClob");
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
    public void updateSQLXML(int column, SQLXML value) throws SQLException {
        throw refused("updateSQLXML");
    }

    @Override
    public void updateSQLXML(String label, SQLXML value) throws SQLException {
        throw refused("updateSQLXML");
    }

    @Override
    public String getNString(int column) throws SQLException {
        throw refused("getNString");
    }

    @Override
    public String getNString(String label) throws SQLException {
        throw refused("getNString");
    }

    @Override
    public Reader getNCharacterStream(int column) throws SQLException {
        throw refused("getNCharacterStream");
    }

    @Override
    public Reader getNCharacterStream(String label) throws SQLException {
        throw refused("getNCharacterStream");
    }

    @Override
    public void updateNCharacterStream(int column, Reader value, long length) throws SQLException {
        throw refused("updateNCharacterStream");
    }

    @Override
    public void updateNCharacterStream(String label, Reader value, long length) throws SQLException {
        throw refused("updateNCharacterStream");
    }

    @Override
    public void updateAsciiStream(int column, InputStream value, long length) throws SQLException {
        throw refused("updateAsciiStream");
    }

    @Override
    public void updateBinaryStream(int column, InputStream value, long length) throws SQLException {
        throw refused("updateBinaryStream");
    }

    @Override
    public void updateCharacterStream(int column, Reader value, long length) throws SQLException {
        throw refused("updateCharacterStream");
    }

    @Override
    public void updateAsciiStream(String label, InputStream value, long length) throws SQLException {
        throw refused("updateAsciiStream");
    }

    @Override
    public void updateBinaryStream(String label, InputStream value, long length) throws SQLException {
        throw refused("updateBinaryStream");
    }

    @Override
    public void updateCharacterStream(String label, Reader value, long length) throws SQLException {
        throw refused("updateCharacterStream");
    }

    @Override
    public void updateBlob(int column, InputStream value, long length) throws SQLException {
        throw refused("updateBlob");
    }

    @Override
    public void updateBlob(String label, InputStream value, long length) throws SQLException {
        throw refused("updateBlob");
    }

    @Override
    public void updateClob(int column, Reader value, long length) throws SQLException {
        throw refused("updateClob");
    }

    @Override
    public void updateClob(String label, Reader value, long length) throws SQLException {
        throw refused("updateClob");
    }

    @Override
    public void updateNClob(int column, Reader value, long length) throws SQLException {
        throw refused("updateNClob");
    }

    @Override
    public void updateNClob(String label, Reader value, long length) throws SQLException {
        throw refused("updateNClob");
    }

    @Override
    public void updateNCharacterStream(int column, Reader value) throws SQLException {
        throw refused("updateNCharacterStream");
    }

    @Override
    public void updateNCharacterStream(String label, Reader value) throws SQLException {
        throw refused("updateNCharacterStream");
    }

    @Override
    public void updateAsciiStream(int column, InputStream value) throws SQLException {
        throw refused("updateAsciiStream");
    }

    @Override
    public void updateBinaryStream(int column, InputStream value) throws SQLException {
        throw refused("updateBinaryStream");
    }

    @Override
    public void updateCharacterStream(int column, Reader value) throws SQLException {
        throw refused("updateCharacterStream");
    }

    @Override
    public void updateAsciiStream(String label, InputStream value) throws SQLException {
        throw refused("updateAsciiStream");
    }

    @Override
    public void updateBinaryStream(String label, InputStream value) throws SQLException {
        throw refused("updateBinaryStream");
    }

    @Override
    public void updateCharacterStream(String label, Reader value) throws SQLException {
        throw refused("updateCharacterStream");
    }

    @Override
    public void updateBlob(int column, InputStream value) throws SQLException {
        throw refused("updateBlob");
    }

    @Override
    public void updateBlob(String label, InputStream value) throws SQLException {
        throw refused("updateBlob");
    }

    @Override
    public void updateClob(int column, Reader value) throws SQLException {
        throw refused("updateClob");
    }

    @Override
    public void updateClob(String label, Reader value) throws SQLException {
        throw refused("updateClob");
    }

    @Override
    public void updateNClob(int column, Reader value) throws SQLException {
        throw refused("updateNClob");
    }

    @Override
    public void updateNClob(String label, Reader value) throws SQLException {
        throw refused("updateNClob");
    }
}
