package dev.tarn.internal.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A set of seconds, as stretches that each begin after one second and end with another. Immutable. */
record Stretches(List<Stretch> all) {
    static final Stretches NONE = new Stretches(List.of());

    private static final int MOST = 1000;

    record Stretch(long after, long upTo) {}

    boolean overlaps(long after, long upTo) {
        return all.stream().anyMatch(each -> each.after() < upTo && after < each.upTo());
    }

    Optional<Stretch> around(long second) {
        return all.stream()
                .filter(each -> each.after() < second && second <= each.upTo())
                .findFirst();
    }

    /** Past a thousand stretches the oldest two become one, so the set may grow beyond the truth but never forgets. */
    Stretches plus(long after, long upTo) {
        List<Stretch> joined = new ArrayList<>(all);
        joined.add(new Stretch(after, upTo));
        joined.sort(Comparator.comparingLong(Stretch::after));
        for (int i = 1; i < joined.size(); ) {
            if (joined.get(i).after() <= joined.get(i - 1).upTo()) {
                join(joined, i);
            } else {
                i++;
            }
        }
        if (joined.size() > MOST) {
            join(joined, 1);
        }
        return new Stretches(joined);
    }

    private static void join(List<Stretch> stretches, int second) {
        Stretch gone = stretches.remove(second);
        Stretch first = stretches.get(second - 1);
        stretches.set(second - 1, new Stretch(first.after(), Math.max(first.upTo(), gone.upTo())));
    }

    Stretches minus(long after, long upTo) {
        return new Stretches(all.stream()
                .flatMap(each -> Stream.of(
                        new Stretch(each.after(), Math.min(each.upTo(), after)),
                        new Stretch(Math.max(each.after(), upTo), each.upTo())))
                .filter(each -> each.after() < each.upTo())
                .toList());
    }
}
