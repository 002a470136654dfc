package dev.tarn.jmh.states;

import static java.util.Objects.requireNonNull;

import dev.tarn.jmh.fork.Outcome;
import dev.tarn.jmh.fork.Script;
import dev.tarn.jmh.results.Series;
import dev.tarn.jmh.results.State;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Times a workload in rounds. In each, every engine has a JVM in turn, and every second round takes them in reverse. */
public final class Rounds {
    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            description = "Any of ${COMPLETION-CANDIDATES}. The default is all.")
    private List<State> states = List.of(State.values());

    @Option(names = "--launches", paramLabel = "N", description = "First runs of each engine (${DEFAULT-VALUE}).")
    private int launches = 4;

    @Option(
            names = "--forks",
            paramLabel = "N",
            description = "JMH's forks of each engine in the other states (${DEFAULT-VALUE}).")
    private int forks = 2;

    @Option(
            names = "--iterations",
            paramLabel = "N",
            description = "Timed passes over the workload in a fork (${DEFAULT-VALUE}).")
    private int iterations = 3;

    @Option(
            names = "--users",
            paramLabel = "N",
            description = "Users for each lookup in such a pass (${DEFAULT-VALUE}).")
    private int users = 6;

    /** One JVM's way of running a script. */
    private interface Starter {
        Forks.Finished run(Contender contender, Script script) throws Exception;
    }

    public void check() {
        if (launches <= 0 || forks <= 0 || iterations <= 0 || users <= 0) {
            throw new IllegalArgumentException("--launches, --forks, --iterations and --users must be positive.");
        }
    }

    public boolean has(State state) {
        return states.contains(state);
    }

    public List<Series> measure(
            PreparedWorkload workload, EngineOptions engines, Path scratch, Consumer<String> progress)
            throws Exception {
        Forks jvms = new Forks(scratch);
        List<Series> series = new ArrayList<>();
        if (has(State.FIRST)) {
            Schedule once = new Schedule(workload.queries(), workload.users(), launches, 1, 1);
            series.addAll(run(workload, engines, List.of(State.FIRST), once, launches, jvms::launch, progress));
        }
        List<State> later =
                Stream.of(State.UNCACHED, State.WARM).filter(this::has).toList();
        if (!later.isEmpty()) {
            Schedule repeated = new Schedule(workload.queries(), workload.users(), forks, iterations, users);
            series.addAll(run(workload, engines, later, repeated, forks, jvms::fork, progress));
        }
        return series;
    }

    /** An engine that is the same in two states runs once for both. */
    private static List<Series> run(
            PreparedWorkload workload,
            EngineOptions engines,
            List<State> states,
            Schedule schedule,
            int rounds,
            Starter starter,
            Consumer<String> progress)
            throws Exception {
        Map<Contender, Measurements> measured = new LinkedHashMap<>();
        for (State state : states) {
            engines.contenders(workload, state)
                    .forEach(contender -> measured.computeIfAbsent(contender, key -> new Measurements())
                            .states
                            .add(state));
        }
        List<Map.Entry<Contender, Measurements>> order = new ArrayList<>(measured.entrySet());
        for (int round = 0; round < rounds; round++) {
            AnswerCheck answers = new AnswerCheck();
            for (Map.Entry<Contender, Measurements> turn : order) {
                Contender contender = turn.getKey();
                Script script = schedule.script(contender, round);
                Forks.Finished finished = starter.run(contender, script);
                progress.accept(String.format(
                        Locale.ROOT,
                        "%s %s, round %d of %d: %s took %.1f s",
                        workload.name(),
                        turn.getValue().states,
                        round + 1,
                        rounds,
                        contender.name(),
                        Duration.between(finished.start(), Instant.now()).toMillis() / 1e3));
                answers.check(
                        contender.name(),
                        script.timedSteps(),
                        finished.outcome().runs());
                turn.getValue().add(script.timedSteps(), finished);
            }
            Collections.reverse(order);
        }
        List<Series> series = new ArrayList<>();
        for (State state : states) {
            for (Contender contender : engines.contenders(workload, state)) {
                requireNonNull(measured.get(contender))
                        .forks
                        .forEach((measure, values) ->
                                series.add(new Series(workload.name(), state, contender.name(), measure, values)));
            }
        }
        return series;
    }

    /** What one engine's JVMs have measured so far, and the states for which that counts. */
    private static final class Measurements {
        final List<State> states = new ArrayList<>();
        final Map<String, List<List<Double>>> forks = new LinkedHashMap<>();

        void add(List<Script.Step> steps, Forks.Finished finished) {
            Outcome outcome = finished.outcome();
            Map<String, List<Double>> values = new LinkedHashMap<>();
            Duration total = outcome.open();
            for (int i = 0; i < steps.size(); i++) {
                Duration time = outcome.runs().get(i).time();
                values.computeIfAbsent(String.valueOf(steps.get(i).query()), query -> new ArrayList<>())
                        .add(millis(time));
                total = total.plus(time);
            }
            if (states.contains(State.FIRST)) {
                values.put(Series.OPEN, List.of(millis(outcome.open())));
                values.put(Series.TOTAL, List.of(millis(total)));
                values.put(Series.FIRST_ROWS, List.of(millis(Duration.between(finished.start(), outcome.firstRows()))));
            }
            if (outcome.peakKibibytes() != null) {
                values.put(Series.MEMORY, List.of(outcome.peakKibibytes() / 1024.0));
            }
            values.forEach((measure, runs) ->
                    forks.computeIfAbsent(measure, key -> new ArrayList<>()).add(runs));
        }

        private static double millis(Duration time) {
            return time.toNanos() / 1e6;
        }
    }
}
