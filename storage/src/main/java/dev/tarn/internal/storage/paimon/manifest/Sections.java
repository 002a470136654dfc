package dev.tarn.internal.storage.paimon.manifest;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.vector.data.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.mergetree.compact.IntervalPartition;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeFamily;
import org.jspecify.annotations.Nullable;

/** Decides, as Paimon's batch scan does, which files a reader sees and which of them must be merged. Thread-safe. */
final class Sections {
    private static final Comparator<@Nullable Object> VALUES = Comparator.nullsFirst(Values::compare);

    private final FileStoreTable table;
    private final boolean keyed;
    /** Such tables resolve a key when its level-0 file is compacted, and hide the file until then. */
    private final boolean hidesLevelZero;

    Sections(FileStoreTable table) {
        this.table = table;
        this.keyed = !table.primaryKeys().isEmpty();
        this.hidesLevelZero = keyed && table.coreOptions().batchScanSkipLevel0();
    }

    /** Groups a partition's files, by rising bucket. */
    List<Section> of(List<DataFile> files) {
        Map<Integer, List<DataFile>> buckets = new TreeMap<>();
        for (DataFile file : files) {
            if (isVisible(file)) {
                buckets.computeIfAbsent(file.bucket(), first -> new ArrayList<>())
                        .add(file);
            }
        }
        List<Section> sections = new ArrayList<>();
        buckets.values().forEach(bucket -> ofBucket(bucket).forEach(sections::add));
        return sections;
    }

    private boolean isVisible(DataFile file) {
        return file.bucket() != BucketMode.POSTPONE_BUCKET && !(hidesLevelZero && file.level() == 0);
    }

    private Stream<Section> ofBucket(List<DataFile> files) {
        if (!keyed
                || ((hidesLevelZero || files.size() == 1) && files.stream().noneMatch(DataFile::mayHaveRetractions))) {
            return files.stream().map(Section::of);
        }
        Map<String, DataFile> byName = files.stream().collect(Collectors.toMap(DataFile::name, file -> file));

        return new IntervalPartition(files.stream().map(DataFile::meta).toList(), keyOrder(table))
                .partition().stream()
                        .map(runs -> Section.merging(runs.stream()
                                .map(run -> run.files().stream()
                                        .map(meta -> requireNonNull(byName.get(meta.fileName())))
                                        .toList())
                                .toList()))
                        .map(section -> section.files().size() == 1
                                        && !section.files().get(0).mayHaveRetractions()
                                ? Section.of(section.files().get(0))
                                : section);
    }

    /** Paimon compiles its comparator, which takes a new JVM a second. It is needed only for types that it orders in its own way. */
    static Comparator<InternalRow> keyOrder(FileStoreTable table) {
        List<DataType> types = table.schema().logicalTrimmedPrimaryKeysType().getFieldTypes();
        if (!types.stream().allMatch(Sections::isOrderedAlike)) {
            return ((KeyValueFileStore) table.store()).newKeyComparator();
        }
        return (left, right) -> {
            int order = 0;
            for (int i = 0; i < types.size() && order == 0; i++) {
                order = VALUES.compare(
                        PaimonValues.get(left, i, types.get(i)), PaimonValues.get(right, i, types.get(i)));
            }
            return order;
        };
    }

    private static boolean isOrderedAlike(DataType type) {
        return PaimonTypes.isScalar(type)
                && !type.is(DataTypeFamily.APPROXIMATE_NUMERIC)
                // Nanoseconds may not fit our values.
                && !(type.is(DataTypeFamily.TIMESTAMP) && PaimonTypes.precision(type) > 6);
    }
}
