package dev.tarn.internal.statement;

import dev.tarn.internal.settings.SettingText;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.table.lake.Maintainable;
import dev.tarn.internal.vector.table.lake.Purge;
import dev.tarn.internal.vector.table.lake.Retention;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import dev.tarn.internal.workload.BackgroundMaintenance;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries out a procedure that tidies a table up, and reports what it removed as rows. */
public record MaintenanceRunner(SnapshotLeases leases, BackgroundMaintenance background, PurgeRunner purges) {

    /** As in Paimon. It is what protects the writes of other engines. */
    private static final Duration ORPHAN_AGE = Duration.ofDays(1);

    /** Enough for the lookups and checkpoints of a busy engine. */
    private static final Duration PURGE_WAIT = Duration.ofSeconds(5);

    void run(StatementContext context, WriteStatement.Maintenance call) {
        Maintainable table = call.table().maintainable();
        if (call instanceof WriteStatement.ExpireSnapshots expire) {
            Retention retention = new Retention(
                    expire.retainMax(), expire.retainMin(), timeOf(context, expire.olderThan()), expire.maxDeletes());
            long expired = table.expireSnapshots(retention, leases, context.cursor()::checkNotCancelled);
            context.stream(ConstantPlans.of(
                    List.of(new Field("expired_snapshots", Type.Scalar.BIGINT)), List.of(List.of(expired))));
        } else if (call instanceof WriteStatement.ExpirePartitions expire) {
            context.stream(ConstantPlans.of(
                    "expired_partition",
                    table.expirePartitions(
                            expire.options(), context.environment().zone())));
        } else if (call instanceof WriteStatement.RemoveOrphans remove) {
            Instant olderThan = orphansBefore(context, remove.olderThan());
            context.stream(ConstantPlans.of(
                    List.of(new Field("file", Type.Scalar.VARCHAR), new Field("bytes", Type.Scalar.BIGINT)),
                    table.removeOrphans(olderThan, remove.dryRun()).entrySet().stream()
                            .map(file -> List.<Object>of(file.getKey(), file.getValue()))
                            .toList()));
        } else if (call instanceof WriteStatement.Purge purge) {
            Duration maxWait = purge.maxWait() == null
                    ? PURGE_WAIT
                    : new SettingText("max_wait", purge.maxWait().strip()).durationOrZero();
            purges.run(
                    context,
                    call.table(),
                    new Purge.Options(maxWait, orphansBefore(context, purge.olderThan()), purge.ignoreReplicas()));
        } else if (call instanceof WriteStatement.ResetConsumer reset) {
            call.table().versioned().resetConsumer(reset.consumer(), reset.nextSnapshot());
        } else if (call instanceof WriteStatement.Maintain maintain) {
            background.ask(call.table(), maintain.enabled());
        } else {
            throw ChangeRunner.unknown(call);
        }
    }

    private static Instant orphansBefore(StatementContext context, @Nullable Expr olderThan) {
        return Objects.requireNonNullElse(
                timeOf(context, olderThan), context.environment().now().minus(ORPHAN_AGE));
    }

    private static @Nullable Instant timeOf(StatementContext context, @Nullable Expr time) {
        return time != null && context.evaluate(time) instanceof Long micros
                ? Instant.EPOCH.plus(micros, ChronoUnit.MICROS)
                : null;
    }
}
