package dev.tarn.oracle.random;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The templates of {@code grammar.txt}, by heading. */
final class Grammar {
    private static final Map<String, List<String>> TEMPLATES = read();

    private Grammar() {}

    static List<String> under(String heading) {
        return TEMPLATES.getOrDefault(heading, List.of());
    }

    private static Map<String, List<String>> read() {
        Map<String, List<String>> templates = new HashMap<>();
        try (InputStream in = Grammar.class.getResourceAsStream("grammar.txt")) {
            List<String> section = new ArrayList<>();
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith("[")) {
                    section = new ArrayList<>();
                    templates.put(line.substring(1, line.length() - 1), section);
                } else if (!line.isBlank() && !line.startsWith("#")) {
                    section.add(line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return templates;
    }
}
