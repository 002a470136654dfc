package dev.tarn.internal.storage.io.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.glob.Globs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The directories and prefixes below which statements may name files. */
public final class AllowedPlaces {
    private final @Nullable List<Location> places;

    /** @param typed null for anywhere. What can hold no such file, as a prefix for warehouses on HDFS, is passed over. */
    public AllowedPlaces(@Nullable List<String> typed) {
        this.places = typed == null
                ? null
                : typed.stream().flatMap(place -> tryParse(place).stream()).toList();
    }

    private static Optional<Location> tryParse(String typed) {
        try {
            return Optional.of(TypedPaths.parse(typed));
        } catch (TarnException e) {
            return Optional.empty();
        }
    }

    /** It does not repeat the path, nor say whether anything is there. */
    public static TarnException refusal() {
        return new TarnException(ErrorKind.NOT_ALLOWED, "That path is outside allowed_directories.");
    }

    /** Reads a path. Where places are limited, one that cannot be read lies in none of them. */
    public Location parse(String typed) {
        return places == null ? TypedPaths.parse(typed) : tryParse(typed).orElseThrow(AllowedPlaces::refusal);
    }

    /** Judges a pattern by its fixed start, before anything is listed. */
    void checkPattern(Location pattern) {
        if (places != null) {
            Location start = Globs.fixedStart(pattern);
            if (pattern.names().stream().skip(start.names().size()).anyMatch(name -> name.contains(".."))) {
                throw refusal();
            }
            checkDirectory(start);
        }
    }

    /** The object {@code a/b} lies beside the prefix {@code a/b/}, and not in it. */
    void checkFile(Location file) {
        if (places == null) {
            return;
        }
        // A listing may show a key that could not have been typed.
        Location judged =
                file instanceof Location.Remote ? parse(file.toString()).parent() : file;
        if (judged == null) {
            throw refusal();
        }
        checkDirectory(judged);
    }

    public void checkDirectory(Location directory) {
        if (places != null && places.stream().noneMatch(place -> contains(place, directory))) {
            throw refusal();
        }
    }

    private static boolean contains(Location place, Location path) {
        if (place instanceof Location.Local outer && path instanceof Location.Local inner) {
            return contains(outer.path().toAbsolutePath(), inner.path().toAbsolutePath());
        }
        List<String> names = path.names();
        return place.top().equals(path.top())
                && names.subList(0, Math.min(names.size(), place.names().size()))
                        .equals(place.names());
    }

    /** A {@code ..} after a link means one thing to the system and another to whoever normalizes the path. Both must agree. */
    private static boolean contains(Path directory, Path path) {
        try {
            Path real = resolve(path);
            return real.startsWith(resolve(directory))
                    && resolve(path.normalize()).equals(real);
        } catch (IOException e) {
            return false;
        }
    }

    /** Follows links as far as the path exists. */
    private static Path resolve(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path, LinkOption.NOFOLLOW_LINKS)
                ? path.toRealPath()
                : resolve(parent).resolve(path.getFileName()).normalize();
    }
}
