package dev.tarn.jmh.fork;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that one JVM is to do: connect, run the setup statements, and run the passes in order.
 *
 * @param warmUps how many of the passes come before those that count
 */
public record Script(
        String url, Map<String, String> properties, List<String> setup, List<List<Step>> passes, int warmUps) {
    /** One run of a query, which is counted from 1. */
    public record Step(int query, String sql, List<String> parameters) {}

    /** Returns the steps that count. */
    public List<Step> timedSteps() {
        return passes.stream().skip(warmUps).flatMap(List::stream).toList();
    }

    public void write(Path file) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            out.writeUTF(url);
            out.writeInt(properties.size());
            for (Map.Entry<String, String> property : properties.entrySet()) {
                out.writeUTF(property.getKey());
                out.writeUTF(property.getValue());
            }
            writeTexts(setup, out);
            out.writeInt(passes.size());
            for (List<Step> pass : passes) {
                out.writeInt(pass.size());
                for (Step step : pass) {
                    out.writeInt(step.query());
                    writeText(step.sql(), out);
                    writeTexts(step.parameters(), out);
                }
            }
            out.writeInt(warmUps);
        }
    }

    /** Uses neither serialization nor lambdas, whose start-up would be added to the time to the first rows. */
    static Script read(Path file) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile())))) {
            String url = in.readUTF();
            Map<String, String> properties = new LinkedHashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                properties.put(in.readUTF(), in.readUTF());
            }
            List<String> setup = readTexts(in);
            List<List<Step>> passes = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                List<Step> pass = new ArrayList<>();
                for (int steps = in.readInt(); steps > 0; steps--) {
                    pass.add(new Step(in.readInt(), readText(in), readTexts(in)));
                }
                passes.add(pass);
            }
            return new Script(url, properties, setup, passes, in.readInt());
        }
    }

    private static void writeTexts(List<String> texts, DataOutputStream out) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            writeText(text, out);
        }
    }

    /** A view that lists its files is too long for {@code writeUTF}. */
    private static void writeText(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static List<String> readTexts(DataInputStream in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            texts.add(readText(in));
        }
        return texts;
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), UTF_8);
    }
}
