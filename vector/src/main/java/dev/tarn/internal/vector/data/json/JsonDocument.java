package dev.tarn.internal.vector.data.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * JSON text and a tape of its tokens, by which any value is passed over in one step. The text stays where it is. For one thread, and
 * for one document after another.
 *
 * <p>A token is known by its index, and a value by its first token. {@code {"a": [1, 2], "b": null}} has these:
 *
 * <pre>
 * root    +1    +2     +3       +4       +5         +6    +7    +8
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

    /** Before a root stand the document's length for as long as it is incomplete, and its shape. */
    private static final int HEADER = 2;

    private static final JsonKind[] KINDS = JsonKind.values();

    private final Buffer tape;
    private final Buffer unescaped;
    private final JsonScanner scanner = new JsonScanner();
    private final JsonWalker walker;
    private final @Nullable ShapeGuesser shapes;
    private Buffer data;
    private long start;
    private int size;

    public JsonDocument(Arena arena) {
        this(arena, false);
    }

    /** @param guessesShapes whether a document is first tried as one that differs from earlier ones only in its scalars */
    public JsonDocument(Arena arena, boolean guessesShapes) {
        this.shapes = guessesShapes ? new ShapeGuesser() : null;
        this.tape = arena.newBuffer();
        this.unescaped = arena.newBuffer();
        this.walker = new JsonWalker(tape, scanner);
        this.data = unescaped;
    }

    /** Reads a document in place of any earlier ones, and returns its root, or {@link #NONE} if the text is not JSON. */
    public int parse(Buffer text, long from, int length) {
        clear();
        return complete(skim(text, from, length));
    }

    /**
     * Checks a document and returns its root, as {@link #parse} does, but the tokens of earlier ones stay, for {@link #returnTo}. If it has a
     * {@link #shape}, only its scalars may be looked at until it is made {@link #complete}.
     */
    public int skim(Buffer text, long from, int length) {
        returnTo(text, from);
        int root = size + HEADER;
        JsonShape shape = shapes == null ? null : shapes.guess();
        if (shapes != null && shape != null) {
            tape.ensure(((long) root + shape.tokenCount()) * Long.BYTES);
            if (shape.match(text, from, from + length, tape, root, scanner)) {
                shapes.hit();
                return accept(root, root + shape.tokenCount(), shape.id(), length);
            }
            shapes.miss();
        }
        int end = walker.walk(text, from, from + length, root);
        if (end == JsonScanner.FAILED) {
            return NONE;
        }
        if (shapes != null) {
            shapes.walked(text, from, length, tape, root, end - root);
        }
        return accept(root, end, 0, 0);
    }

    private int accept(int root, int end, long shape, int skimmedBytes) {
        tape.setLong(root - 1, shape);
        tape.setLong(root - 2, skimmedBytes);
        size = end;
        return root;
    }

    /** Makes all tokens of the current document usable. Takes and returns its root, or {@link #NONE}. */
    public int complete(int root) {
        long skimmedBytes = root == NONE ? 0 : tape.getLong(root - 2);
        if (skimmedBytes > 0) {
            JsonShape latest = shapes == null ? null : shapes.guess();
            if (latest != null && latest.id() == shape(root)) {
                latest.complete(tape, root);
            } else {
                walker.walk(data, start, start + skimmedBytes, root);
            }
            tape.setLong(root - 2, 0);
        }
        return root;
    }

    /** Returns 0, or a number that a document shares only with those that have all its names and brackets at the same tokens. */
    public long shape(int root) {
        return tape.getLong(root - 1);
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
        return scanner.problem() + " at byte " + (scanner.problemAt() - start + 1);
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
