package dev.tarn.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.settings.Settings;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a URL and its properties ask for. Connections with equal ones share an engine. */
public record JdbcUrl(String warehouse, Settings settings) {
    public static final String PREFIX = "jdbc:tarn:";

    private static final Set<String> CREDENTIALS = Set.of("user", "password");

    static JdbcUrl parse(String url, Properties properties) {
        String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
        if (parts[0].isBlank()) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING, "The URL names no warehouse. Write it as jdbc:tarn:/data/lake");
        }
        Map<String, String> settings = new LinkedHashMap<>();
        properties
                .stringPropertyNames()
                .forEach(name -> settings.put(name.toLowerCase(Locale.ROOT), properties.getProperty(name)));
        // A value that was put in as a number or a boolean is no "string property".
        properties.forEach(
                (name, value) -> settings.put(String.valueOf(name).toLowerCase(Locale.ROOT), String.valueOf(value)));
        for (String pair : (parts.length == 1 ? "" : parts[1]).split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2) {
                settings.put(sides[0].toLowerCase(Locale.ROOT), decode(sides[0], sides[1]));
            } else if (!pair.isEmpty()) {
                throw new TarnException(
                        ErrorKind.INVALID_SETTING,
                        "'%s' in the URL has no value. Write it as %s=value".formatted(pair, pair));
            }
        }
        settings.keySet().removeAll(CREDENTIALS);
        return new JdbcUrl(parts[0], Settings.parse(settings));
    }

    /** A plus stays a plus, as in {@code time_zone=+08:00}. */
    private static String decode(String name, String value) {
        try {
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "Setting %s has a broken %% escape in '%s'. Write a percent sign as %%25".formatted(name, value),
                    e);
        }
    }

    /** Hashing the settings would generate code for each of their records, before anything else can start. */
    @Override
    public int hashCode() {
        return warehouse.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JdbcUrl that && warehouse.equals(that.warehouse) && settings.equals(that.settings);
    }
}
