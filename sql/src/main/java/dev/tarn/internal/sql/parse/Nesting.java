package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;

/** Pairs the brackets of a statement, so that one level of it can be walked without what is nested there. */
final class Nesting {
    /** Stands for the opening bracket of the statement as a whole. */
    static final int STATEMENT = -1;

    private final Tokens tokens;

    /** For an opening bracket, the index of its partner or of the end. For any other token, zero. */
    private final int[] closers;

    Nesting(Tokens tokens) {
        this.tokens = tokens;
        this.closers = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean inType = !open.isEmpty() && tokens.is(open.element(), '<');
            if (token.is('(') || token.is('[') || token.is('{') || opensType(i, inType)) {
                closers[i] = tokens.size();
                open.push(i);
            } else if (!open.isEmpty()
                    && (token.is(')') || token.is(']') || token.is('}') || (inType && token.is('>')))) {
                closers[open.pop()] = i;
            }
        }
    }

    /** The commas and colons of {@code x::ROW<a: INT, b: INT>} are not those of the list around it. */
    private boolean opensType(int index, boolean inType) {
        return tokens.is(index, '<')
                && (inType || tokens.isPair(index - 3, ':', ':'))
                && Keywords.isNestedType(tokens.get(index - 1));
    }

    boolean opens(int index) {
        return closers[index] > 0;
    }

    int closer(int opener) {
        return opener == STATEMENT ? tokens.size() : closers[opener];
    }

    /** Returns the index of the next token of the same level. */
    int next(int index) {
        return Math.min(tokens.size(), Math.max(index, closers[index]) + 1);
    }

    /** Returns the indexes of the tokens directly inside a bracket. A nested bracket is there by its opening alone. */
    IntStream inside(int opener) {
        int end = closer(opener);
        return IntStream.iterate(opener + 1, index -> index < end, this::next);
    }
}
