package dev.tarn.jmh.fork;

import dev.tarn.jmh.engine.Answer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a JVM measured.
 *
 * @param firstRows when the first query's rows had all been fetched
 * @param peakKibibytes the most resident memory of the process, where the system tells
 * @param runs one for each of the script's timed steps
 */
public record Outcome(
        Duration open, Instant firstRows, @Nullable Long peakKibibytes, List<Run> runs) implements Serializable {
    public record Run(Duration time, Answer answer) implements Serializable {}

    void write(Path file) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            out.writeObject(this);
        }
    }

    public static Outcome read(Path file) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            return (Outcome) in.readObject();
        }
    }
}
