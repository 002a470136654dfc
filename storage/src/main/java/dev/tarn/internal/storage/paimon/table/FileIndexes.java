package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.rows.PaimonPredicates;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.PathStep;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.fileindex.FileIndexCommon;
import org.apache.paimon.fileindex.FileIndexPredicate;
import org.apache.paimon.fileindex.FileIndexResult;
import org.apache.paimon.fileindex.bitmap.BitmapIndexResult;
import org.apache.paimon.fs.Path;
import org.apache.paimon.io.DataFilePathFactory;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Asks Paimon's file indexes (bloom filter, bitmap, range bitmap) which rows of a file may match. For one scan. */
final class FileIndexes {
    private final TableDefinition table;
    private final Constraint constraint;
    private final List<ColumnPath> paths;
    private final int width;
    private final Map<SchemaMapping, Optional<Predicate>> predicates = new ConcurrentHashMap<>();

    FileIndexes(TableDefinition table, Constraint constraint, List<ColumnPath> paths) {
        this.paths = paths;
        this.width = table.stored().fields().size();
        this.table = table;
        this.constraint = constraint;
    }

    /** Returns whether the file has an index, and the constraint something to ask of it. */
    boolean apply(DataFile file) {
        return file.mayHaveFileIndex()
                && (file.meta().embeddedIndex() != null || indexFile(file).isPresent())
                && file.rowCount() < Integer.MAX_VALUE
                && (predicate(file).isPresent() || !constraint.mightMatch(on -> ofMapKey(on, file) == null));
    }

    /** Starts to find the rows that are left. */
    CompletableFuture<Selection> select(Partition partition, DataFile file) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (FileIndexPredicate index = open(partition, file)) {
                        // A map that has a key twice shifts the rows of its index, so that only says whether the file
                        // has a value.
                        boolean hasEntries = constraint.mightMatch(
                                on -> index.evaluate(ofMapKey(on, file)).remain());
                        return selection(
                                hasEntries ? index.evaluate(predicate(file).orElse(null)) : FileIndexResult.SKIP);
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

    private static Selection selection(FileIndexResult result) {
        RoaringBitmap rows = new RoaringBitmap();
        if (result instanceof BitmapIndexResult matches) {
            matches.get().iterator().forEachRemaining(rows::add);
        } else if (result.remain()) {
            return Selection.ALL;
        }
        return new Selection(rows);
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
                                column -> column < width ? mapping.placeIfSameType(column) : -1,
                                false)
                        .of(constraint)));
    }

    /** Returns what to ask about a domain if it is that of a map's key, whose index is named as in {@code args[order_id]}. */
    private @Nullable Predicate ofMapKey(Constraint.On on, DataFile file) {
        ColumnPath path = on.column() < width ? null : paths.get(on.column() - width);
        int place = path == null ? -1 : table.mapping(file).placeIfSameType(path.column());
        if (path == null
                || place < 0
                || on.domain().allowsNull()
                || path.steps().size() != 1
                || !(path.steps().get(0) instanceof PathStep.Key step)
                || !(step.key() instanceof Bytes key)) {
            return null;
        }
        DataField map = file.schema().fields().get(place);
        if (!(map.type() instanceof MapType type)) {
            return null;
        }
        String name = FileIndexCommon.toMapKey(map.name(), key.toString());
        RowType entry = RowType.of(new DataField(0, name, type.getValueType()));
        return new PaimonPredicates(entry, column -> 0, false).of(on);
    }
}
