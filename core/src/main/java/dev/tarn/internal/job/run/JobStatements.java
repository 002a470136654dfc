package dev.tarn.internal.job.run;

import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.job.Attempt;
import dev.tarn.internal.job.Job;
import dev.tarn.internal.job.JobEngine;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Gives each run of a job a session of its own, in the workload group for jobs. */
public final class JobStatements implements JobEngine {

    private final Supplier<Client> connecting;
    private final Catalogs catalogs;
    private final Set<Client> sessions = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    public JobStatements(Supplier<Client> connecting, Catalogs catalogs) {
        this.connecting = connecting;
        this.catalogs = catalogs;
    }

    @Override
    public Facts inspect(Job job, LocalDateTime tick) {
        List<Facts> facts = new ArrayList<>();
        inSession(job, (client, context) -> facts.add(new TickPlanner(context, job, tick).inspect()));
        return facts.get(0);
    }

    @Override
    public void run(Job job, Attempt attempt) {
        inSession(job, (client, context) -> {
            context.admit(GroupSettings.JOBS, true);
            try (Arena memory = context.budget().newArena()) {
                new TickRunner(client.changes(), context, job, attempt, memory).run();
            }
        });
    }

    private void inSession(Job job, BiConsumer<Client, StatementContext> work) {
        Client client = connecting.get();
        sessions.add(client);
        try (client) {
            if (stopped) {
                throw Failures.cancelled();
            }
            client.use(job.database());
            client.set("time_zone", job.zone().getId());
            client.set("query_timeout", job.settings().timeout().toString());
            client.set("workload_group", GroupSettings.JOBS);
            client.set("hold_snapshots", "false");
            client.begin(job.sql(), cursor -> {}, context -> work.accept(client, context))
                    .drain();
        } finally {
            sessions.remove(client);
        }
    }

    @Override
    public Optional<LakeTable> table(String name) {
        return catalogs.pin(TableName.of(name));
    }

    @Override
    public void stop() {
        stopped = true;
        sessions.forEach(Client::close);
    }
}
