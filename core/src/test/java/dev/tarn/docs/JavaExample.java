package dev.tarn.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Tarn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compiles and runs the statements of an example, in which imports are implied and {@code tarn} is open. */
final class JavaExample {
    private static final String SOURCE = """
            import dev.tarn.*;
            import dev.tarn.error.*;
            import java.sql.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.stream.*;
            import org.apache.arrow.vector.*;
            import org.apache.arrow.vector.ipc.*;

            public class Example {
                public static Tarn tarn;

                // Hides java.lang.System, so that what the example prints can be checked.
                static class System {
                    static java.io.PrintStream out;
                }

                public static void run(Tarn open, java.io.PrintStream out) throws Exception {
                    tarn = open;
                    System.out = out;
                    %s
                }
            }
            """;

    private JavaExample() {}

    /** Returns what the example prints. */
    static String run(String statements, Tarn tarn, Path scratch) throws IOException, ReflectiveOperationException {
        Path source = Files.writeString(scratch.resolve("Example.java"), SOURCE.formatted(statements));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, output, output, "-proc:none", "-encoding", "UTF-8", source.toString());
        assertThat(status).as(output.toString(UTF_8)).isZero();
        output.reset();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {scratch.toUri().toURL()}, JavaExample.class.getClassLoader())) {
            loader.loadClass("Example")
                    .getMethod("run", Tarn.class, PrintStream.class)
                    .invoke(null, tarn, new PrintStream(output, true, UTF_8));
        }
        return output.toString(UTF_8);
    }
}
