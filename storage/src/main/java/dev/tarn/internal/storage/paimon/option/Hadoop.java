package dev.tarn.internal.storage.paimon.option;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.HashSet;
import java.util.Set;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataTypeFamily;

/** Says who needs Hadoop's classes where they are missing. Paimon's code for ORC, Parquet and HDFS does; Tarn's own does not. */
public final class Hadoop {
    private static final boolean PRESENT =
            CoreOptions.class.getResource("/org/apache/hadoop/conf/Configuration.class") != null;

    private Hadoop() {}

    public static boolean isPresent() {
        return PRESENT;
    }

    /** Refuses a table that Paimon cannot even open without Hadoop. */
    public static void requireToOpen(String table, TableSchema schema) {
        if (!PRESENT && new CoreOptions(schema.options()).fileFormatString().equals(CoreOptions.FILE_FORMAT_ORC)) {
            require("Table %s has 'file.format' = 'orc', which".formatted(table));
        }
    }

    /** Refuses to start Paimon's writer on a table unless it has what that needs. */
    public static void requireToWrite(String table, TableSchema schema) {
        if (PRESENT) {
            return;
        }
        CoreOptions options = new CoreOptions(schema.options());
        Set<String> formats = new HashSet<>(options.fileFormatPerLevel().values());
        formats.add(options.fileFormatString());
        if (options.changelogProducer() != CoreOptions.ChangelogProducer.NONE) {
            formats.add(requireNonNullElse(options.changelogFileFormat(), options.fileFormatString()));
        }
        if (formats.stream().anyMatch(CoreOptions.FILE_FORMAT_ORC::equalsIgnoreCase)) {
            require("Writing ORC files for table " + table);
        }
        if (formats.stream().anyMatch(CoreOptions.FILE_FORMAT_PARQUET::equalsIgnoreCase)) {
            require("Table %s is written by Paimon's own Parquet writer, because of %s. That"
                    .formatted(table, reason(schema)));
        }
    }

    private static String reason(TableSchema schema) {
        Set<String> ordering = new HashSet<>(schema.trimmedPrimaryKeys());
        ordering.addAll(new CoreOptions(schema.options()).sequenceField());
        return new EffectiveOptions(schema.options())
                .againstOurWriter()
                .or(() -> schema.fields().stream()
                        .filter(column -> ordering.contains(column.name())
                                && column.type()
                                        .isAnyOf(DataTypeFamily.APPROXIMATE_NUMERIC, DataTypeFamily.CONSTRUCTED))
                        .findFirst()
                        .map(column -> "the type of its column '%s'".formatted(column.name())))
                .orElse("its compression, or the setting 'disable'");
    }

    /** Fails without Hadoop, with a message that begins with what needs it. */
    public static void require(String need) {
        if (!PRESENT) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    need
                            + " needs Hadoop's classes. Add org.apache.hadoop:hadoop-client-api and hadoop-client-runtime to the class path.");
        }
    }
}
