package dev.tarn.explorer;

import dev.tarn.Result;
import dev.tarn.ResultColumn;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some or all of a table's columns, to look for names among. */
record Table(String name, List<ResultColumn> columns) {
    static Table of(Tarn tarn, String name) {
        try (Result none = tarn.query("SELECT * FROM " + quoted(name) + " LIMIT 0")) {
            return new Table(name, none.columns());
        }
    }

    String quoted() {
        return quoted(name);
    }

    private static String quoted(String name) {
        return Arrays.stream(name.split("\\.", -1)).map(Layout::quote).collect(Collectors.joining("."));
    }

    Table only(Predicate<ResultColumn> test) {
        return new Table(name, columns.stream().filter(test).toList());
    }

    List<String> names() {
        return columns.stream().map(ResultColumn::name).toList();
    }

    /** Returns the columns that have these names, in the order of the names. */
    Stream<ResultColumn> named(List<String> names) {
        return names.stream()
                .flatMap(wanted ->
                        columns.stream().filter(column -> column.name().equalsIgnoreCase(wanted)));
    }

    /**
     * Returns the column of the given name, or else of the first usual one.
     *
     * @param kind what to call it in the error
     */
    ResultColumn find(String kind, @Nullable String given, List<String> usual, String option) {
        List<String> wanted = given == null ? usual : List.of(given);
        return named(wanted)
                .findFirst()
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        columns.isEmpty()
                                ? "%s has no %s.".formatted(name, kind)
                                : "%s has no %s '%s'. Give %s one of: %s."
                                        .formatted(
                                                name,
                                                kind,
                                                String.join("' or '", wanted),
                                                option,
                                                String.join(", ", names()))));
    }
}
