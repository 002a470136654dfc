package dev.tarn.error;

/** What went wrong, coarsely enough to branch on. Later releases may add kinds. */
public enum ErrorKind {
    /** The text is not SQL. */
    SYNTAX("42601"),
    /** The statement parses, but its types, arguments or options do not fit. */
    INVALID_STATEMENT("42000"),
    /** A database, table, column, function or file does not exist. */
    NOT_FOUND("42704"),
    /** A database or table of that name exists already. */
    ALREADY_EXISTS("42710"),
    /** Valid SQL, or a table feature, that Tarn does not support. */
    UNSUPPORTED("0A000"),
    /** A value cannot be parsed or converted. */
    INVALID_DATA("22000"),
    /** A number or a time does not fit its type. */
    OUT_OF_RANGE("22003"),
    /** A row breaks a constraint such as NOT NULL. */
    CONSTRAINT("23000"),
    /** A setting is unknown, or its value is invalid. */
    INVALID_SETTING("22023"),
    /** The API was called wrongly, for example after closing. */
    MISUSE("HY010"),
    /** A write was attempted on a read-only engine. */
    READ_ONLY("25006"),
    /** Another writer's commit conflicts with this one, which did not take effect. */
    CONFLICT("40001"),
    /** The snapshot that was being read has been expired by another engine. */
    SNAPSHOT_EXPIRED("72000"),
    /** The statement needs more memory than {@code memory_limit} leaves. */
    OUT_OF_MEMORY("53200"),
    /** The input is past one of the stated limits. */
    LIMIT_EXCEEDED("54000"),
    /** The statement was cancelled, or its thread interrupted. */
    CANCELLED("57014"),
    /** The statement ran past its timeout, and was stopped. */
    TIMEOUT("HYT00"),
    /** The statement did not begin, because its workload group's queue is full. It may be tried again. */
    BUSY("53300"),
    /** The statement names a file or a warehouse outside {@code allowed_directories}. */
    NOT_ALLOWED("42501"),
    /** Reading or writing a file failed. */
    IO("58030"),
    /** A file is truncated or damaged. */
    CORRUPT_FILE("XX001"),
    /** A fault in Tarn itself. */
    INTERNAL("XX000"),
    /** A purge did not finish, because a tag, a reader, a replica or the like still has what it would remove. */
    IN_USE("55006");

    private final String sqlState;

    ErrorKind(String sqlState) {
        this.sqlState = sqlState;
    }

    /** Returns the five-character SQLSTATE of this kind. */
    public String sqlState() {
        return sqlState;
    }
}
