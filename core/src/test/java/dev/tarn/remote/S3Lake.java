package dev.tarn.remote;

import dev.tarn.Probes;
import dev.tarn.Script;
import dev.tarn.Tarn;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.remote.RemoteStore;
import dev.tarn.internal.storage.io.s3.S3Access;
import dev.tarn.internal.vector.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A fresh warehouse on the test server, behind a proxy of its own. */
final class S3Lake implements AutoCloseable {
    final SeaweedFs server = SeaweedFs.get();
    final StoreProxy proxy = new StoreProxy(server.port);
    final String prefix = "w" + Long.toHexString(new Random().nextLong());
    final String location = "s3://" + SeaweedFs.BUCKET + "/" + prefix;
    final Location root = new Location.Remote("s3", SeaweedFs.BUCKET, prefix);

    S3Lake() throws IOException {}

    /** Reaches the objects without an engine. */
    FileStore openStore() {
        return S3Access.of(Map.of(S3Access.ENDPOINT, proxy.endpoint()))
                .open(new RemoteStore.Resources(Runnable::run, Path.of(System.getProperty("java.io.tmpdir"))));
    }

    /** Takes more settings as {@code name=value}. */
    Tarn open(String... settings) {
        return openAt(location, proxy.endpoint(), settings);
    }

    static Tarn openAt(String location, String endpoint, String... settings) {
        Tarn.Builder builder =
                Tarn.builder(location).set("s3_endpoint", endpoint).set("maintenance_interval", "off");
        Arrays.stream(settings)
                .map(setting -> setting.split("=", 2))
                .forEach(setting -> builder.set(setting[0], setting[1]));
        return builder.open();
    }

    /** Starts another process, which runs a script and prints a line for each statement. */
    ChildJvm elsewhere(String script, String... settings) throws IOException {
        List<String> flags = SeaweedFs.PROPERTIES.entrySet().stream()
                .map(entry -> "-D" + entry)
                .toList();
        return new ChildJvm(
                S3Lake.class,
                flags,
                Stream.concat(Stream.of(location, proxy.endpoint(), script), Stream.of(settings))
                        .toArray());
    }

    public static void main(String[] arguments) {
        try (Tarn tarn = openAt(arguments[0], arguments[1], Arrays.copyOfRange(arguments, 3, arguments.length))) {
            Script.of(arguments[2]).statements().forEach(sql -> System.out.println("= " + Probes.lines(tarn, sql)));
        }
    }

    /** Creates a clustered log of 40 events for each of 2,000 devices, and gives each of 1,000 users two of those. */
    static void createLog(Tarn tarn) {
        tarn.execute("""
                CREATE TABLE log WITH ('bucket' = '4', 'bucket-key' = 'device', 'clustering.columns' = 'device,ts') AS
                SELECT 'd' || (n % 2000) AS device, n AS ts, n % 7 AS kind, md5(n || '') || md5(n || 'a') || md5(n || 'b') AS a, md5(n || 'c') || md5(n || 'd') AS b
                FROM range(80000) AS r(n)""");
        tarn.execute(
                "CREATE TABLE devices (usr STRING, device STRING, PRIMARY KEY (usr, device)) WITH ('bucket' = '2', 'bucket-key' = 'usr', 'deletion-vectors.enabled' = 'true')");
        tarn.execute("INSERT INTO devices SELECT 'u' || (n % 1000), 'd' || n FROM range(2000) AS r(n)");
    }

    static List<String> firstPage(Tarn tarn, int user) {
        return Probes.lines(
                tarn,
                "SELECT * FROM log WHERE device IN (SELECT device FROM devices WHERE usr = ?) ORDER BY ts DESC LIMIT 20",
                "u" + user);
    }

    @Override
    public void close() throws IOException {
        proxy.close();
    }
}
