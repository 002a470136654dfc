package dev.tarn.error;

import org.jspecify.annotations.Nullable;

/** Any failure in Tarn. The message names the file, column or SQL position and, where there is one, the remedy. */
public final class TarnException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorKind kind;

    public TarnException(ErrorKind kind, String message) {
        this(kind, message, null);
    }

    public TarnException(ErrorKind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public ErrorKind kind() {
        return kind;
    }

    public String sqlState() {
        return kind.sqlState();
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
