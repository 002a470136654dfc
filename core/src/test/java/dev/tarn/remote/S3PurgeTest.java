package dev.tarn.remote;

import dev.tarn.Tarn;
import dev.tarn.write.ByteSearch;
import dev.tarn.write.Erasure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a purge leaves of an erased value in an object store, and in the disk tier before it. */
@Tag("slow")
class S3PurgeTest {
    @ParameterizedTest
    @MethodSource("dev.tarn.write.Erasure#sample")
    void noByteIsLeft(Erasure erasure, @TempDir Path cache) throws IOException {
        try (S3Lake lake = new S3Lake();
                Tarn tarn = lake.open("cache_dir=" + cache, "cache_disk=16MiB")) {
            erasure.check(
                    tarn,
                    text -> Stream.concat(
                                    ByteSearch.find(text, cache).stream(),
                                    Stream.concat(
                                            lake.server.keys(lake.prefix).stream()
                                                    .filter(key -> key.contains(text)
                                                            || ByteSearch.has(bytesOf(lake, key), text)),
                                            prefixesOfTable(lake).filter(prefix -> prefix.contains(text))))
                            .toList());
        }
    }

    private static byte[] bytesOf(S3Lake lake, String key) {
        return lake.server
                .client
                .getObjectAsBytes(get -> get.bucket(SeaweedFs.BUCKET).key(key))
                .asByteArray();
    }

    /** This store has directories, which outlast their objects. */
    private static Stream<String> prefixesOfTable(S3Lake lake) {
        return lake
                .server
                .client
                .listObjectsV2(list -> list.bucket(SeaweedFs.BUCKET)
                        .prefix(lake.prefix + "/default.db/t/")
                        .delimiter("/"))
                .commonPrefixes()
                .stream()
                .map(common -> common.prefix());
    }
}
