package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.table.WholeFiles;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;

/**
 * Indexes data files by reading them back after their commit, so that there is one way to do it whoever wrote them. Its methods block.
 *
 * <p>A build takes no lock, since two that race publish the same bytes. It announces itself, and only then chooses among the files of
 * the latest snapshot. So a purge has to wait only for the builds that were announced before its own commit.
 */
public final class Indexer {
    private final TableDefinition table;
    private final WriteContext context;

    public Indexer(TableDefinition table, WriteContext context) {
        this.table = table;
        this.context = context;
    }

    /** Builds what some indexes lack or cannot open. */
    public void buildAll(Predicate<InvertedIndex> wanted) {
        check(build(latest -> {
            List<IndexDefinition.Resolved> indexes = latest.definition().indexes().stream()
                    .filter(each -> wanted.test(each.index()))
                    .toList();
            return largestFirst(new IndexCensus(latest, indexes).missingOrUnreadable(context));
        }));
    }

    /** Indexes the files that some commits have added, unless they have been replaced already. */
    public void buildAfter(List<PaimonTable> commits) {
        // They were made where a new table is staged, so all its files are theirs.
        if (commits.stream().anyMatch(commit -> !commit.directory().equals(table.directory()))) {
            buildAll(any -> true);
            return;
        }
        long first = commits.stream().mapToLong(PaimonTable::snapshotId).min().orElseThrow();
        Set<Snapshot> own = commits.stream().map(PaimonTable::snapshot).collect(Collectors.toSet());
        check(build(latest -> largestFirst(IndexCensus.missingAmong(
                latest.definition(),
                AddedFiles.since(first, own::contains, latest).orElse(List.of())))));
    }

    /** So the workers end together. */
    private static List<IndexTarget> largestFirst(List<IndexTarget> targets) {
        return targets.stream()
                .sorted(Comparator.comparingLong(IndexTarget::dataBytes).reversed())
                .toList();
    }

    /** Leaves out the files that cannot have an index. */
    static List<IndexTarget> possible(PaimonTable table, List<IndexTarget> targets) {
        WholeFiles files =
                new WholeFiles(table, new ScanRequest(List.of(), List.of(), null, Set.of(), new ScanMetrics()));
        return targets.stream()
                .filter(target ->
                        files.canOpen(target.file()) && target.place().subject().fitsAnIndex())
                .toList();
    }

    /** Builds what {@code choice} picks of the table as it is now, in that order, and returns why any failed. */
    @SuppressWarnings("try")
    Map<IndexPlace, TarnException> build(Function<PaimonTable, List<IndexTarget>> choice) {
        context.checkCancelled();
        try (HeldLock announcement = table.locks().announce(TableLocks.Activity.INDEXING)) {
            PaimonTable latest = table.latest();
            List<IndexTarget> targets = possible(latest, choice.apply(latest));
            return targets.isEmpty() ? Map.of() : build(latest, targets);
        } catch (IOException | RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    private Map<IndexPlace, TarnException> build(PaimonTable chosen, List<IndexTarget> targets) throws IOException {
        Map<IndexPlace, TarnException> failures = new HashMap<>();
        Optional<PaimonTable> after;
        try {
            makeDirectories(targets);
            failures.putAll(new IndexBuilds(chosen, context).run(targets));
            // A purge removes all drafts, since it cannot tell whose they are.
            List<IndexTarget> lost = targets.stream()
                    .filter(target -> failures.containsKey(target.place())
                            && FileFailures.isMissingFile(failures.get(target.place())))
                    .toList();
            if (!lost.isEmpty()) {
                lost.forEach(target -> failures.remove(target.place()));
                failures.putAll(new IndexBuilds(chosen, context).run(lost));
            }
        } finally {
            after = new IndexSweep(chosen.definition()).afterBuild();
        }
        if (!failures.isEmpty()) {
            // What has been dropped or replaced meanwhile needs no index.
            failures.keySet()
                    .retainAll(after.stream()
                            .flatMap(now ->
                                    IndexTarget.of(
                                            now.definition(), now.definition().indexes(), now.liveFiles())
                                            .stream())
                            .map(IndexTarget::place)
                            .collect(Collectors.toSet()));
        }
        return failures;
    }

    private void makeDirectories(List<IndexTarget> targets) throws IOException {
        if (!table.files().isObjectStore()) {
            for (String index : targets.stream()
                    .map(target -> target.place().index())
                    .distinct()
                    .toList()) {
                table.files()
                        .store()
                        .makeDirectory(IndexPlace.root(table.location()).child(index));
            }
        }
    }

    /** Throws unless there are none. */
    void check(Map<IndexPlace, TarnException> failures) {
        if (!failures.isEmpty()) {
            TarnException first = Collections.min(
                            failures.entrySet(), Map.Entry.comparingByKey(Comparator.comparing(IndexPlace::name)))
                    .getValue();
            throw new TarnException(
                    first.kind(),
                    "Cannot index %s of table %s. %s"
                            .formatted(
                                    failures.size() == 1 ? "a file" : failures.size() + " files",
                                    table.name(),
                                    first.getMessage()),
                    first);
        }
    }
}
