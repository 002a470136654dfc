package dev.tarn.internal.storage.fs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalDiskIOTest {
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
            assertThat(new LocalDiskIO().tryToWriteAtomic(LocalDiskIO.pathOf(directory.resolve("a/b")), "text"))
                    .isTrue();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(directory.resolve("a/b")).hasContent("text");
    }

    static final class Racer {
        private Racer() {}

        public static void main(String[] arguments) throws Exception {
            Path directory = Path.of(arguments[0]);
            ChildJvm.meet(directory.resolve("start"), 2);
            for (int i = 0; i < NAMES; i++) {
                String content = "won " + i + " by " + arguments[1];
                if (new LocalDiskIO().tryToWriteAtomic(LocalDiskIO.pathOf(directory.resolve("files/" + i)), content)) {
                    System.out.println(content);
                }
            }
        }
    }
}
