package dev.tarn.internal.storage.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest {
    private static final int NAMES = 300;

    @Test
    void eachNameIsWonByExactlyOneProcess(@TempDir Path directory) throws Exception {
        try (ChildJvm a = new ChildJvm(Racer.class, List.of(), directory, "a");
                ChildJvm b = new ChildJvm(Racer.class, List.of(), directory, "b")) {
            List<String> wins = (a.output() + b.output())
                    .lines()
                    .filter(line -> line.startsWith("won "))
                    .toList();
            List<String> contents = new ArrayList<>();
            for (int i = 0; i < NAMES; i++) {
                contents.add(Files.readString(directory.resolve("files/" + i)));
            }
            assertThat(wins).containsExactlyInAnyOrderElementsOf(contents);
            assertThat(directory.resolve("files").toFile().list()).hasSize(NAMES);
        }
    }

    @Test
    void anInterruptDoesNotFailAPublishedWrite(@TempDir Path directory) throws IOException {
        Thread.currentThread().interrupt();
        try {
            assertThat(new LocalStore().putIfAbsent(new Location.Local(directory.resolve("a/b")), "text"))
                    .isTrue();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(directory.resolve("a/b")).hasContent("text");
    }

    @Test
    void aLockHoldsWhenASecondCopyOfTarnTriesIt(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("locks/writer.lock");
        URL[] classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Assertions.assertDoesNotThrow(
                        () -> Path.of(entry).toUri().toURL()))
                .toArray(URL[]::new);
        try (HeldLock lock = LocalLock.tryLock(file);
                URLClassLoader second = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
            assertThat(lock).isNotNull();
            var tryLock = second.loadClass(LocalLock.class.getName()).getDeclaredMethod("tryLock", Path.class);
            tryLock.setAccessible(true);
            assertThat(tryLock.invoke(null, file)).isNull();
            try (ChildJvm other = new ChildJvm(Locker.class, List.of(), file, file.resolveSibling("free.lock"))) {
                assertThat(other.output().lines()).containsExactly("held", "free");
            }
        }
    }

    static final class Locker {
        private Locker() {}

        public static void main(String[] files) throws IOException {
            for (String file : files) {
                System.out.println(LocalLock.tryLock(Path.of(file)) == null ? "held" : "free");
            }
        }
    }

    static final class Racer {
        private Racer() {}

        public static void main(String[] arguments) throws Exception {
            Path directory = Path.of(arguments[0]);
            ChildJvm.meet(directory.resolve("start"), 2);
            for (int i = 0; i < NAMES; i++) {
                String content = "won " + i + " by " + arguments[1];
                if (new LocalStore().putIfAbsent(new Location.Local(directory.resolve("files/" + i)), content)) {
                    System.out.println(content);
                }
            }
        }
    }
}
