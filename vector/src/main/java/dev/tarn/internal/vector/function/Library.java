package dev.tarn.internal.vector.function;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Functions by name.
 *
 * @param <I> what implements a form of a function
 */
public final class Library<I> {
    private final List<Definition<I>> definitions = new ArrayList<>();
    private final Map<String, Definition<I>> byName = new HashMap<>();
    private final Map<String, Definition<I>> internal = new HashMap<>();
    private String section = "";

    private Library() {}

    /** Returns the library that {@code author} fills. */
    public static <I> Library<I> of(Consumer<Library<I>> author) {
        Library<I> library = new Library<>();
        author.accept(library);
        for (Definition<I> definition : library.definitions) {
            for (String name : definition.names()) {
                if (library.byName.put(name, definition) != null) {
                    throw new IllegalStateException(name + " is defined twice");
                }
            }
        }
        return library;
    }

    /** Sets the heading under which the manual lists the functions defined next. */
    public void section(String heading) {
        section = heading;
    }

    /** Defines a function whose usage, such as {@code left(text, count)}, begins with its name. */
    public Definition<I> define(String usage, String description) {
        return define(usage.substring(0, usage.indexOf('(')), usage, description);
    }

    public Definition<I> define(String name, String usage, String description) {
        Definition<I> definition = new Definition<>(section, name, usage, description);
        definitions.add(definition);
        return definition;
    }

    /** Defines a function that only the planner calls. It is among neither {@link #names} nor {@link #definitions}. */
    public Definition<I> defineInternal(String name) {
        Definition<I> definition = new Definition<>(section, name, name, "");
        internal.put(name, definition);
        return definition;
    }

    /** Returns a function that was defined earlier, to be given more forms. */
    public Definition<I> extend(String name) {
        return definitions.stream()
                .filter(definition -> definition.names().contains(name))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(name + " is not defined yet"));
    }

    public List<Definition<I>> definitions() {
        return Collections.unmodifiableList(definitions);
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    /**
     * Finds a function by any of its names, in any case.
     *
     * @throws TarnException when there is none
     */
    public Definition<I> get(String name) {
        Definition<I> definition = byName.getOrDefault(name.toLowerCase(Locale.ROOT), internal.get(name));
        if (definition == null) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND,
                    "There is no function '" + name + "'." + Suggestions.didYouMean(name, new TreeSet<>(names())));
        }
        return definition;
    }
}
