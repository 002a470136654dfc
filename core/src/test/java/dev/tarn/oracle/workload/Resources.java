package dev.tarn.oracle.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;

/** Query texts inside the artifacts on the class path. */
final class Resources {
    private Resources() {}

    /** Reads a file of SQL without its comment lines. */
    static String sql(String name) throws IOException {
        try (InputStream in = requireNonNull(Resources.class.getResourceAsStream(name), name)) {
            return withoutComments(new String(in.readAllBytes(), UTF_8));
        }
    }

    static String withoutComments(String script) {
        return script.replaceAll("(?m)^\\s*--.*$", "");
    }

    static List<String> statements(String script) {
        return Arrays.stream(script.split(";"))
                .map(String::strip)
                .filter(sql -> !sql.isEmpty())
                .toList();
    }
}
