package dev.tarn.internal.vector.function;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Everything about one function: names, forms and documentation. It is built up once, and only read afterwards.
 *
 * @param <I> what implements a form
 */
public final class Definition<I> {
    private final List<String> names = new ArrayList<>();
    private final List<Form<I>> forms = new ArrayList<>();
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final List<Example> examples = new ArrayList<>();
    private final String section;
    private final String usage;
    private final String description;

    /** What sets a function apart from one that gives NULL for any NULL, depends on its arguments alone and may fail. */
    public enum Trait {
        /** It is given NULL arguments too. */
        SEES_NULLS,
        /** No argument makes it fail. */
        NEVER_FAILS,
        /** If the other arguments are constant, it fails for every first argument or for none. */
        NEVER_FAILS_ON_FIRST,
        /** It cannot fail where its result has an integer type. */
        NEVER_FAILS_ON_INTEGERS,
        /** Each call may give another answer. */
        VOLATILE
    }

    /** SQL, and the text of what it gives in UTC. */
    public record Example(String sql, String result) {}

    /** A form chosen for a call. */
    public record Match<I>(Signature signature, I implementation) {}

    private record Form<I>(Typing typing, I implementation) {}

    Definition(String section, String name, String usage, String description) {
        this.section = section;
        this.usage = usage;
        this.description = description;
        names.add(name);
    }

    public Definition<I> alias(String... aliases) {
        Collections.addAll(names, aliases);
        return this;
    }

    public Definition<I> trait(Trait... added) {
        Collections.addAll(traits, added);
        return this;
    }

    public Definition<I> example(String sql, String result) {
        examples.add(new Example(sql, result));
        return this;
    }

    /** Adds a form. The one that needs the mildest conversions is chosen, and of equals the first. */
    public Definition<I> form(Typing typing, I implementation) {
        forms.add(new Form<>(typing, implementation));
        return this;
    }

    /** Returns the function's own name, then its aliases. */
    public List<String> names() {
        return Collections.unmodifiableList(names);
    }

    public String section() {
        return section;
    }

    public String usage() {
        return usage;
    }

    public String description() {
        return description;
    }

    public List<Example> examples() {
        return Collections.unmodifiableList(examples);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /**
     * Chooses the form for a call.
     *
     * @throws TarnException when none takes such arguments
     */
    public Match<I> match(Arguments arguments) {
        Match<I> best = null;
        int lowest = Integer.MAX_VALUE;
        for (int i = 0; i < forms.size() && lowest > 0; i++) {
            Typing.Shape shape = forms.get(i).typing().apply(arguments);
            int cost = shape == null ? Integer.MAX_VALUE : cost(arguments.types(), shape.parameters());
            if (shape != null && cost < lowest) {
                lowest = cost;
                best = new Match<>(
                        new Signature(names.get(0), shape.parameters(), shape.result()),
                        forms.get(i).implementation());
            }
        }
        if (best == null) {
            String types = arguments.types().stream().map(Type::toString).collect(Collectors.joining(", "));
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "'%s' does not take (%s). It is used as %s; a CAST may help."
                            .formatted(names.get(0), types, usage));
        }
        return best;
    }

    private static int cost(List<Type> arguments, List<Type> parameters) {
        int total = 0;
        for (int i = 0; i < arguments.size(); i++) {
            total += cost(arguments.get(i), parameters.get(i));
        }
        return total;
    }

    private static int cost(Type from, Type to) {
        if (from.equals(to)) {
            return 0;
        }
        if (from instanceof Type.Timestamp a && to instanceof Type.Timestamp b) {
            return (a.zoned() == b.zoned() ? 1 : 3) + (a.countsNanos() && !b.countsNanos() ? 1 : 0);
        }
        if (from == Type.Scalar.NULL || (from.isInteger() && to.isInteger())) {
            return 1;
        }
        return Coercion.isImplicit(from, to) ? 2 : 10;
    }
}
