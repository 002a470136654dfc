package dev.tarn.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** JSON documents that mostly have one random shape. Some of its paths always keep to their type, and others stray. */
final class RandomDocuments {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final List<String> TEXTS =
            List.of("", "7", "-12.5", "true", "null", "订单", "a\"b\\c\n", "😀", "2026-03-01", "long ".repeat(20));
    private static final int KINDS_OF_SCALAR = 7;

    private final Random random;
    private final List<String> keys;
    private final List<String> paths = new ArrayList<>();
    private final Supplier<JsonNode> documents;

    RandomDocuments(long seed, List<String> keys) {
        this.random = new Random(seed);
        this.keys = keys;
        this.documents = straying(object("", 3, keys.size()));
    }

    JsonNode next() {
        return documents.get();
    }

    /** Returns the paths of the shape as subscripts, and some that lead out of it. */
    List<String> paths() {
        return paths;
    }

    private Supplier<JsonNode> shape(String path, int depth) {
        paths.add(path);
        if (random.nextInt(4) == 0) {
            paths.add(path + (random.nextBoolean() ? "[0]" : "['%s']".formatted(pick(keys))));
        }
        int kind = random.nextInt(KINDS_OF_SCALAR + (depth == 0 ? 0 : 3));
        if (kind == KINDS_OF_SCALAR) {
            Supplier<JsonNode> element = shape(path + "[1]", depth - 1);
            return straying(() -> array(element));
        }
        return straying(kind > KINDS_OF_SCALAR ? object(path, depth - 1, 3) : () -> scalar(kind));
    }

    private Supplier<JsonNode> object(String path, int depth, int width) {
        Map<String, Supplier<JsonNode>> fields = new LinkedHashMap<>();
        Map<String, Double> shares = new LinkedHashMap<>();
        for (int i = 0; i < width; i++) {
            String key = path.isEmpty() ? keys.get(i) : pick(keys);
            fields.put(key, shape(path + "['%s']".formatted(key), depth));
            shares.put(key, pick(List.of(1.0, 1.0, 0.6, 0.05)));
        }
        return () -> {
            ObjectNode object = NODES.objectNode();
            fields.forEach((key, field) -> {
                if (random.nextDouble() < shares.get(key)) {
                    object.set(key, field.get());
                }
            });
            return object;
        };
    }

    private Supplier<JsonNode> straying(Supplier<JsonNode> usual) {
        double nulls = pick(List.of(0.0, 0.2));
        double strays = pick(List.of(0.0, 0.0, 0.01, 0.3));
        return () -> random.nextDouble() < nulls
                ? NODES.nullNode()
                : random.nextDouble() < strays ? anything(2) : usual.get();
    }

    private JsonNode anything(int depth) {
        int kind = random.nextInt(KINDS_OF_SCALAR + (depth == 0 ? 0 : 4));
        if (kind < KINDS_OF_SCALAR) {
            return scalar(kind);
        }
        if (kind % 2 == 0) {
            return array(() -> anything(depth - 1));
        }
        ObjectNode object = NODES.objectNode();
        for (int i = random.nextInt(4); i > 0; i--) {
            object.set(pick(keys), anything(depth - 1));
        }
        return object;
    }

    private JsonNode array(Supplier<JsonNode> element) {
        ArrayNode array = NODES.arrayNode();
        for (int i = random.nextInt(4); i > 0; i--) {
            array.add(element.get());
        }
        return array;
    }

    private JsonNode scalar(int kind) {
        return switch (kind) {
            case 0 -> NODES.booleanNode(random.nextBoolean());
            case 1 -> NODES.numberNode(random.nextInt(10));
            case 2 -> NODES.numberNode(random.nextLong() >> random.nextInt(64));
            case 3 -> NODES.numberNode(BigDecimal.valueOf(random.nextInt(20_000) - 10_000, 2));
            case 4 -> NODES.numberNode(new BigDecimal(new BigInteger(100, random).setBit(100), 3));
            case 5 -> NODES.textNode(pick(TEXTS));
            default -> NODES.textNode("id-" + random.nextInt());
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
