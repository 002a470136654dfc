package dev.tarn.internal.vector.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** The data that stays outside the project, in {@code ../shared}. */
public final class Shared {
    private Shared() {}

    /** Returns a path there. If it is missing the test is skipped, or fails when {@code CI=true}. */
    public static Path path(String relative) {
        Path path = Path.of(System.getProperty("tarn.shared"), relative).normalize();
        if ("true".equals(System.getenv("CI"))) {
            assertThat(path).exists();
        }
        Assumptions.assumeTrue(Files.exists(path), () -> "needs " + path);
        return path;
    }

    /** Copies a directory from there to {@code target}, for a test that writes to it. */
    public static Path copy(String relative, Path target) throws IOException {
        Path source = path(relative);
        try (Stream<Path> tree = Files.walk(source)) {
            for (Path from : tree.toList()) {
                Path to = target.resolve(source.relativize(from).toString());
                if (Files.isDirectory(from)) {
                    Files.createDirectories(to);
                } else {
                    Files.write(to, Files.readAllBytes(from));
                }
            }
        }
        return target;
    }
}
