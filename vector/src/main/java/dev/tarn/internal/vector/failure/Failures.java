package dev.tarn.internal.vector.failure;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Brings whatever was thrown into the form that users see. */
public final class Failures {
    private Failures() {}

    /** Returns the {@link TarnException} inside {@code failure}, or wraps it in one of a fitting kind. */
    public static TarnException translate(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TarnException known) {
                return known;
            }
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof InterruptedException) {
                return cancelled();
            }
            if (cause instanceof NoClassDefFoundError
                    && String.valueOf(cause.getMessage()).contains("org/apache/hadoop/")) {
                return new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "This needs Hadoop's classes. Add org.apache.hadoop:hadoop-client-api and hadoop-client-runtime to the class path.",
                        cause);
            }
            if (cause instanceof IOException) {
                return new TarnException(ErrorKind.IO, cause.toString(), cause);
            }
            if (cause instanceof OutOfMemoryError) {
                return new TarnException(
                        ErrorKind.OUT_OF_MEMORY, "The JVM is out of memory: " + cause.getMessage(), cause);
            }
        }
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return new TarnException(ErrorKind.INTERNAL, "Internal error: " + cause, cause);
    }

    public static TarnException cancelled() {
        return new TarnException(ErrorKind.CANCELLED, "The statement was cancelled");
    }

    /** Waits for a future on a caller's thread. Workers never wait: they yield. */
    public static <T> T await(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw cancelled();
        } catch (ExecutionException e) {
            throw translate(Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
