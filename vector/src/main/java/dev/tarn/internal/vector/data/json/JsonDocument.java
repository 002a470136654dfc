package dev.tarn.internal.vector.data.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;

/**
 * JSON text and a tape of its tokens, by which any value is passed over in one step. The text stays where it is. For one thread, and
 * for one document after another.
 *
 * <p>A token is known by its index, and a value by its first token. {@code {"a": [1, 2], "b": null}} has these:
 *
 * <pre>
 * 0       1     2      3        4        5          6     7     8
 * OBJECT  NAME  ARRAY  INTEGER  INTEGER  END_ARRAY  NAME  NULL  END_OBJECT
 * </pre>
 *
 * <p>The members of an object and the elements of an array are visited alike. A member's name is the token before its value.
 *
 * <pre>{@code
 * for (int child = json.first(parent); child != NONE; child = json.next(child)) { ... }
 * }</pre>
 */
public final class JsonDocument {
    /** In place of a token: there is no such value. */
    public static final int NONE = -1;

    private static final JsonKind[] KINDS = JsonKind.values();

    private final Buffer tape;
    private final Buffer unescaped;
    private final JsonWalker walker;
    private Buffer data;
    private long start;
    private int size;

    public JsonDocument(Arena arena) {
        this.tape = arena.newBuffer();
        this.unescaped = arena.newBuffer();
        this.walker = new JsonWalker(tape);
        this.data = unescaped;
    }

    /** Reads a document in place of any earlier ones, and returns its root, or {@link #NONE} if the text is not JSON. */
    public int parse(Buffer text, long from, int length) {
        clear();
        return parseAnother(text, from, length);
    }

    /** As {@link #parse}, but the tokens of earlier documents stay, for {@link #returnTo}. */
    public int parseAnother(Buffer text, long from, int length) {
        returnTo(text, from);
        int root = size;
        int end = walker.walk(text, from, from + length, root);
        if (end == JsonWalker.FAILED) {
            return NONE;
        }
        size = end;
        return root;
    }

    /** Makes the tokens of an earlier document usable again, given where its text lies. */
    @SuppressWarnings("ReferenceEquality")
    public void returnTo(Buffer text, long from) {
        if (data != text) { // Storing a reference costs the collector's barrier.
            data = text;
        }
        start = from;
    }

    /** Forgets all documents. */
    public void clear() {
        size = 0;
    }

    /** Returns how many tokens all documents have. */
    public int tokenCount() {
        return size;
    }

    /** Says why the text just parsed is not JSON, as in "a colon is expected at byte 5". */
    public String problem() {
        return walker.problem() + " at byte " + (walker.problemAt() - start + 1);
    }

    public JsonKind kind(int token) {
        return KINDS[Tokens.kind(tape.getLong(token))];
    }

    /** Returns the first element, or the first member's value, or {@link #NONE} if there is none, as in a scalar. */
    public int first(int value) {
        return isContainer(tape.getLong(value)) ? valueFrom(value + 1) : NONE;
    }

    /** Returns the value after one within the same object or array, or {@link #NONE}. */
    public int next(int child) {
        return valueFrom(last(child) + 1);
    }

    private int valueFrom(int token) {
        int kind = Tokens.kind(tape.getLong(token));
        return kind == Tokens.NAME ? token + 1 : kind == Tokens.END_OBJECT || kind == Tokens.END_ARRAY ? NONE : token;
    }

    /** Returns a value's last token. */
    public int last(int value) {
        long token = tape.getLong(value);
        return isContainer(token) ? value + Tokens.extent(token) : value;
    }

    private static boolean isContainer(long token) {
        return Tokens.kind(token) <= Tokens.ARRAY;
    }

    /** Counts the members or the elements. A scalar has none. */
    public int count(int value) {
        int count = 0;
        for (int child = first(value); child != NONE; child = next(child)) {
            count++;
        }
        return count;
    }

    /** Returns the value of an object's first member of that name, or {@link #NONE}. */
    public int member(int value, JsonName name) {
        long object = tape.getLong(value);
        if (Tokens.kind(object) != Tokens.OBJECT) {
            return NONE;
        }
        int end = value + Tokens.extent(object);
        for (int at = value + 1; at < end; at = last(at + 1) + 1) {
            long token = tape.getLong(at);
            if (Tokens.isEscaped(token)
                    ? name.matches(unescaped, 0, copyText(at, unescaped, 0))
                    : name.matches(data, start + Tokens.offset(token), Tokens.extent(token))) {
                return at + 1;
            }
        }
        return NONE;
    }

    /** Returns an array's element, or {@link #NONE}. The first is 0, and the last -1. */
    public int element(int value, long index) {
        if (kind(value) != JsonKind.ARRAY) {
            return NONE;
        }
        long wanted = index < 0 ? index + count(value) : index;
        int element = wanted < 0 ? NONE : first(value);
        for (long i = 0; i < wanted && element != NONE; i++) {
            element = next(element);
        }
        return element;
    }

    /** Returns the buffer that holds the text. */
    public Buffer data() {
        return data;
    }

    /** Returns where in {@link #data} a token begins; for a name or a string, behind the quote. */
    public long start(int token) {
        return start + Tokens.offset(tape.getLong(token));
    }

    /** Returns how many bytes a name or a value takes as it is spelled, without the quotes of a name or a string. */
    public int length(int token) {
        long word = tape.getLong(token);
        return isContainer(word) ? (int) (start(last(token)) + 1 - start(token)) : Tokens.extent(word);
    }

    /** Returns whether a name or a string has a backslash, so that its bytes are not its text. */
    public boolean isEscaped(int token) {
        return Tokens.isEscaped(tape.getLong(token));
    }

    /** Writes the text of a name or a string, or the spelling of another value, and returns its length. The buffer grows to hold it. */
    public int copyText(int token, Buffer into, long at) {
        long from = start(token);
        int length = length(token);
        into.ensure(at + length);
        if (isEscaped(token)) {
            return (int) (JsonStrings.unescape(data, from, from + length, into, at) - at);
        }
        into.write(at, data, from, length);
        return length;
    }

    /** Appends what {@link #copyText} writes. */
    public void appendText(int token, BytesVector out) {
        if (isEscaped(token)) {
            out.append(unescaped, 0, copyText(token, unescaped, 0));
        } else {
            out.append(data, start(token), length(token));
        }
    }

    /** Returns what {@link #copyText} writes. For messages and rare cases. */
    public String getString(int token) {
        byte[] text = new byte[copyText(token, unescaped, 0)];
        unescaped.read(0, text, 0, text.length);
        return new String(text, UTF_8);
    }
}
