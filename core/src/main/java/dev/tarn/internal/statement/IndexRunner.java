package dev.tarn.internal.statement;

import dev.tarn.internal.sql.parse.Parser;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.lake.Indexes;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries out the statements about indexes. */
record IndexRunner(StatementContext context, WriteExecutor writes) {
    private static final List<Field> LISTING = List.of(
            new Field("name", Type.Scalar.VARCHAR),
            new Field("target", Type.Scalar.VARCHAR),
            new Field("indexed_files", Type.Scalar.BIGINT),
            new Field("files", Type.Scalar.BIGINT),
            new Field("bytes", Type.Scalar.BIGINT),
            new Field("comment", Type.Scalar.VARCHAR));

    /** The definition commits first, under the table's lock. The build then holds up no writer, and one that stops can be resumed. */
    void change(WriteStatement statement, Supplier<Statement> planning) {
        context.checkWritable(statement.verb());
        if (!(statement instanceof WriteStatement.ChangeIndexes first)) {
            return;
        }
        Indexes indexes = first.table().maintainable().indexes();
        if (!first.alterations().isEmpty()) {
            writes.change(
                    context,
                    first,
                    () -> replanned(first, planning),
                    each -> each.table().writable().alter(((WriteStatement.ChangeIndexes) each).alterations()));
            indexes.removeDropped();
        }
        if (!first.built().isEmpty()) {
            indexes.build(first.built(), context.writeContext());
        }
    }

    /** Another statement may have dropped the index meanwhile, which leaves nothing to do. */
    private static WriteStatement.OnTable replanned(WriteStatement.ChangeIndexes first, Supplier<Statement> planning) {
        return ((Statement.Write) planning.get()).statement() instanceof WriteStatement.ChangeIndexes again
                ? again
                : new WriteStatement.ChangeIndexes(first.verb(), first.table(), List.of(), List.of());
    }

    static BoundPlan list(LakeTable table) {
        return ConstantPlans.of(
                LISTING,
                table.maintainable().indexes().coverage().stream()
                        .map(coverage -> Arrays.<@Nullable Object>asList(
                                coverage.index().name(),
                                coverage.index().target(table.schema().fields(), Parser::spellName),
                                coverage.indexedFiles(),
                                coverage.files(),
                                coverage.bytes(),
                                coverage.index().comment()))
                        .toList());
    }
}
