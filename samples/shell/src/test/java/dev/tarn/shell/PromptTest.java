package dev.tarn.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Types at the prompt, on a terminal that util-linux's {@code script} provides. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class PromptTest {
    /** Defines {@code press KEYS AWAITED}, which types, and then waits until the screen has shown a pattern. */
    private static final String SESSION = """
trap '' INT # As in a build that was started in the background.
export TERM=xterm TARN_JAVA_OPTS=-Dtarn.shell.progress=true
rm -f keys; mkfifo keys; : > screen
# A shell cannot undo that for what it starts, but env can.
env --default-signal=INT script -qefc 'stty cols 120 rows 40; exec ./tarn sql lake --format csv' /dev/null < keys > screen &
exec 3> keys
press() {
  local seen=$(wc -c < screen)
  printf '%b' "$1" >&3
  until tail -c +$((seen + 1)) screen | grep -Pzq "(?s)$2"; do
    kill -0 $! && ((SECONDS < 90)) || { cat screen; exit 1; }
    sleep 0.1
  done
}
press '' 'default> '
""";

    @Test
    void showsProgressCancelsAndRemembers(@TempDir Path directory) throws Exception {
        Run first = Run.bash(directory, SESSION + """
press 'SELECT sum(n % 7) FROM range(1000000000000) AS r(n);\\r' '\\d s, [\\d,]+ rows'
press '\\003' 'Error: The statement was cancelled.*default> '
press 'SELECT nothing;\\r' 'Error: Line 1, column 8.*default> '
press 'SELECT 6 *\\r' '\\.> '
press '7 AS answer;\\r' 'answer\\s+42\\s+1 row in.*default> '
printf '\\004' >&3
wait $!
""");
        assertThat(first.code()).as(first.out() + first.err()).isZero();
        Path history = directory.resolve(".tarn_history");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
                .isEqualTo("rw-------");
        Files.setPosixFilePermissions(history, PosixFilePermissions.fromString("rw-r--r--"));

        Run second = Run.bash(directory, SESSION + """
press '\\033OA\\r' 'answer\\s+42\\s+1 row in.*default> '
printf 'exit\\r' >&3
wait $!
""");
        assertThat(second.code()).as(second.out() + second.err()).isZero();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
                .isEqualTo("rw-------");
    }
}
