package dev.tarn.internal.statement;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.lake.Lineage;
import dev.tarn.internal.vector.table.view.MaterializedView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The materialized views that hold rows made from a table, directly or through other views, or that once did. It plans
 * every view of every catalog, since the signposts that queries follow lead only to those that can answer a query.
 */
final class DependentViews {
    private final StatementContext context;
    private final List<Planned> candidates = new ArrayList<>();
    private final Deque<Dependent> ordered = new ArrayDeque<>();
    private final List<String> obstacles = new ArrayList<>();

    /** The plain views, behind any of which a query that does not plan may have the table. */
    private final List<String> plainViews = new ArrayList<>();

    record Dependent(TableName name, LakeTable view) {}

    /** @param failure why its query does not work, if it does not */
    private record Planned(
            TableName name,
            LakeTable view,
            Lookups lookups,
            @Nullable String failure) {
        Lineage lineage() {
            return view.maintainable().lineage();
        }
    }

    /** Blocks. */
    DependentViews(StatementContext context, LakeTable table) {
        this.context = context;
        Set<String> seen = new HashSet<>(Set.of(table.directory()));
        for (Catalogs.Place place : context.catalogs().allDatabases()) {
            plainViews.addAll(place.viewNames());
            for (String name : place.tables()) {
                TableName qualified = new TableName(place.prefix() + place.database(), name);
                find(qualified)
                        .filter(view -> MaterializedView.isOne(view) && seen.add(view.directory()))
                        .ifPresent(view -> candidates.add(plan(qualified, view)));
            }
        }
        leaveOutReplicas();
        Set<TableName> visited = new HashSet<>();
        visit(table, visited);
        Optional<String> id = table.maintainable().lineage().id();
        for (Planned planned : candidates) {
            if (id.filter(planned.lineage().sources()::contains).isPresent()) {
                add(planned, visited);
            }
        }
    }

    /** Returns each after all those that it reads. */
    List<Dependent> inOrder() {
        return List.copyOf(ordered);
    }

    /** Describes those that a refresh could not rid of erased rows. */
    List<String> obstacles() {
        return obstacles;
    }

    /** A replica cannot be purged. The purge of its source names it for as long as it has earlier snapshots. */
    private void leaveOutReplicas() {
        List<Planned> replicas = candidates.stream()
                .filter(each -> each.view().maintainable().isReplica())
                .toList();
        if (!replicas.isEmpty()) {
            Set<String> originals = candidates.stream()
                    .filter(each -> !replicas.contains(each))
                    .flatMap(each -> each.lineage().id().stream())
                    .collect(Collectors.toSet());
            candidates.removeIf(each -> replicas.contains(each)
                    && each.lineage().id().filter(originals::contains).isPresent());
        }
    }

    private Optional<LakeTable> find(TableName name) {
        context.cursor().checkNotCancelled();
        try {
            return context.catalogs().pin(name);
        } catch (TarnException e) {
            // Tarn has made no view that it cannot read.
            if (e.kind() == ErrorKind.UNSUPPORTED) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Planned plan(TableName name, LakeTable view) {
        Lookups lookups = new Lookups(context.catalog());
        try {
            boolean fits = new ViewFinder(context).plan(view, lookups).fitsTable();
            return new Planned(name, view, lookups, fits ? null : "It gives other columns than the view holds.");
        } catch (TarnException e) {
            context.cursor().checkNotCancelled();
            return new Planned(
                    name, view, lookups, e.getMessage().lines().findFirst().orElse(""));
        }
    }

    /** Depth first. A view is put in front once all that read it are placed. */
    private void visit(LakeTable source, Set<TableName> visited) {
        for (Planned planned : candidates) {
            if (planned.lookups().readsPastOf(source)) {
                obstacles.add("Materialized view %s reads the history of %s. Drop it."
                        .formatted(planned.view().name(), source.name()));
            }
            if (mayRead(planned, source)) {
                add(planned, visited);
            }
        }
    }

    private void add(Planned planned, Set<TableName> visited) {
        if (!visited.add(planned.name())) {
            return;
        }
        if (planned.failure() == null) {
            visit(planned.view(), visited);
            ordered.addFirst(new Dependent(planned.name(), planned.view()));
        } else {
            obstacles.add(
                    "Materialized view %s may hold its rows, and cannot be refreshed. Drop it. Its query fails: %s"
                            .formatted(planned.view().name(), planned.failure()));
        }
    }

    /** A query that fails may not have got as far as the table, or may know it by a name that it no longer has. */
    private boolean mayRead(Planned planned, LakeTable source) {
        if (planned.lookups().reads(source)) {
            return true;
        }
        String sql = MaterializedView.of(planned.view()).sql();
        return planned.failure() != null
                && (planned.lookups().missedAny()
                        || mentions(sql, source.name().substring(source.name().lastIndexOf('.') + 1))
                        || plainViews.stream().anyMatch(view -> mentions(sql, view)));
    }

    private static boolean mentions(String sql, String name) {
        return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                .matcher(sql)
                .find();
    }
}
