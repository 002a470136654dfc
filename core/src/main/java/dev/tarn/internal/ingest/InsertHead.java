package dev.tarn.internal.ingest;

import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The start of an INSERT that has no list of columns, and so fills them by position.
 *
 * @param end the offset at which that list would stand
 * @param constants the partition keys to which it gives a value
 * @param selectsAll whether its query has a {@code *} for columns
 */
record InsertHead(String sql, int end, Set<String> constants, boolean selectsAll) {
    /** Returns null for any other statement. The text must be valid. */
    static @Nullable InsertHead of(String sql) {
        Tokens tokens = Tokens.of(sql);
        if (!tokens.get(0).is("INSERT")) {
            return null;
        }
        int at = tokens.get(2).is("TABLE") ? 4 : 3;
        while (tokens.get(at).is('.')) {
            at += 2;
        }
        Set<String> constants = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        if (tokens.get(at).is("PARTITION")) {
            while (!tokens.get(at++).is(')')) {
                Token key = tokens.get(at - 1);
                if (tokens.get(at).is('=')) {
                    constants.add(key.kind() == Token.Kind.QUOTED_NAME ? key.unquoted() : key.text());
                }
            }
        }
        if (tokens.is(at, "BY") && tokens.is(at + 1, "NAME")) {
            return null;
        }
        if (tokens.get(at).is('(')
                && (tokens.get(at + 2).is(',') || tokens.get(at + 2).is(')'))) {
            return null;
        }
        // The list stands after BY POSITION.
        int end = tokens.get(tokens.is(at, "BY") ? at + 1 : at - 1).end();
        return new InsertHead(
                sql,
                end,
                constants,
                firstStar(tokens).isPresent() || bareFrom(tokens).isPresent());
    }

    /** Returns the first {@code *} that stands for columns. */
    static Optional<Token> firstStar(Tokens tokens) {
        return IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i).is('*') && startsItem(tokens.get(i - 1)))
                .mapToObj(tokens::get)
                .findFirst();
    }

    /** Returns the FROM of a query without a select list, which stands for all columns too. */
    static Optional<Token> bareFrom(Tokens tokens) {
        List<Token> outermost = new ArrayList<>();
        int depth = 0;
        for (Token token : tokens.list()) {
            depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
            if (depth == 0 && (token.is("SELECT") || token.is("FROM"))) {
                outermost.add(token);
            }
        }
        return outermost.stream().anyMatch(token -> token.is("SELECT"))
                ? Optional.empty()
                : outermost.stream().findFirst();
    }

    private static boolean startsItem(Token before) {
        return before.is(',')
                || before.is('.')
                || Stream.of("SELECT", "DISTINCT", "ALL").anyMatch(before::is);
    }

    /** Returns the statement with those of some columns that it leaves open as its list. */
    String withColumns(List<String> names) {
        String list = names.stream()
                .filter(name -> !constants.contains(name))
                .map(SqlText::quote)
                .collect(Collectors.joining(", "));
        return "%s (%s) %s".formatted(sql.substring(0, end), list, sql.substring(end));
    }
}
