package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS_ON_FIRST;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.regex.Regex;
import dev.tarn.internal.vector.function.text.GlobPattern;
import dev.tarn.internal.vector.function.text.LikePattern;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** LIKE and regular expressions. */
final class PatternFunctions {
    private static final Type TEXTS = new Type.ArrayOf(VARCHAR);

    private PatternFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Patterns");
        defineTests(library);
        defineExtraction(library);
    }

    private static void defineTests(Library<KernelFactory> library) {
        Typing plain = returns(BOOLEAN, VARCHAR, VARCHAR);
        Typing withOption = returns(BOOLEAN, VARCHAR, VARCHAR, VARCHAR);
        library.define(
                        "like",
                        "text LIKE pattern [ESCAPE character]",
                        "Whether the whole text matches: `%` stands for any characters, `_` for one.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("'tarn' LIKE 't_r%'", "true")
                .form(plain, site -> like("", site))
                .form(withOption, site -> Kernels.compiling(2, escape -> like(escape, site)));
        library.define("ilike", "text ILIKE pattern [ESCAPE character]", "As LIKE, ignoring case.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("'Tarn' ILIKE 'tA%'", "true")
                .form(plain, site -> ignoringCase("", new BytesVector(site.arena()), site))
                .form(withOption, site -> {
                    BytesVector scratch = new BytesVector(site.arena());
                    return Kernels.compiling(2, escape -> ignoringCase(escape, scratch, site));
                });
        library.define(
                        "glob",
                        "text GLOB pattern",
                        "Whether the whole text matches: `*` stands for any characters, `?` for one, and `[a-c]` or `[!a-c]` for one of a set. DuckDB matches bytes instead.")
                .example("'log-7.csv' GLOB 'log-[0-9].*'", "true")
                .form(plain, site -> {
                    BytesVector scratch = new BytesVector(site.arena());
                    return Kernels.compiling(
                            1,
                            glob -> new Regex(GlobPattern.asRegex(glob), "s", site.environment(), scratch)
                                    .matchWhole());
                });
        library.define(
                        "regexp_matches(text, regex[, options])",
                        "Whether a regular expression, in RE2's syntax, matches anywhere. Option `i` ignores case; with `s` a dot matches a newline; with `l` the pattern is plain text.")
                .alias("regexp_like", "regexp", "rlike")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("regexp_matches('item-42', '[0-9]+')", "true")
                .form(plain, regex(Regex::find))
                .form(withOption, regexWithOptions(2, Regex::find));
        library.define(
                        "regexp_full_match(text, regex[, options])",
                        "Whether the regular expression matches the whole text.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("regexp_full_match('item-42', '[0-9]+')", "false")
                .form(plain, regex(Regex::matchWhole))
                .form(withOption, regexWithOptions(2, Regex::matchWhole));
    }

    private static void defineExtraction(Library<KernelFactory> library) {
        library.define(
                        "regexp_extract(text, regex[, group[, options]])",
                        "The first match or one of its groups, or else the empty string; with option `k`, the text. A constant array of names as the group gives a row of the groups.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("regexp_extract('id=42', 'id=([0-9]+)', 1)", "42")
                .example("regexp_extract('id=42', '(.+)=(.+)', ['k', 'v'])", "{'k': id, 'v': 42}")
                .form(returns(VARCHAR, VARCHAR, VARCHAR), regex(Regex::extract))
                .form(returns(VARCHAR, VARCHAR, VARCHAR, BIGINT), regex(Regex::extract))
                .form(returns(VARCHAR, VARCHAR, VARCHAR, BIGINT, VARCHAR), regexWithOptions(3, Regex::extract))
                .form(
                        arguments -> named(arguments, row -> row),
                        site -> ofGroups(site, site.result(), Regex::extractRow));
        library.define(
                        "regexp_extract_all(text, regex[, group[, options]])",
                        "The array of all matches, or of one group of each. Given names, of a row for each.")
                .example("regexp_extract_all('a1b22', '[0-9]+')", "[1, 22]")
                .form(returns(TEXTS, VARCHAR, VARCHAR), regex(Regex::extractAll))
                .form(returns(TEXTS, VARCHAR, VARCHAR, BIGINT), regex(Regex::extractAll))
                .form(returns(TEXTS, VARCHAR, VARCHAR, BIGINT, VARCHAR), regexWithOptions(3, Regex::extractAll))
                .form(
                        arguments -> named(arguments, Type.ArrayOf::new),
                        site -> ofGroups(site, ((Type.ArrayOf) site.result()).element(), Regex::extractRows));
        library.define(
                        "regexp_replace(text, regex, replacement[, options])",
                        "Replaces the first match, or with option `g` all. `\\1` stands for the first group.")
                .example("regexp_replace('a1b22', '[0-9]+', '#', 'g')", "a#b#")
                .form(returns(VARCHAR, VARCHAR, VARCHAR, VARCHAR), regex(Regex::replace))
                .form(returns(VARCHAR, VARCHAR, VARCHAR, VARCHAR, VARCHAR), regexWithOptions(3, Regex::replace));
        library.define(
                        "regexp_split_to_array(text, regex[, options])",
                        "The array of the parts between matches. An empty match at the start of a part or the end of the text does not split.")
                .alias("string_split_regex", "str_split_regex")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("regexp_split_to_array('a1b22c', '[0-9]+')", "[a, b, c]")
                .form(returns(TEXTS, VARCHAR, VARCHAR), regex(Regex::split))
                .form(returns(TEXTS, VARCHAR, VARCHAR, VARCHAR), regexWithOptions(2, Regex::split));
    }

    /** Takes a text, a regular expression, a constant array of names for its groups, and perhaps options. */
    private static Typing.@Nullable Shape named(Arguments arguments, UnaryOperator<Type> ofRow) {
        if (arguments.count() < 3
                || !arguments.type(2).equals(TEXTS)
                || !(arguments.constant(2) instanceof List<?> names)
                || names.isEmpty()) {
            return null;
        }
        Type result = ofRow.apply(RowFunctions.rowOf(names.stream()
                .map(name -> new Field(String.valueOf(name), VARCHAR))
                .toList()));
        return (arguments.count() == 3
                        ? returns(result, VARCHAR, VARCHAR, TEXTS)
                        : returns(result, VARCHAR, VARCHAR, TEXTS, VARCHAR))
                .apply(arguments);
    }

    private static Kernel ofGroups(KernelFactory.Site site, Type row, BiFunction<Regex, Integer, Kernel> kernel) {
        Function<Regex, Kernel> sized =
                regex -> kernel.apply(regex, ((Type.RowOf) row).fields().size());
        return (site.parameters().size() == 3 ? regex(sized) : regexWithOptions(3, sized)).create(site);
    }

    private static Kernel like(String escape, KernelFactory.Site site) {
        return LikePattern.like(escape, site.environment());
    }

    private static Kernel ignoringCase(String escape, BytesVector scratch, KernelFactory.Site site) {
        return LikePattern.likeIgnoringCase(escape, scratch, site.environment());
    }

    private static KernelFactory regex(Function<Regex, Kernel> kernel) {
        return site -> regex("", kernel, new BytesVector(site.arena()), site);
    }

    private static KernelFactory regexWithOptions(int argument, Function<Regex, Kernel> kernel) {
        return site -> {
            BytesVector scratch = new BytesVector(site.arena());
            return Kernels.compiling(argument, options -> regex(options, kernel, scratch, site));
        };
    }

    private static Kernel regex(
            String options, Function<Regex, Kernel> kernel, BytesVector scratch, KernelFactory.Site site) {
        return Kernels.compiling(1, source -> kernel.apply(new Regex(source, options, site.environment(), scratch)));
    }
}
