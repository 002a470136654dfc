package dev.tarn.analysis;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the event functions mean, by brute force. */
final class Definitions {
    private Definitions() {}

    /** @param steps the numbers, from 1, of the conditions that it meets */
    record Event(long time, List<Integer> steps, String page) {}

    private static final Comparator<Event> ORDER = Comparator.comparingLong(Event::time)
            .thenComparing(event -> event.steps().stream().map(String::valueOf).collect(Collectors.joining()));

    static List<Event> relevant(List<Event> events) {
        return events.stream()
                .filter(event -> !event.steps().isEmpty())
                .sorted(ORDER)
                .toList();
    }

    /** Tries every choice of distinct events. */
    static int anyChain(List<Event> events, long window, int leastPause, List<Integer> chain) {
        int longest = chain.size();
        for (int next = 0; next < events.size(); next++) {
            long time = events.get(next).time();
            boolean fits = chain.isEmpty()
                    || (time - events.get(chain.get(0)).time() <= window
                            && time - events.get(chain.get(chain.size() - 1)).time() >= leastPause);
            if (fits && !chain.contains(next) && events.get(next).steps().contains(chain.size() + 1)) {
                longest = Math.max(
                        longest,
                        anyChain(
                                events,
                                window,
                                leastPause,
                                Stream.concat(chain.stream(), Stream.of(next)).toList()));
            }
        }
        return longest;
    }

    /** Walks on from every start. */
    static int unbrokenChain(List<Event> events, long window, boolean repeatsBreak, boolean leapsBreak) {
        int longest = 0;
        for (int start = 0; start < events.size(); start++) {
            int length = events.get(start).steps().contains(1) ? 1 : 0;
            for (int at = start + 1;
                    length > 0
                            && at < events.size()
                            && events.get(at).time() - events.get(start).time() <= window;
                    at++) {
                int next = length + 1;
                if (events.get(at).steps().contains(next)) {
                    length++;
                } else if (events.get(at).steps().stream().anyMatch(step -> step < next ? repeatsBreak : leapsBreak)) {
                    break;
                }
            }
            longest = Math.max(longest, length);
        }
        return longest;
    }

    /** Counts matches of a pattern, given as its tokens, cutting the events after the soonest end each time. */
    static int matches(List<Event> events, List<String> pattern) {
        for (int end = 1; end <= events.size(); end++) {
            for (int start = 0; start < end; start++) {
                if (matchesAt(events.subList(start, end), pattern, 0)) {
                    return 1 + matches(events.subList(end, events.size()), pattern);
                }
            }
        }
        return 0;
    }

    private static boolean matchesAt(List<Event> events, List<String> pattern, long previous) {
        if (pattern.isEmpty() || events.isEmpty()) {
            return pattern.isEmpty();
        }
        String token = pattern.get(0);
        List<String> rest = pattern.subList(1, pattern.size());
        List<Event> later = events.subList(1, events.size());
        Event first = events.get(0);
        if (token.equals(".*") || token.startsWith("(?t")) {
            return (allows(token, first.time() - previous) && matchesAt(events, rest, previous))
                    || matchesAt(later, pattern, previous);
        }
        return (token.equals(".") || first.steps().contains(token.charAt(2) - '0'))
                && matchesAt(later, rest, first.time());
    }

    private static boolean allows(String gap, long pause) {
        int order = gap.equals(".*") ? 0 : Long.compare(pause, gap.charAt(gap.length() - 2) - '0');
        return gap.equals(".*") || gap.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
    }

    static List<List<String>> paths(List<Event> events, int direction, int length, long gap) {
        List<Event> sorted = events.stream()
                .sorted(Comparator.comparingLong(Event::time)
                        .thenComparing(event -> !event.steps().contains(1))
                        .thenComparing(Event::page))
                .toList();
        return IntStream.range(0, sorted.size())
                .filter(anchor -> sorted.get(anchor).steps().contains(1))
                .mapToObj(anchor -> IntStream.iterate(anchor + direction, at -> at + direction)
                        .limit(length)
                        .takeWhile(at -> at >= 0
                                && at < sorted.size()
                                && Math.abs(sorted.get(at).time()
                                                - sorted.get(at - direction).time())
                                        <= gap)
                        .mapToObj(at -> sorted.get(at).page())
                        .toList())
                .toList();
    }

    static long sessions(List<Event> events, long gap) {
        return events.stream()
                .map(Event::time)
                .distinct()
                .filter(time -> events.stream().noneMatch(other -> other.time() < time && time - other.time() <= gap))
                .count();
    }
}
