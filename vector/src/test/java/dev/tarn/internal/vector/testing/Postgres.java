package dev.tarn.internal.vector.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL server on the loopback address. */
public final class Postgres implements AutoCloseable {
    private final Path directory;
    private final int port = Servers.freePort();

    public Postgres(Path directory) throws IOException {
        this.directory = directory;
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
        run("initdb", "--no-sync", "--auth=trust", "--username=lake");
        run("pg_ctl", "start", "--log=log", "--options=-F -h 127.0.0.1 -k '' -p " + port);
    }

    public String uri() {
        return "jdbc:postgresql://127.0.0.1:%d/postgres?user=lake".formatted(port);
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        // It refuses to run as root.
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(Servers.program(program).toString(), "--pgdata=data"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl", "stop", "--mode=immediate");
    }
}
