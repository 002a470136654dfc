package dev.tarn.internal.vector.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** What tests need to start real servers on the loopback address. */
public final class Servers {
    private Servers() {}

    /** Finds a program on the PATH. If it is missing the test is skipped, or fails when {@code CI=true}. */
    public static Path program(String name) {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
        if ("true".equals(System.getenv("CI"))) {
            assertThat(found).as(name + " on the PATH").isPresent();
        }
        Assumptions.assumeTrue(found.isPresent(), () -> "needs " + name + " on the PATH; .ci/run installs it");
        return found.get();
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
