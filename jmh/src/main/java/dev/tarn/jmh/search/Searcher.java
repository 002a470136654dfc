package dev.tarn.jmh.search;

import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.engine.Engine;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** An engine that asks one question in a wording of its own, and takes the number of a needle in place of a user's. */
public record Searcher(Engine engine, String wording, List<List<String>> needles) implements Engine {
    private static final int AUDITIONS = 3;

    /** Tries each wording on a few needles, and returns the quickest of those that give the right rows. */
    public static Searcher quickest(Engine peer, List<String> wordings, Searcher right, Consumer<String> progress)
            throws Exception {
        NavigableMap<Duration, Searcher> byTime = new TreeMap<>();
        for (String wording : wordings) {
            Searcher candidate = new Searcher(peer, wording, right.needles);
            candidate.audition(right).ifPresent(time -> byTime.put(time, candidate));
        }
        if (byTime.isEmpty()) {
            throw new IllegalStateException("No wording gives %s the rows of %s".formatted(peer.name(), right.wording));
        }
        byTime.forEach((time, candidate) -> progress.accept(
                "%s, %.1f ms: %s".formatted(peer.name(), time.toNanos() / 1e6 / AUDITIONS, candidate.wording)));
        return byTime.firstEntry().getValue();
    }

    private Optional<Duration> audition(Searcher right) throws Exception {
        ask(0);
        Duration total = Duration.ZERO;
        for (int run = 1; run <= AUDITIONS; run++) {
            int needle = run * needles.size() / (AUDITIONS + 1);
            long start = System.nanoTime();
            Answer answer = ask(needle);
            total = total.plus(
                    Objects.requireNonNullElse(answer.elapsed(), Duration.ofNanos(System.nanoTime() - start)));
            if (!answer.matches(right.ask(needle))) {
                return Optional.empty();
            }
        }
        return Optional.of(total);
    }

    public Answer ask(int needle) throws Exception {
        return prepare(wording, needle).call();
    }

    @Override
    public String name() {
        return engine.name();
    }

    @Override
    public boolean givesSameRows() {
        return engine.givesSameRows();
    }

    @Override
    public String describe(int needle) {
        return "needle " + needles.get(needle);
    }

    @Override
    public Callable<Answer> prepare(String sql, int needle) throws Exception {
        List<String> parts = needles.get(needle);
        return engine.prepare(wording.replace("$1", parts.get(0)).replace("$2", parts.get(parts.size() - 1)), 0);
    }
}
