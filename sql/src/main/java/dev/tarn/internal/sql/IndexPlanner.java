package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.sql.syntax.AlterClause;
import dev.tarn.internal.sql.syntax.IndexCommand;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.change.Alteration;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Plans the statements about indexes. An index changes no row, so a materialized view may have them too. */
final class IndexPlanner {
    /** Looking for an index opens each table. */
    private static final int MOST_TABLES_SEARCHED = 200;

    private final WritePlanner tables;
    private final QueryResolver resolver;

    IndexPlanner(WritePlanner tables, QueryResolver resolver) {
        this.tables = tables;
        this.resolver = resolver;
    }

    static boolean takes(AlterClause clause) {
        return clause instanceof AlterClause.AddIndex || clause instanceof AlterClause.DropIndex;
    }

    Statement plan(IndexCommand command) {
        if (command instanceof IndexCommand.Create create) {
            return new Statement.Write(alter("CREATE INDEX", create.table(), List.of(create.clause())));
        } else if (command instanceof IndexCommand.Drop drop) {
            return new Statement.Write(
                    drop.table() == null
                            ? dropAnywhere(drop.clause())
                            : alter("DROP INDEX", drop.table(), List.of(drop.clause())));
        } else if (command instanceof IndexCommand.Build build) {
            LakeTable table = tables.stored(build.table());
            if (build.name() != null
                    && IndexDeclarations.find(table.indexes(), build.name().getSimple())
                            .isEmpty()) {
                throw missing(table, build.name());
            }
            List<String> built = build.name() == null
                    ? table.indexes().stream().map(InvertedIndex::name).toList()
                    : List.of(build.name().getSimple());
            return new Statement.Write(new WriteStatement.ChangeIndexes("BUILD INDEX", table, List.of(), built));
        }
        return new Statement.ShowIndexes(tables.stored(((IndexCommand.Show) command).table()));
    }

    WriteStatement alter(String verb, SqlIdentifier name, List<AlterClause> clauses) {
        if (!clauses.stream().allMatch(IndexPlanner::takes)) {
            throw SqlError.invalid(
                    name.getParserPosition(),
                    "Change indexes in a statement of their own, apart from columns and options.");
        }
        LakeTable table = tables.stored(name);
        List<InvertedIndex> indexes = new ArrayList<>(table.indexes());
        List<Alteration> alterations = new ArrayList<>();
        List<String> built = new ArrayList<>();
        for (AlterClause clause : clauses) {
            if (clause instanceof AlterClause.AddIndex add) {
                InvertedIndex index =
                        IndexDeclarations.declare(add.index(), table.schema().fields(), resolver);
                built.add(index.name());
                if (isNew(index, add, indexes)) {
                    IndexDeclarations.add(index, indexes, add.index());
                    alterations.add(new Alteration.AddIndex(index));
                }
            } else {
                AlterClause.DropIndex drop = (AlterClause.DropIndex) clause;
                Optional<InvertedIndex> index =
                        IndexDeclarations.find(indexes, drop.name().getSimple());
                if (index.isPresent()) {
                    indexes.remove(index.get());
                    alterations.add(new Alteration.DropIndex(index.get().name()));
                } else if (!drop.ifExists()) {
                    throw missing(table, drop.name());
                }
            }
        }
        return new WriteStatement.ChangeIndexes(verb, table, alterations, built);
    }

    /**
     * Asking again for the very index that is there resumes its build. That succeeds even when nothing is left to build, since
     * other writers decide that from one moment to the next.
     */
    private static boolean isNew(InvertedIndex index, AlterClause.AddIndex add, List<InvertedIndex> indexes) {
        return IndexDeclarations.find(indexes, index.name())
                .filter(old -> add.ifNotExists()
                        || (old.hasTargetOf(index)
                                && (index.comment() == null || index.comment().equals(old.comment()))))
                .isEmpty();
    }

    /** In Postgres and DuckDB, an index is named within its database. */
    private WriteStatement dropAnywhere(AlterClause.DropIndex drop) {
        SqlIdentifier name = drop.name();
        TableName index = tables.qualify(name);
        List<String> candidates = resolver.relations().tablesOf(index.database());
        if (candidates.size() > MOST_TABLES_SEARCHED) {
            throw SqlError.invalid(
                    name.getParserPosition(),
                    "The database has more than %d tables. Name the index's table, as in DROP INDEX name ON table."
                            .formatted(MOST_TABLES_SEARCHED));
        }
        List<String> owners = candidates.stream()
                .filter(table -> hasIndex(new TableName(index.database(), table), index.table()))
                .toList();
        if (owners.size() > 1) {
            throw SqlError.invalid(
                    name.getParserPosition(),
                    "The tables %s each have an index '%s'. Name one, as in DROP INDEX name ON table."
                            .formatted(String.join(", ", owners), index.table()));
        }
        if (!owners.isEmpty()) {
            int last = name.names.size() - 1;
            return alter(
                    "DROP INDEX",
                    name.setName(last, owners.get(0)),
                    List.of(new AlterClause.DropIndex(name.getComponent(last), drop.ifExists())));
        }
        if (drop.ifExists()) {
            return new WriteStatement.NoSuchIndex();
        }
        throw new SqlError(
                ErrorKind.NOT_FOUND,
                name.getParserPosition(),
                "No table of database '%s' has an index '%s'.".formatted(index.database(), index.table()));
    }

    /** A table that Tarn does not support has no index that it could drop. */
    private boolean hasIndex(TableName table, String index) {
        try {
            return resolver.relations().pin(table, SqlParserPos.ZERO) instanceof LakeTable stored
                    && IndexDeclarations.find(stored.indexes(), index).isPresent();
        } catch (SqlError unsupportedOrGone) {
            return false;
        }
    }

    private static SqlError missing(LakeTable table, SqlIdentifier name) {
        return new SqlError(
                ErrorKind.NOT_FOUND,
                name.getParserPosition(),
                "Table %s has no index '%s'.%s"
                        .formatted(
                                table.name(),
                                name.getSimple(),
                                Suggestions.didYouMean(
                                        name.getSimple(),
                                        table.indexes().stream()
                                                .map(InvertedIndex::name)
                                                .toList())));
    }
}
