package dev.tarn.internal.settings;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.resolve.AllowedPlaces;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where SQL may name files and warehouses.
 *
 * @param allowed directories and remote prefixes; null for anywhere
 */
public record Confinement(@Nullable List<String> allowed) {
    static final Confinement NONE = new Confinement(null);

    private static final Pattern REMOTE = Pattern.compile("(?!file:)[A-Za-z][A-Za-z0-9+.-]+:/.*", Pattern.DOTALL);

    static Confinement parse(SettingText text) {
        return new Confinement(Pattern.compile(",")
                .splitAsStream(text.text())
                .map(String::strip)
                .filter(place -> !place.isEmpty())
                .toList());
    }

    /** Returns where statements may name plain files. */
    public AllowedPlaces places() {
        return new AllowedPlaces(allowed);
    }

    /** A job runs with the settings of whichever engine schedules it. */
    public void checkJobs() {
        if (allowed != null) {
            throw new TarnException(
                    ErrorKind.NOT_ALLOWED, "With allowed_directories set, jobs cannot be created or changed.");
        }
    }

    /** Also refuses any options that say how to reach it, since they could lead elsewhere. */
    public void checkWarehouse(String location, Collection<String> options) {
        if (allowed == null) {
            return;
        }
        if (!options.isEmpty()) {
            throw new TarnException(
                    ErrorKind.NOT_ALLOWED,
                    "With allowed_directories set, a warehouse is given by its location alone. Leave out %s."
                            .formatted(String.join(", ", options)));
        }
        if (!REMOTE.matcher(location).matches()) {
            AllowedPlaces places = places();
            places.checkDirectory(
                    places.parse(location.replaceFirst("^file:(//)?(?=/)", "").replaceFirst("^~", "./~")));
        } else if (location.contains("..")
                || allowed.stream().noneMatch(prefix -> (location + "/").startsWith(prefix.replaceFirst("/*$", "/")))) {
            throw AllowedPlaces.refusal();
        }
    }
}
