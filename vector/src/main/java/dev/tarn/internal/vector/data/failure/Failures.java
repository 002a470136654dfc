package dev.tarn.internal.vector.data.failure;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Brings whatever was thrown into the form that users see. */
public final class Failures {
    private static final String HEAP_FULL_MESSAGE =
            "The JVM is out of memory: its heap was full. Raise -Xmx, or lower heap_limit to leave the application more of it.";

    /** Made beforehand, for when the heap has no room even for an exception. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final TarnException HEAP_FULL = heapFull();

    private static final long RETRY_NANOS = 50_000_000;
    private static final int MOST_RETRIES = 100;

    private Failures() {}

    /** Returns the {@link TarnException} inside {@code failure}, or wraps it in one of a fitting kind. */
    public static TarnException translate(Throwable failure) {
        try {
            return classify(failure);
        } catch (OutOfMemoryError e) {
            return HEAP_FULL;
        }
    }

    private static TarnException classify(Throwable failure) {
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
            Optional<TarnException> unloaded = cause instanceof Error error
                    ? NativeLibrary.explain(error).or(() -> LibraryClash.explain(error))
                    : Optional.empty();
            if (unloaded.isPresent()) {
                return unloaded.get();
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

    static TarnException heapFull() {
        return new TarnException(ErrorKind.OUT_OF_MEMORY, HEAP_FULL_MESSAGE);
    }

    public static TarnException cancelled() {
        return new TarnException(ErrorKind.CANCELLED, "The statement was cancelled");
    }

    /** Takes a step that others wait for, again and again while the heap is too full for it. It must be safe to repeat. */
    public static void insist(Runnable step) {
        for (int attempt = 0; ; attempt++) {
            try {
                step.run();
                return;
            } catch (OutOfMemoryError e) {
                // The heap may be held by this very thread, so the wait has an end.
                if (attempt == MOST_RETRIES) {
                    throw e;
                }
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    /** Waits for a future on a caller's thread. Workers never wait: they yield. */
    public static <T> T await(Future<T> future) {
        try {
            long began = System.nanoTime();
            while (!future.isDone()) {
                HeapExhaustion.checkNotStalled(began);
                try {
                    return future.get(HeapExhaustion.LOOK_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillWaiting) {
                    // Look again.
                }
            }
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw cancelled();
        } catch (ExecutionException e) {
            throw translate(Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
