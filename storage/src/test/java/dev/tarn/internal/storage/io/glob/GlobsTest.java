package dev.tarn.internal.storage.io.glob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobsTest {
    @TempDir
    Path root;

    @BeforeEach
    void createFiles() throws IOException {
        for (String name : List.of(
                "b.csv",
                "a.csv",
                "[a].csv",
                ".a.csv",
                "_SUCCESS",
                "_temporary/t.bin",
                "ds=1/c.csv",
                "ds=2/hh=3/d.txt")) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.createFile(root.resolve(name));
        }
        Files.createSymbolicLink(root.resolve("ds=1/loop"), root);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.csv | a.csv
            [a].csv | [a].csv
            *.csv | [a].csv a.csv b.csv
            ?.csv | a.csv b.csv
            {b,z}.csv | b.csv
            ds=[0-9]/*.csv | ds=1/c.csv
            **/[a-d].* | a.csv b.csv ds=1/c.csv ds=2/hh=3/d.txt
            [!a].csv    | b.csv
            \\[*.csv     | [a].csv
            {a,{b,z}}.c*| a.csv b.csv
            .*          | .a.csv
            ds=2/** | ds=2/hh=3/d.txt
            / | [a].csv a.csv b.csv ds=1/c.csv ds=2/hh=3/d.txt
            """)
    void findsFilesInOrder(String pattern, String expected) {
        assertThat(LocalFiles.anywhere(Runnable::run).find(List.of(root + "/" + pattern)))
                .map(file -> root.relativize(Path.of(file.toString())).toString())
                .containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource({"missing.csv, NOT_FOUND", "none/*.csv, NOT_FOUND", "[.csv, INVALID_STATEMENT"})
    void namesThePatternThatFindsNothing(String pattern, ErrorKind kind) {
        assertThatThrownBy(() -> LocalFiles.anywhere(Runnable::run).find(List.of(root + "/" + pattern)))
                .hasMessageContaining(pattern)
                .isInstanceOfSatisfying(
                        TarnException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(kind));
    }
}
