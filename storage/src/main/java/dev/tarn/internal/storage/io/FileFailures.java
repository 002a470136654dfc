package dev.tarn.internal.storage.io;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Failures;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.stream.Stream;

/** Words the failures of file stores and of the libraries above them, which report damage and missing files in many ways. */
public final class FileFailures {
    private FileFailures() {}

    /** Describes a failure to read {@code what}, such as "manifest x". */
    public static TarnException reading(String what, Throwable failure) {
        if (!(failure instanceof TarnException) && isInterruption(failure)) {
            return interrupted();
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TarnException
                    || cause instanceof OutOfMemoryError
                    || cause instanceof NoClassDefFoundError) {
                return Failures.translate(cause);
            }
            if (cause instanceof StoreFailure || cause instanceof SocketException) {
                return new TarnException(ErrorKind.IO, "Cannot read %s: %s".formatted(what, reason(failure)), failure);
            }
            if (cause instanceof FileNotFoundException || cause instanceof FileSystemException) {
                return new TarnException(
                        ErrorKind.IO,
                        "Cannot read %s: %s. If the table was dropped or its snapshot expired meanwhile, run the statement again."
                                .formatted(what, reason(failure)),
                        failure);
            }
        }
        return new TarnException(
                ErrorKind.CORRUPT_FILE,
                "Cannot read %s, which seems to be damaged: %s".formatted(what, reason(failure)),
                failure);
    }

    /** Describes a failure to write to a table. */
    public static TarnException writing(String table, Exception failure) {
        if (!(failure instanceof TarnException) && isInterruption(failure)) {
            return interrupted();
        }
        TarnException known = Failures.translate(failure);
        if (failure instanceof TarnException || (known.kind() != ErrorKind.IO && known.kind() != ErrorKind.INTERNAL)) {
            return known;
        }
        ErrorKind ofData = failure instanceof ArithmeticException ? ErrorKind.OUT_OF_RANGE : ErrorKind.INVALID_DATA;
        return new TarnException(
                known.kind() == ErrorKind.IO ? ErrorKind.IO : ofData,
                "Cannot write to table %s: %s".formatted(table, reason(failure)),
                failure);
    }

    public static boolean isMissingFile(Throwable failure) {
        return causes(failure)
                .anyMatch(cause -> cause instanceof FileNotFoundException || cause instanceof NoSuchFileException);
    }

    /** Returns whether this thread has been interrupted. Libraries then fail in many ways, and some clear its flag. */
    public static boolean isInterruption(Throwable failure) {
        return Thread.currentThread().isInterrupted()
                || causes(failure).anyMatch(InterruptedException.class::isInstance);
    }

    /** Returns a failure, its cause, and so on. */
    public static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    /** Returns the first line of the innermost message. */
    public static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = root instanceof FileSystemException ? root.toString() : root.getMessage();
        return message == null
                ? root.getClass().getSimpleName()
                : message.strip().lines().findFirst().orElse("");
    }

    /** Words the failure to write or remove one of Tarn's own files. */
    public static TarnException changing(Location path, IOException cause) {
        return new TarnException(ErrorKind.IO, "Cannot change %s: %s".formatted(path, reason(cause)), cause);
    }

    private static TarnException interrupted() {
        Thread.currentThread().interrupt();
        return Failures.cancelled();
    }
}
