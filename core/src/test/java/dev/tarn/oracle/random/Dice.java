package dev.tarn.oracle.random;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * The random choices behind one query, arranged so that the query can be shrunk.
 *
 * <p>Each part of a query has dice of its own, forked from its parent's, and each roll is named by its place in that
 * tree. Silencing a roll makes it zero, and silencing a fork makes all rolls below it zero; other parts stay as they
 * were. Zero always stands for the simplest choice.
 */
final class Dice {
    private final Set<Long> silenced;
    private final List<Long> audible;
    private final SplittableRandom names;
    private final boolean silent;

    Dice(long seed, Set<Long> silenced) {
        this(seed, silenced, new ArrayList<>(), false);
    }

    private Dice(long seed, Set<Long> silenced, List<Long> audible, boolean silent) {
        this.names = new SplittableRandom(seed);
        this.silenced = silenced;
        this.audible = audible;
        this.silent = silent;
    }

    Dice fork() {
        long name = names.nextLong();
        boolean quiet = silent || silenced.contains(name);
        if (!quiet) {
            audible.add(name);
        }
        return new Dice(name, silenced, audible, quiet);
    }

    /** Returns a number from zero to just below the bound. */
    int roll(int bound) {
        long name = names.nextLong();
        int number = silent || silenced.contains(name) ? 0 : Math.floorMod(name, bound);
        if (number != 0) {
            audible.add(name);
        }
        return number;
    }

    boolean chance(int percent) {
        return roll(100) >= 100 - percent;
    }

    <T> T pick(List<T> choices) {
        return choices.get(roll(choices.size()));
    }

    String pick(String... choices) {
        return choices[roll(choices.length)];
    }

    /** Makes from one to {@code most} things, any of which can vanish without changing the others. */
    <T> List<T> several(int most, Function<Dice, T> maker) {
        List<T> things = new ArrayList<>();
        Dice last = fork();
        for (int i = 1; i < most; i++) {
            Dice own = fork();
            if (own.chance(50)) {
                things.add(maker.apply(own));
            }
        }
        if (chance(95) || things.isEmpty()) {
            things.add(maker.apply(last));
        }
        return things;
    }

    /** Returns the names of the rolls and forks that silencing could change, parents first. */
    List<Long> audible() {
        return List.copyOf(audible);
    }
}
