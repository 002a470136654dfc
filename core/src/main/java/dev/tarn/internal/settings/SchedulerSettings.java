package dev.tarn.internal.settings;

import org.jspecify.annotations.Nullable;

/**
 * Whether an engine runs jobs.
 *
 * @param url the JDBC URL of the database through which it shares them with others, which may hold a password
 */
public record SchedulerSettings(boolean enabled, @Nullable String url) {
    @Override
    public String toString() {
        return "scheduler=" + enabled;
    }
}
