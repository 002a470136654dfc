package dev.tarn.remote;

import dev.tarn.Probes;
import dev.tarn.internal.vector.testing.Servers;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** A real S3 server on the loopback address, one for all tests in a JVM. */
final class SeaweedFs {
    static final String BUCKET = "lake";
    static final String ACCESS_KEY = "dummy-access-key";
    static final String SECRET_KEY = "dummy-secret-key";
    /** What keeps the SDK from looking anywhere else. */
    static final Map<String, String> PROPERTIES = Map.of(
            "aws.accessKeyId",
            ACCESS_KEY,
            "aws.secretAccessKey",
            SECRET_KEY,
            "aws.region",
            "us-east-1",
            "aws.disableEc2Metadata",
            "true");

    private static SeaweedFs running;

    final int port = Servers.freePort();
    final S3Client client;

    static synchronized SeaweedFs get() throws IOException {
        if (running == null) {
            running = new SeaweedFs(Servers.program("weed"));
        }
        return running;
    }

    private SeaweedFs(Path weed) throws IOException {
        PROPERTIES.forEach(System::setProperty);
        Path directory = Files.createTempDirectory("seaweedfs");
        Files.writeString(directory.resolve("s3.json"), """
                {"identities": [{"name": "test", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin", "Read", "Write", "List"]}]}
                """.formatted(ACCESS_KEY, SECRET_KEY));
        List<String> command = new ArrayList<>(List.of(
                weed.toString(),
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-filer",
                "-s3",
                "-s3.port=" + port,
                "-s3.port.iceberg=0",
                "-s3.config=s3.json",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=40",
                "-master.raftHashicorp",
                "-master.electionTimeout=1s",
                "-filer.localSocket=filer.sock",
                "-s3.localSocket=s3.sock"));
        for (String other : List.of(
                "master.port",
                "master.port.grpc",
                "volume.port",
                "volume.port.grpc",
                "filer.port",
                "filer.port.grpc",
                "s3.port.grpc")) {
            command.add("-%s=%d".formatted(other, Servers.freePort()));
        }
        Process server = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.destroyForcibly().onExit().join();
            org.apache.paimon.utils.FileIOUtils.deleteDirectoryQuietly(directory.toFile());
        }));
        client = S3Client.builder()
                .endpointOverride(URI.create("http://127.0.0.1:" + port))
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .build();
        Probes.await(
                "SeaweedFS to make a bucket",
                () -> succeeds(() -> client.createBucket(create -> create.bucket(BUCKET))));
        Probes.await(
                "SeaweedFS to take data",
                () -> succeeds(() -> client.putObject(
                        put -> put.bucket(BUCKET).key("ready"), RequestBody.fromBytes(new byte[100_000]))));
    }

    private static boolean succeeds(Runnable request) {
        try {
            request.run();
            return true;
        } catch (SdkException notYet) {
            return false;
        }
    }

    List<String> keys(String prefix) {
        return client.listObjectsV2Paginator(list -> list.bucket(BUCKET).prefix(prefix)).contents().stream()
                .map(object -> object.key())
                .filter(key -> !key.endsWith("/"))
                .toList();
    }
}
