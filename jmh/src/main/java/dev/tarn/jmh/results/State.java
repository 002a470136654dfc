package dev.tarn.jmh.results;

import java.util.Locale;

/** How much an engine has done, and may keep, before it is timed. */
public enum State {
    FIRST("First run"),
    UNCACHED("Uncached"),
    WARM("Warm");

    private final String title;

    State(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
