package dev.tarn;

import dev.tarn.internal.engine.Client;
import dev.tarn.internal.result.Cursor;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A current database, and the statements started under it. Thread-safe. */
public final class Session implements AutoCloseable {
    private final Client client;

    Session(Client client) {
        this.client = client;
    }

    /**
     * Runs one statement of any kind. A query starts, and its rows arrive as the result is read. Any other statement has taken effect when this returns.
     *
     * @param parameters a value for each {@code ?}: null, or of a class that {@link Row#get(int)} returns for a scalar
     * @return a result that the caller must close
     */
    public Result query(String sql, @Nullable Object... parameters) {
        return new Result(client.start(sql, listOf(parameters)));
    }

    /**
     * Runs one statement of any kind to its end, and drops the rows that it returns.
     *
     * @return how many rows it wrote
     */
    public long execute(String sql, @Nullable Object... parameters) {
        try (Cursor cursor = client.start(sql, listOf(parameters))) {
            cursor.drain();
            return cursor.updateCount().orElse(0);
        }
    }

    /** Java passes a lone {@code null} argument as the array itself. */
    private static List<@Nullable Object> listOf(@Nullable Object @Nullable [] parameters) {
        return parameters == null ? Collections.singletonList(null) : Arrays.asList(parameters);
    }

    /** Returns the database in which table names are looked up. {@code USE} changes it. */
    public String database() {
        return client.database();
    }

    /**
     * Cancels the statements that this session is running, and returns at once. Each throws a {@link TarnException} of kind {@code CANCELLED} on its own thread, and a write leaves its table as it was, unless its commit has begun. Later statements are not affected.
     */
    public void cancel() {
        client.cancel();
    }

    /** Returns what the session's latest statement has done so far, or nothing if none is running. */
    public Optional<Profile> progress() {
        return client.latest().map(Profile::new);
    }

    /** Cancels the session's statements and frees what they hold. */
    @Override
    public void close() {
        client.close();
    }
}
