package dev.tarn;

import dev.tarn.internal.distributed.Distributor;
import dev.tarn.internal.distributed.TaskRunner;
import dev.tarn.internal.host.HostTables;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.session.PageRunner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.arrow.vector.VectorSchemaRoot;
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

    /**
     * Returns one page of a query that ends in ORDER BY. All pages read the snapshots that the first one did, so no row is skipped or repeated.
     *
     * @param size the most rows, from 1 to 100,000; it may differ from page to page
     * @param token null for the first page, and then the last page's {@link Page#nextToken}, which any process may have made
     * @throws dev.tarn.error.TarnException of kind {@code INVALID_DATA} for a token that is damaged or another query's, and {@code SNAPSHOT_EXPIRED} for one that is too old
     */
    public Page page(String sql, int size, @Nullable String token, @Nullable Object... parameters) {
        List<PageRunner.Outcome> page = new ArrayList<>();
        Cursor ended = PageRunner.run(client, sql, listOf(parameters), size, token, page::add);
        return new Page(ended, page.get(0));
    }

    /**
     * Plans a query for many machines, and pins its tables' snapshots. It reads their rows only for a PIVOT that does not list its columns.
     *
     * @param tasks how many should share a large table, from 1 to 10,000. A query that relies on its buckets has at most one for each.
     * @throws dev.tarn.error.TarnException of kind {@code UNSUPPORTED}, naming what cannot be distributed
     */
    public DistributedQuery distribute(String sql, int tasks, @Nullable Object... parameters) {
        return new DistributedQuery(Distributor.plan(client, sql, listOf(parameters), tasks));
    }

    /**
     * Runs a task of any stage but the last. It reads all its input first, and then computes pieces as they are asked for. Close the session to give up before their end.
     */
    public Iterator<DistributedQuery.Piece> send(
            DistributedQuery.Stage stage, int task, Iterator<DistributedQuery.Piece> input) {
        return map(
                TaskRunner.send(client, stage.fragment(false), task, deliveries(input)),
                sent -> new DistributedQuery.Piece(sent.fragment(), sent.task(), sent.rows()));
    }

    /** Runs a task of the last stage, and returns its share of the rows, which the caller must close. */
    public Result finish(DistributedQuery.Stage stage, int task, Iterator<DistributedQuery.Piece> input) {
        return new Result(TaskRunner.start(client, stage.fragment(true), task, deliveries(input)));
    }

    private static Iterator<TaskRunner.Delivery> deliveries(Iterator<DistributedQuery.Piece> pieces) {
        return map(pieces, piece -> new TaskRunner.Delivery(piece.stage(), piece.task(), piece.rows()));
    }

    private static <A, B> Iterator<B> map(Iterator<A> all, Function<A, B> change) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(all, Spliterator.ORDERED), false)
                .map(change)
                .iterator();
    }

    /** Lets this session's queries read a copy of some records as a table, with a column for each component. It hides, or replaces, any table of that name. */
    public <R extends Record> void register(String name, Class<R> type, Iterable<? extends R> records) {
        client.register(name, (zone, budget, heap) -> HostTables.ofRecords(name, type, records, zone, budget, heap));
    }

    /** Does the same for Arrow batches with equal columns. They stay the caller's to close. */
    public void register(String name, VectorSchemaRoot batch, VectorSchemaRoot... more) {
        Iterator<VectorSchemaRoot> all =
                Stream.concat(Stream.of(batch), Stream.of(more)).iterator();
        client.register(
                name, (zone, budget, heap) -> HostTables.ofArrow(name, batch.getSchema(), all, zone, budget, heap));
    }

    /** Forgets a registered table, and returns whether there was one. */
    public boolean unregister(String name) {
        return client.unregister(name);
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
     * Cancels the statements that this session is running, and returns at once. Each throws a {@link dev.tarn.error.TarnException} of kind {@code CANCELLED} on its own thread, and has changed nothing. A write whose commit has begun returns as usual instead. Later statements are not affected.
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
