package dev.tarn.internal.storage.format.inverted;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.sort.SortSink;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;

/** Builds an index file in short steps and bounded memory: it inverts a chunk of rows at a time, and leaves the rest to a spilling sort. */
public final class IndexBuilder {
    private static final List<SortKey> ORDER = List.of(new SortKey(0, false, false));

    private IndexBuilder() {}

    /**
     * Returns a reader of no rows that does the work. It leaves the stream open, and fails with an {@link UncheckedIOException} if that does.
     *
     * @param texts gives the column for every row of the data file in order, deleted ones too. If its text may depend on the time zone,
     *     a second column has it in another.
     */
    public static BatchReader start(
            IndexSubject subject, Function<Arena, BatchReader> texts, OutputStream out, Arena arena) {
        Arena inverting = arena.newChild();
        Inverter inverter = new Inverter(inverting);
        SortSink sort = new SortSink(
                List.of(Type.Scalar.VARBINARY), ORDER, new Spill(arena.budget().spillDirectory()), arena);
        BatchReader pieces = Inline.sequence(List.of(
                () -> Inline.through(Inline.scoped(texts, inverting), inverter),
                () -> Inline.through(() -> Poll.Done.DONE, inverter)));
        return Inline.sequence(List.of(
                () -> Inline.drain(pieces, sort.newIntake()),
                () -> {
                    inverting.close();
                    if (inverter.rows() != subject.rows()) {
                        throw new TarnException(
                                ErrorKind.CORRUPT_FILE,
                                "%s has %d rows, but its table says %d"
                                        .formatted(subject.name(), inverter.rows(), subject.rows()));
                    }
                    return Inline.until(sort::finishStep);
                },
                () -> write(sort.sorted(arena), new IndexWriter(out, arena), subject, inverter)));
    }

    private static BatchReader write(BatchReader pieces, IndexWriter writer, IndexSubject subject, Inverter inverter) {
        return Inline.until(() -> {
            try {
                if (pieces.poll() instanceof Poll.Ready ready) {
                    writer.add(ready.batch().column(0), ready.batch().rows());
                    return false;
                }
                writer.finish(subject, inverter.charactersMet(), inverter.dependsOnZone());
                return true;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
