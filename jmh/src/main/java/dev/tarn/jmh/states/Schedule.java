package dev.tarn.jmh.states;

import static java.util.Objects.requireNonNull;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.fork.Script;
import dev.tarn.jmh.lake.BenchmarkLake;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Decides which user each run asks for.
 *
 * <p>Every engine is timed on the same users. Each is asked for once, by one query in one round, and never while warming up. A lookup's time depends on how many devices its user has, so successive runs take users with one, two and three.
 */
final class Schedule {
    private final Map<Integer, String> queries;
    private final int iterations;
    private final int usersPerIteration;
    private final Map<Integer, List<Integer>> timedUsers = new HashMap<>();
    private final List<Integer> spareUsers;

    Schedule(Map<Integer, String> queries, int users, int rounds, int iterations, int usersPerIteration) {
        this.queries = queries;
        this.iterations = iterations;
        this.usersPerIteration = usersPerIteration;
        List<Integer> lookups = queries.keySet().stream()
                .filter(query -> JdbcEngine.namesUser(requireNonNull(queries.get(query))))
                .toList();
        int each = rounds * iterations * usersPerIteration;
        int needed = lookups.size() * each;
        if (needed > 0 && needed >= users) {
            throw new IllegalArgumentException(
                    "These runs need more than %d users, and the lake has %d. Lower --users, or raise --events."
                            .formatted(needed, users));
        }
        List<Integer> order = needed == 0 ? List.of() : alternatingDevices(users);
        for (int i = 0; i < lookups.size(); i++) {
            timedUsers.put(lookups.get(i), order.subList(i * each, (i + 1) * each));
        }
        spareUsers = order.subList(needed, order.size());
    }

    private static List<Integer> alternatingDevices(int users) {
        List<Integer> shuffled =
                new ArrayList<>(IntStream.range(0, users).boxed().toList());
        Collections.shuffle(shuffled, new Random(0));
        Map<Integer, Deque<Integer>> byDevices = new TreeMap<>();
        shuffled.forEach(user -> byDevices
                .computeIfAbsent(BenchmarkLake.deviceIds(user).size(), count -> new ArrayDeque<>())
                .add(user));
        List<Integer> order = new ArrayList<>();
        while (order.size() < users) {
            byDevices.values().stream().filter(left -> !left.isEmpty()).forEach(left -> order.add(left.remove()));
        }
        return order;
    }

    Script script(Contender contender, int round) {
        int warmUps = timedUsers.isEmpty() ? contender.warmUps() : contender.lookupWarmUps();
        List<List<Script.Step>> passes = new ArrayList<>();
        int spare = 0;
        for (int pass = -warmUps; pass < iterations; pass++) {
            List<Script.Step> steps = new ArrayList<>();
            for (Map.Entry<Integer, String> query : queries.entrySet()) {
                int number = query.getKey();
                if (!contender.runs(number)) {
                    continue;
                }
                List<Integer> timed = timedUsers.get(number);
                List<Integer> users;
                if (timed == null) {
                    users = pass >= -contender.warmUps() ? List.of(0) : List.of();
                } else if (pass < 0) {
                    users = List.of(spareUsers.get(spare++ % spareUsers.size()));
                } else {
                    int first = (round * iterations + pass) * usersPerIteration;
                    users = timed.subList(first, first + usersPerIteration);
                }
                users.forEach(user -> steps.add(contender.step(number, query.getValue(), user)));
            }
            passes.add(steps);
        }
        return new Script(contender.url(), contender.properties(), contender.setup(), passes, warmUps);
    }
}
