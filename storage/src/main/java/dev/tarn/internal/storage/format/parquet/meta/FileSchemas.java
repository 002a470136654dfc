package dev.tarn.internal.storage.format.parquet.meta;

import dev.tarn.internal.vector.data.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Parses the schemas of files, and remembers the last, since a table's files mostly share one. Thread-safe. */
public final class FileSchemas {
    private volatile @Nullable Parsed last;

    record Parsed(Bytes elements, String sparkSchema, FileField root, List<Leaf> leaves, int nodes) {}

    Parsed of(StoredFooter footer) {
        Bytes elements = new Bytes(footer.schema);
        Parsed parsed = last;
        if (parsed == null
                || !parsed.elements().equals(elements)
                || !parsed.sparkSchema().equals(footer.sparkSchema)) {
            List<SchemaElement> nodes = new ArrayList<>();
            for (int at = 0; at < footer.schema.length; ) {
                SchemaElement node = new SchemaElement();
                at = Thrift.parse(footer.schema, at, node);
                nodes.add(node);
            }
            SchemaParser parser = new SchemaParser(nodes, footer.sparkSchema);
            parsed = new Parsed(elements, footer.sparkSchema, parser.parse(), parser.leaves(), nodes.size());
            last = parsed;
        }
        return parsed;
    }
}
