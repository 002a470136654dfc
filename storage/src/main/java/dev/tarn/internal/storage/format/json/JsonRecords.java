package dev.tarn.internal.storage.format.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tarn.internal.storage.format.text.BadRow;
import dev.tarn.internal.storage.format.text.Place;
import dev.tarn.internal.storage.format.text.TextInput;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.expression.cast.ValueText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file's objects. Blocks.
 *
 * <p>Each line is parsed by itself, so that a bad one spoils no other. The exception is a file that starts like a document, with {@code [}, with <code>{</code> alone on its line, or with a long run of objects and no line end: that is parsed as a whole, and its rows are the objects at its top level or in an array there.
 */
final class JsonRecords implements AutoCloseable {
    private static final int PEEK_CHARACTERS = 64 << 10;
    private static final Pattern DOCUMENT = Pattern.compile("\\s*+(\\[|\\{[ \\t]*+[\\r\\n]\\s++\")");

    /** Where Jackson's messages turn to its own settings. */
    private static final Pattern PARSER_ADVICE =
            Pattern.compile("(?s)( \\((start marker|for \\w+ starting|not recognized)|: enable |, from `).*");

    private final InputFile file;
    private final TextInput input;
    private final BufferedReader lines;
    private final @Nullable JsonParser document;
    private long line;
    private String lineText = "";
    /** The parser of a line that has more values to give, at the first token of the next. */
    private @Nullable JsonParser restOfLine;

    /** A row, with where it starts. */
    record Row(Place place, Json.Members object) {}

    private JsonRecords(InputFile file, TextInput input) throws IOException {
        this.file = file;
        this.input = input;
        lines = new BufferedReader(input);
        char[] start = new char[PEEK_CHARACTERS];
        lines.mark(PEEK_CHARACTERS);
        String opening = new String(start, 0, IOUtils.read(lines, start));
        lines.reset();
        document = DOCUMENT.matcher(opening).lookingAt() || isEndlessLine(opening)
                ? Json.FACTORY.createParser(lines)
                : null;
    }

    /** Objects that follow one another with no line end may add up to more than a line can hold. */
    private static boolean isEndlessLine(String opening) throws IOException {
        if (opening.length() < PEEK_CHARACTERS || opening.indexOf('\n') >= 0 || opening.indexOf('\r') >= 0) {
            return false;
        }
        try (JsonParser parser = Json.FACTORY.createParser(opening)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == JsonToken.START_OBJECT;
        } catch (JsonProcessingException oneLongRow) {
            return false;
        }
    }

    static JsonRecords open(InputFile file, Charset encoding) {
        try {
            TextInput input = new TextInput(file, encoding);
            try {
                return new JsonRecords(file, input);
            } catch (IOException | RuntimeException e) {
                input.close();
                throw e;
            }
        } catch (IOException e) {
            throw TextInput.unreadable(file, e);
        }
    }

    /** Hands over the next row, if the next line is not blank. Returns false at the end. */
    boolean next(Consumer<Row> good, Consumer<BadRow> bad) {
        try {
            return document == null ? nextLine(good, bad) : nextInDocument(document, good, bad);
        } catch (IOException e) {
            throw TextInput.unreadable(file, e);
        }
    }

    private boolean nextLine(Consumer<Row> good, Consumer<BadRow> bad) throws IOException {
        if (restOfLine == null) {
            input.beginRow(++line);
            String text = lines.readLine();
            if (text == null) {
                return false;
            }
            lineText = text;
        }
        JsonParser parser = restOfLine != null ? restOfLine : Json.FACTORY.createParser(lineText);
        int start = restOfLine != null ? (int) parser.currentTokenLocation().getCharOffset() : 0;
        Place place = new Place(file, line);
        restOfLine = null;
        try {
            if (parser.hasCurrentToken() || parser.nextToken() != null) {
                Json value = Json.read(parser);
                restOfLine = parser.nextToken() == null ? null : parser;
                handOver(place, value, good, bad);
            }
        } catch (JsonProcessingException e) {
            bad.accept(malformed(place, lineText.substring(start), e));
        } finally {
            if (restOfLine == null) {
                parser.close();
            }
        }
        return true;
    }

    private static BadRow malformed(Place place, String text, JsonProcessingException cause) {
        return BadRow.malformed(place, ValueText.quote(text) + " is " + describe(cause), text);
    }

    /** Hands over the one row in a text, unless that is blank. */
    static void parseLine(Place place, String text, Consumer<Row> good, Consumer<BadRow> bad) {
        Json value;
        try (JsonParser parser = Json.FACTORY.createParser(text)) {
            if (parser.nextToken() == null) {
                return;
            }
            value = Json.read(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "Another value follows the first");
            }
        } catch (JsonProcessingException e) {
            bad.accept(malformed(place, text, e));
            return;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        handOver(place, value, good, bad);
    }

    private boolean nextInDocument(JsonParser parser, Consumer<Row> good, Consumer<BadRow> bad) throws IOException {
        try {
            JsonToken token = parser.nextToken();
            boolean enclosesRows = token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getNestingDepth() == 1);
            if (token != null && !enclosesRows) {
                Place place = new Place(file, parser.currentTokenLocation().getLineNr());
                input.beginRow(place.line());
                handOver(place, Json.read(parser), good, bad);
            }
            return token != null;
        } catch (JsonProcessingException e) {
            throw new Place(file, parser.currentLocation().getLineNr()).invalid("the text is " + describe(e));
        }
    }

    private static void handOver(Place place, Json value, Consumer<Row> good, Consumer<BadRow> bad) {
        if (value instanceof Json.Members object) {
            good.accept(new Row(place, object));
        } else {
            bad.accept(BadRow.malformed(
                    place,
                    ValueText.quote(value.text()) + " is not a JSON object, which each row must be.",
                    value.text()));
        }
    }

    private static String describe(JsonProcessingException e) {
        String where = e.getLocation() == null
                ? ""
                : " at character " + e.getLocation().getColumnNr();
        String reason = PARSER_ADVICE.matcher(e.getOriginalMessage()).replaceFirst("");
        return "not valid JSON%s. %s."
                .formatted(where, e instanceof StreamConstraintsException ? reason + ")" : reason);
    }

    long bytesRead() {
        return input.bytesRead();
    }

    @Override
    public void close() {
        try {
            lines.close();
        } catch (IOException e) {
            throw TextInput.unreadable(file, e);
        }
    }
}
