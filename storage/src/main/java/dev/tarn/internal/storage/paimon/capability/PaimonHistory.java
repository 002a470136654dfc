package dev.tarn.internal.storage.paimon.capability;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.history.SystemTables;
import dev.tarn.internal.storage.paimon.history.TableTail;
import dev.tarn.internal.storage.paimon.history.Versions;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.write.History;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.lake.Tail;
import dev.tarn.internal.vector.table.lake.Versioned;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.consumer.ConsumerManager;
import org.jspecify.annotations.Nullable;

/** The snapshots, tags and consumers of a Paimon table. */
record PaimonHistory(PaimonTable table) implements Versioned {

    @Override
    public Mark mark() {
        return Versions.markOf(table);
    }

    @Override
    public LakeTable at(Mark mark) {
        return new PaimonLakeTable(new Versions(table).at(mark));
    }

    @Override
    public LakeTable at(String version) {
        return new PaimonLakeTable(new Versions(table).at(version));
    }

    @Override
    public LakeTable at(Instant time) {
        return new PaimonLakeTable(new Versions(table).at(time));
    }

    @Override
    public Table systemTable(String kind, boolean isEarlier, @Nullable String maintenanceError, ZoneId zone) {
        return SystemTables.open(table, kind, isEarlier, maintenanceError, zone);
    }

    @Override
    public Table changes(@Nullable String kind, String after, String upTo) {
        return SystemTables.changes(table, kind, after, upTo);
    }

    @Override
    public Table tailColumns() {
        return TableTail.columnsOf(table);
    }

    @Override
    public Tail follow(Supplier<LakeTable> latest, String consumer, Map<String, Long> offsets) {
        return new TableTail(() -> PaimonLakeTable.unwrap(latest.get()), consumer, offsets);
    }

    @Override
    public void resetConsumer(String consumer, @Nullable Long nextSnapshot) {
        ConsumerManager consumers = new ConsumerManager(
                table.definition().files(), table.definition().location());
        List<String> ids = consumers.listAllIds();
        if (!ids.contains(consumer)) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "Table %s has no consumer '%s'.%s"
                            .formatted(table.name(), consumer, Suggestions.didYouMean(consumer, ids)));
        }
        if (nextSnapshot == null) {
            consumers.deleteConsumer(consumer);
        } else {
            consumers.resetConsumer(consumer, new Consumer(nextSnapshot));
        }
    }

    @Override
    public void createTag(String tag, @Nullable Long snapshot, @Nullable String timeRetained) {
        new History(table).createTag(tag, snapshot, timeRetained);
    }

    @Override
    public void deleteTag(String tag) {
        new History(table).deleteTag(tag);
    }

    @Override
    public void rollbackTo(String tag) {
        new History(table).rollbackTo(tag);
    }

    @Override
    public void rollbackTo(long snapshot) {
        new History(table).rollbackTo(snapshot);
    }
}
