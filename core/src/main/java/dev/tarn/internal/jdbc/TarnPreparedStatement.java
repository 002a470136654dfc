package dev.tarn.internal.jdbc;

import dev.tarn.internal.jdbc.refusal.RefusingPreparedStatement;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.sql.statement.Description;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL with values for its markers. Nothing is kept per statement, because the engine's plan cache serves all connections. */
final class TarnPreparedStatement extends TarnStatement implements RefusingPreparedStatement {
    private static final Object UNSET = new Object();

    private final String sql;
    private final @Nullable Object[] values;

    TarnPreparedStatement(TarnConnection connection, String sql, int parameterCount) {
        super(connection);
        this.sql = sql;
        this.values = new Object[parameterCount];
        Arrays.fill(values, UNSET);
    }

    @Override
    public boolean execute() throws SQLException {
        return run(sql, parameters());
    }

    @Override
    public void addBatch() throws SQLException {
        addBatch(sql, parameters());
    }

    @Override
    public void addBatch(String otherSql) throws SQLException {
        throw SqlErrors.misuse("A prepared statement runs only its own SQL");
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        return new TarnParameterMetaData(describe().parameters());
    }

    private Description describe() throws SQLException {
        checkOpen();
        Client client = connection().client();
        return SqlErrors.call(() -> client.describe(sql));
    }

    @Override
    public void setArray(int index, java.sql.@Nullable Array value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setNString(int index, @Nullable String value) throws SQLException {
        setObject(index, value);
    }

    private List<@Nullable Object> parameters() throws SQLException {
        List<@Nullable Object> parameters = Arrays.asList(values.clone());
        if (parameters.contains(UNSET)) {
            throw SqlErrors.misuse("Parameter %d has no value".formatted(parameters.indexOf(UNSET) + 1));
        }
        return parameters;
    }

    @Override
    public boolean execute(String otherSql) throws SQLException {
        throw SqlErrors.misuse("A prepared statement runs only its own SQL");
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return asQuery(this::execute);
    }

    @Override
    public int executeUpdate() throws SQLException {
        return JdbcValues.count(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        execute();
        return requireUpdateCount();
    }

    /** A value may widen the type of a column that is computed from it, so a result has the last word. */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        ResultSet rows = getResultSet();
        return rows == null
                ? describe().columns().map(TarnResultSetMetaData::new).orElse(null)
                : rows.getMetaData();
    }

    @Override
    public void clearParameters() {
        Arrays.fill(values, UNSET);
    }

    private void set(int index, @Nullable Object parameter) throws SQLException {
        checkOpen();
        if (index < 1 || index > values.length) {
            throw SqlErrors.misuse(
                    "There is no parameter %d: the statement has %d, numbered from 1".formatted(index, values.length));
        }
        values[index - 1] = parameter;
    }

    private void setAs(int index, @Nullable Object value, int sqlType, @Nullable Integer scale) throws SQLException {
        Object given = ParameterValues.of(value, null);
        ZoneId zone = connection().zone();
        set(
                index,
                given == null
                        ? null
                        : SqlErrors.call(() -> ParameterValues.convert(given, JdbcType.named(sqlType), scale, zone)));
    }

    /** The value's class decides its type, and the statement converts it as it would a literal. */
    @Override
    public void setObject(int index, @Nullable Object value) throws SQLException {
        set(index, ParameterValues.of(value, null));
    }

    /** A decimal keeps its digits, though JDBC would allow rounding it to a whole number. */
    @Override
    public void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
        setAs(index, value, sqlType, null);
    }

    @Override
    public void setObject(int index, @Nullable Object value, int sqlType, int scale) throws SQLException {
        setAs(index, value, sqlType, scale);
    }

    @Override
    public void setObject(int index, @Nullable Object value, SQLType sqlType) throws SQLException {
        setAs(index, value, sqlType.getVendorTypeNumber(), null);
    }

    @Override
    public void setObject(int index, @Nullable Object value, SQLType sqlType, int scale) throws SQLException {
        setAs(index, value, sqlType.getVendorTypeNumber(), scale);
    }

    /** NULL is the same in every type, and takes the one that its place needs. */
    @Override
    public void setNull(int index, int sqlType) throws SQLException {
        setObject(index, null);
    }

    @Override
    public void setNull(int index, int sqlType, String typeName) throws SQLException {
        setObject(index, null);
    }

    @Override
    public void setBoolean(int index, boolean value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setByte(int index, byte value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setShort(int index, short value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setInt(int index, int value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setLong(int index, long value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setFloat(int index, float value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setDouble(int index, double value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setString(int index, @Nullable String value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setBytes(int index, byte @Nullable [] value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setDate(int index, @Nullable Date value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setTime(int index, @Nullable Time value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        set(index, ParameterValues.of(value, calendar));
    }

    @Override
    public void setTime(int index, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        set(index, ParameterValues.of(value, calendar));
    }

    @Override
    public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar) throws SQLException {
        set(index, ParameterValues.of(value, calendar));
    }
}
