package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the tokens that the grammar is fed differ from those written. New tokens are given by their spelling in the grammar, and
 * stand at the place of the token that they are attached to. Any other spelling is a name.
 */
final class Edits {
    private final Map<Integer, List<String>> before = new HashMap<>();
    private final Map<Integer, List<String>> instead = new HashMap<>();
    private final Map<Integer, List<String>> after = new HashMap<>();

    /** The neighbours of those tokens whose neighbours have changed. Before the first token stands -1. */
    private final Map<Integer, Integer> successors = new HashMap<>();

    private final Map<Integer, Integer> predecessors = new HashMap<>();

    private Edits() {}

    static Edits of(Tokens tokens, Keywords keywords) {
        Edits edits = new Edits();
        Nesting nesting = new Nesting(tokens);
        Draft draft = new Draft(tokens, keywords, nesting, edits);
        for (int opener = Nesting.STATEMENT; opener < tokens.size(); opener++) {
            if (opener == Nesting.STATEMENT || nesting.opens(opener)) {
                Lambdas.reword(draft, opener);
                Brackets.reword(draft, opener);
                Frames.reword(draft, opener);
                AsOfJoins.reword(draft, opener);
                Shorthands.reword(draft, opener);
                new Clauses(draft, opener).reword();
            }
        }
        return edits;
    }

    /** Puts tokens before one, and before those that were put there earlier. */
    void prepend(int index, String... spellings) {
        before.computeIfAbsent(index, key -> new ArrayList<>()).addAll(0, List.of(spellings));
    }

    void append(int index, String... spellings) {
        after.computeIfAbsent(index, key -> new ArrayList<>()).addAll(List.of(spellings));
    }

    void replace(int index, String... spellings) {
        instead.put(index, List.of(spellings));
    }

    void drop(int index) {
        replace(index);
    }

    /** Moves the tokens from {@code first} through {@code last} to behind another. */
    void move(int first, int last, int behind) {
        if (behind != predecessor(first)) {
            link(predecessor(first), successor(last));
            link(last, successor(behind));
            link(behind, first);
        }
    }

    private void link(int first, int second) {
        successors.put(first, second);
        predecessors.put(second, first);
    }

    int successor(int index) {
        return successors.getOrDefault(index, index + 1);
    }

    int predecessor(int index) {
        return predecessors.getOrDefault(index, index - 1);
    }

    List<String> before(int index) {
        return before.getOrDefault(index, List.of());
    }

    /** Returns null for a token that is fed as it was written. */
    @Nullable
    List<String> instead(int index) {
        return instead.get(index);
    }

    List<String> after(int index) {
        return after.getOrDefault(index, List.of());
    }
}
