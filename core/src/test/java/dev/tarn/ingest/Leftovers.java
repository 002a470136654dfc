package dev.tarn.ingest;

import dev.tarn.write.Stock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;

/** Compares a table's directory with what its latest snapshot names, by Paimon's own library. */
final class Leftovers {
    private static final Pattern EXPECTED =
            Pattern.compile("schema-\\d+|LATEST|EARLIEST|(commit|expiry|writer-\\w+)\\.lock|writer-\\w+\\.json");

    private Leftovers() {}

    static List<String> in(Stock stock) throws IOException {
        Snapshot latest = stock.latest();
        Set<String> named = new HashSet<>(
                List.of("snapshot-" + latest.id(), latest.baseManifestList(), latest.deltaManifestList()));
        stock.table()
                .store()
                .manifestListFactory()
                .create()
                .readDataManifests(latest)
                .forEach(manifest -> named.add(manifest.fileName()));
        stock.files().forEach(entry -> named.add(entry.file().fileName()));
        if (latest.indexManifest() != null) {
            named.add(latest.indexManifest());
            stock.table()
                    .store()
                    .newIndexFileHandler()
                    .scanEntries()
                    .forEach(entry -> named.add(entry.indexFile().fileName()));
        }
        try (Stream<Path> tree = Files.walk(stock.directory())) {
            return tree.filter(Files::isRegularFile)
                    .map(file -> file.getFileName().toString())
                    .filter(name ->
                            !named.contains(name) && !EXPECTED.matcher(name).matches())
                    .toList();
        }
    }
}
