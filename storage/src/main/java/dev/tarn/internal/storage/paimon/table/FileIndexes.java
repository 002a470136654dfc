package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.rows.PaimonPredicates;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.fileindex.FileIndexPredicate;
import org.apache.paimon.fileindex.FileIndexResult;
import org.apache.paimon.fileindex.bitmap.BitmapIndexResult;
import org.apache.paimon.fs.Path;
import org.apache.paimon.io.DataFilePathFactory;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.types.RowType;
import org.roaringbitmap.RoaringBitmap;

/** Asks Paimon's file indexes (bloom filter, bitmap, range bitmap) which rows of a file cannot match. For one scan. */
final class FileIndexes {
    private final TableDefinition table;
    private final Constraint constraint;
    private final Map<SchemaMapping, Optional<Predicate>> predicates = new ConcurrentHashMap<>();

    FileIndexes(TableDefinition table, Constraint constraint) {
        this.table = table;
        this.constraint = constraint;
    }

    /** Returns whether the file has an index, and the constraint something to ask of it. */
    boolean apply(DataFile file) {
        return (file.meta().embeddedIndex() != null || indexFile(file).isPresent())
                && file.meta().rowCount() < Integer.MAX_VALUE
                && predicate(file).isPresent();
    }

    /** Starts to find the positions that are ruled out. */
    CompletableFuture<RoaringBitmap> ruledOut(Partition partition, DataFile file) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (FileIndexPredicate index = open(partition, file)) {
                        return complement(
                                index.evaluate(predicate(file).orElseThrow()),
                                file.meta().rowCount());
                    } catch (IOException | RuntimeException e) {
                        throw FileFailures.reading(
                                "the file index of " + file.source().name(), e);
                    }
                },
                table.readers().io());
    }

    private FileIndexPredicate open(Partition partition, DataFile file) throws IOException {
        RowType type = file.schema().logicalRowType();
        byte[] embedded = file.meta().embeddedIndex();
        if (embedded != null) {
            return new FileIndexPredicate(embedded, type);
        }
        Path path = table.paimon()
                .store()
                .pathFactory()
                .createDataFilePathFactory(partition.row(), file.bucket())
                .toAlignedPath(indexFile(file).orElseThrow(), file.meta());
        return new FileIndexPredicate(path, table.readers().files(), type);
    }

    private static RoaringBitmap complement(FileIndexResult result, long rows) {
        if (result instanceof BitmapIndexResult matches) {
            RoaringBitmap others = new RoaringBitmap();
            matches.get().iterator().forEachRemaining(others::add);
            others.flip(0L, rows);
            return others;
        }
        return result.remain() ? new RoaringBitmap() : RoaringBitmap.bitmapOfRange(0, rows);
    }

    private static Optional<String> indexFile(DataFile file) {
        return file.meta().extraFiles().stream()
                .filter(name -> name.endsWith(DataFilePathFactory.INDEX_PATH_SUFFIX))
                .findFirst();
    }

    /** An index knows columns by the names and types that they had. */
    private Optional<Predicate> predicate(DataFile file) {
        return predicates.computeIfAbsent(
                table.mapping(file),
                mapping -> Optional.ofNullable(new PaimonPredicates(
                                file.schema().logicalRowType(),
                                column ->
                                        column < table.stored().fields().size() ? mapping.placeIfSameType(column) : -1,
                                false)
                        .of(constraint)));
    }
}
