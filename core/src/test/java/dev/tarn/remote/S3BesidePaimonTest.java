package dev.tarn.remote;

import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Tarn;
import dev.tarn.write.StockStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.ByteArraySeekableStream;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.table.FileStoreTableFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** Paimon's own commit on the test store, where a rename is a look, a copy and a deletion, as in Hadoop's S3A. */
@Tag("slow")
class S3BesidePaimonTest {
    private static final int COMMITS = Integer.getInteger("tarn.commits", 250);

    @Test
    void bothKeepEveryCommitWhileTarnCompacts() throws Exception {
        try (S3Lake lake = new S3Lake();
                Tarn tarn = S3Lake.openAt(lake.location, "http://127.0.0.1:" + lake.server.port)) {
            tarn.execute(
                    "CREATE TABLE t (k INT, v INT) WITH ('write-only' = 'true', 'commit.max-retries' = '1000', 'commit.max-retry-wait' = '50 ms')");
            CopyingFileIO files = new CopyingFileIO(lake.server.client);
            FutureTask<Void> paimon = new FutureTask<>(() -> {
                try (StockStream job = new StockStream(
                        FileStoreTableFactory.create(files, new Path(lake.location + "/default.db/t")))) {
                    for (int n = 0; n < COMMITS; n++) {
                        job.commit(Map.of(0, n));
                        Thread.sleep(n % 10 * 20);
                    }
                    assertThat(job.restarts()).isZero();
                }
                return null;
            });
            new Thread(paimon).start();
            for (int n = 0; n < COMMITS; n++) {
                tarn.execute("INSERT INTO t VALUES (1, ?)", n);
                if (n % 50 == 49) {
                    tarn.execute("CALL sys.compact('t')");
                }
            }
            paimon.get();
            assertThat(lines(tarn, "SELECT k, count(*), count(DISTINCT v) FROM t GROUP BY k ORDER BY k"))
                    .containsExactly(
                            "0 | %d | %d".formatted(COMMITS, COMMITS), "1 | %d | %d".formatted(COMMITS, COMMITS));
            assertThat(files.replaced.get())
                    .as("snapshots of Tarn's that Paimon replaced")
                    .isPositive();
        }
    }

    private static final class CopyingFileIO implements FileIO {
        private static final long serialVersionUID = 1L;

        final AtomicInteger replaced = new AtomicInteger();
        private final transient S3Client s3;
        private final Random random = new Random(1);

        CopyingFileIO(S3Client s3) {
            this.s3 = s3;
        }

        private static String keyOf(Path path) {
            return path.toUri().getPath().substring(1);
        }

        @Override
        public boolean rename(Path source, Path target) throws IOException {
            if (exists(target)) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(60)));
            if (exists(target)) {
                replaced.incrementAndGet();
            }
            s3.copyObject(copy -> copy.sourceBucket(SeaweedFs.BUCKET)
                    .sourceKey(keyOf(source))
                    .destinationBucket(SeaweedFs.BUCKET)
                    .destinationKey(keyOf(target)));
            return delete(source, false);
        }

        @Override
        public SeekableInputStream newInputStream(Path path) throws IOException {
            try {
                return new ByteArraySeekableStream(
                        s3.getObjectAsBytes(get -> get.bucket(SeaweedFs.BUCKET).key(keyOf(path)))
                                .asByteArray());
            } catch (NoSuchKeyException e) {
                throw new FileNotFoundException(path.toString());
            }
        }

        @Override
        public PositionOutputStream newOutputStream(Path path, boolean overwrite) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            return new PositionOutputStream() {
                private boolean closed;

                @Override
                public long getPos() {
                    return bytes.size();
                }

                @Override
                public void write(int value) {
                    bytes.write(value);
                }

                @Override
                public void write(byte[] values) {
                    bytes.writeBytes(values);
                }

                @Override
                public void write(byte[] values, int at, int length) {
                    bytes.write(values, at, length);
                }

                @Override
                public void flush() {}

                @Override
                public void close() {
                    if (!closed) {
                        closed = true;
                        s3.putObject(
                                put -> put.bucket(SeaweedFs.BUCKET).key(keyOf(path)),
                                RequestBody.fromBytes(bytes.toByteArray()));
                    }
                }
            };
        }

        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            try {
                return new Status(
                        path,
                        s3.headObject(head -> head.bucket(SeaweedFs.BUCKET).key(keyOf(path)))
                                .contentLength());
            } catch (NoSuchKeyException e) {
                throw new FileNotFoundException(path.toString());
            }
        }

        @Override
        public FileStatus[] listStatus(Path directory) {
            return s3
                    .listObjectsV2Paginator(list -> list.bucket(SeaweedFs.BUCKET)
                            .prefix(keyOf(directory) + "/")
                            .delimiter("/"))
                    .contents()
                    .stream()
                    .map(object -> new Status(new Path("s3", SeaweedFs.BUCKET, "/" + object.key()), object.size()))
                    .toArray(FileStatus[]::new);
        }

        /** Paimon asks about these two directories, and otherwise about files. */
        @Override
        public boolean exists(Path path) throws IOException {
            try {
                return path.getName().matches("schema|snapshot") || getFileStatus(path) != null;
            } catch (FileNotFoundException e) {
                return false;
            }
        }

        @Override
        public boolean delete(Path path, boolean recursive) {
            s3.deleteObject(delete -> delete.bucket(SeaweedFs.BUCKET).key(keyOf(path)));
            return true;
        }

        @Override
        public boolean mkdirs(Path path) {
            return true;
        }

        @Override
        public boolean isObjectStore() {
            return true;
        }

        @Override
        public void configure(CatalogContext context) {}
    }

    private record Status(Path getPath, long getLen) implements FileStatus {
        @Override
        public boolean isDir() {
            return false;
        }

        @Override
        public long getModificationTime() {
            return 0;
        }
    }
}
