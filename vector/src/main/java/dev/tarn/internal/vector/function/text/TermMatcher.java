package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The MATCH operators, as a kernel over the text. Its time on a row is linear in the text, however long the query. */
public final class TermMatcher implements Kernel {
    private final MatchKind kind;
    private final Tokenizer tokenizer = new Tokenizer();
    private final TermNumbers numbers;
    private final byte[] term;

    /** The numbers of the terms that must follow one another. A prefix is not among them. */
    private final int[] phrase;

    /** For each start of the phrase, the length of its longest proper end that is a start too, as in Knuth, Morris and Pratt. */
    private final int[] borders;

    private final byte[] prefix;
    private final AnchorSearch anchors;

    /** Null if it is not to be tried. */
    private final @Nullable PlainSpelling spelling;

    /** By term, the last text that had it. */
    private final long[] seenIn;

    private long texts;

    public TermMatcher(MatchKind kind, String query, Environment environment) {
        List<Bytes> terms = Tokenizer.terms(query);
        int whole = kind == MatchKind.PHRASE_PREFIX ? Math.max(0, terms.size() - 1) : terms.size();
        this.kind = terms.isEmpty() ? MatchKind.ANY : kind;
        this.numbers = new TermNumbers(terms);
        this.term = new byte
                [terms.stream().mapToInt(each -> each.array().length).max().orElse(0) + 1 + Tokenizer.SLACK];
        this.phrase = terms.stream()
                .limit(whole)
                .mapToInt(each -> numbers.find(each.array(), each.array().length))
                .toArray();
        this.borders = new int[whole];
        for (int i = 1; i < whole; i++) {
            borders[i] = extend(borders[i - 1], phrase[i]);
        }
        this.prefix = whole < terms.size() ? terms.get(whole).array() : new byte[0];
        this.seenIn = new long[numbers.terms().size()];
        this.spelling = environment.matchAnchors() && !terms.isEmpty()
                ? new PlainSpelling(terms, kind == MatchKind.PHRASE_PREFIX)
                : null;
        this.anchors =
                environment.matchAnchors() ? AnchorSearch.of(this.kind, terms, environment) : AnchorSearch.none();
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column column = arguments.get(0);
        BytesVector values = column.bytes();
        LongVector results = (LongVector) out;
        int first = results.extend(rows);
        anchors.beginBatch(column, rows);
        for (int row = 0; row < rows; row++) {
            long from = values.start(column.id(row));
            long end = values.start(column.id(row) + 1);
            long earliest = anchors.earliest(values.data(), from, end);
            boolean matched =
                    earliest != AnchorSearch.NOWHERE && (anchors.settles() || matches(values.data(), earliest, end));
            results.set(first + row, matched ? 1 : 0);
        }
    }

    /** Takes a part of a row that begins between words. */
    private boolean matches(Buffer data, long from, long end) {
        if (spelling != null && spelling.isAt(data, from, from, end)) {
            return true;
        }
        tokenizer.start(data, from, end);

        return switch (kind) {
            case ANY -> hasTerms(1);
            case ALL -> hasTerms(seenIn.length);
            case PHRASE, PHRASE_PREFIX -> hasPhrase();
        };
    }

    private boolean hasTerms(int count) {
        texts++;
        int lacking = count;
        for (int length = nextTerm(); length > 0; length = nextTerm()) {
            int number = numbers.find(term, length);
            if (number != TermNumbers.ABSENT && seenIn[number] != texts) {
                seenIn[number] = texts;
                if (--lacking == 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean hasPhrase() {
        int matched = 0;
        for (int length = nextTerm(); length > 0; length = nextTerm()) {
            if (matched == phrase.length
                    && length >= prefix.length
                    && Arrays.equals(term, 0, prefix.length, prefix, 0, prefix.length)) {
                return true;
            }
            matched = phrase.length == 0 ? 0 : extend(matched, numbers.find(term, length));
            if (matched == phrase.length && prefix.length == 0) {
                return true;
            }
        }
        return false;
    }

    private int extend(int matched, int next) {
        int border = matched;
        while (border > 0 && (border == phrase.length || phrase[border] != next)) {
            border = borders[border - 1];
        }
        return phrase[border] == next ? border + 1 : 0;
    }

    /** A term is kept to one byte more than the query's longest, which tells it from all of them. */
    private int nextTerm() {
        return tokenizer.next(term, term.length - Tokenizer.SLACK);
    }
}
