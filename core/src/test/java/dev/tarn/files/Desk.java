package dev.tarn.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.ResultColumn;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An engine beside a directory of files. In SQL and in results, {@code $/} stands for that directory. */
abstract class Desk {
    @TempDir
    Path directory;

    Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.builder(directory.resolve("lake")).set("time_zone", "UTC").open();
    }

    @AfterEach
    void leavesNothingBehind() throws IOException {
        Probes.assertNothingHeld(tarn);
        tarn.close();
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files).noneMatch(file -> file.toString().endsWith(".tmp"));
        }
    }

    void write(String name, String text) throws IOException {
        try (OutputStream file = Files.newOutputStream(directory.resolve(name));
                OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(file) : file) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    String read(String name) throws IOException {
        return Files.readString(directory.resolve(name));
    }

    String resolve(String sql) {
        return sql.replace("$/", directory + "/");
    }

    long execute(String sql) {
        return tarn.execute(resolve(sql));
    }

    List<String> rows(String sql) {
        return Probes.lines(tarn, resolve(sql)).stream().map(this::shorten).toList();
    }

    List<String> columns(String from) {
        try (Result result = tarn.query(resolve("SELECT * FROM " + from))) {
            return result.columns().stream().map(ResultColumn::toString).toList();
        }
    }

    String failure(ErrorKind kind, String sql) {
        return shorten(Probes.failure(kind, () -> execute(sql)).getMessage());
    }

    private String shorten(String text) {
        return text.replace(directory + "/", "$/");
    }
}
