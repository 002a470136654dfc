package dev.tarn.distributed;

import dev.tarn.DistributedQuery;
import dev.tarn.DistributedQuery.Piece;
import dev.tarn.DistributedQuery.Stage;
import dev.tarn.Result;
import dev.tarn.Session;
import dev.tarn.Tarn;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs the tasks of a distributed query one after another, as a cluster would side by side. */
public final class Stages {
    private Stages() {}

    public static List<String> run(DistributedQuery query, Tarn worker) {
        List<Piece> sent = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        for (Stage planned : query.stages()) {
            Stage stage = shipped(planned);
            for (int number = 0; number < stage.tasks(); number++) {
                int task = number;
                Iterator<Piece> input = sent.stream()
                        .filter(piece -> piece.task() == task && stage.inputs().contains(piece.stage()))
                        .toList()
                        .iterator();
                try (Session session = worker.newSession()) {
                    if (stage.targets() > 0) {
                        session.send(stage, task, input).forEachRemaining(sent::add);
                    } else {
                        rows.addAll(lines(session.finish(stage, task, input)));
                    }
                }
            }
        }
        return rows;
    }

    static byte[] bytesOf(Stage stage) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(stage);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static Stage shipped(Stage stage) {
        return stageOf(bytesOf(stage));
    }

    static Stage stageOf(byte[] bytes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return (Stage) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    /** Reads a result as text. Doubles are rounded, since their sums depend on the order. */
    public static List<String> lines(Result result) {
        try (result) {
            return result.stream()
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(column -> text(row.get(column)))
                            .collect(Collectors.joining(" | ")))
                    .toList();
        }
    }

    private static String text(Object value) {
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            return Math.abs(number) < 1e-9 ? "0" : String.format(Locale.ROOT, "%.7g", number);
        } else if (value instanceof List<?> elements) {
            return elements.stream().map(Stages::text).toList().toString();
        } else if (value instanceof Map<?, ?> entries) {
            return entries.entrySet().stream()
                    .map(entry -> text(entry.getKey()) + "=" + text(entry.getValue()))
                    .toList()
                    .toString();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
    }
}
