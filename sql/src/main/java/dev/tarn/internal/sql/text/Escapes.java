package dev.tarn.internal.sql.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the backslash escapes of {@code E'…'}. */
final class Escapes {
    private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\(?:x(\\p{XDigit}{1,2})|([0-7]{1,3})|(.))");

    private Escapes() {}

    /** A hexadecimal or an octal escape is one byte of UTF-8. */
    static String decode(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Matcher escape = ESCAPE.matcher(text);
        int copied = 0;
        while (escape.find()) {
            bytes.writeBytes(text.substring(copied, escape.start()).getBytes(StandardCharsets.UTF_8));
            if (escape.group(1) != null) {
                bytes.write(Integer.parseInt(escape.group(1), 16));
            } else if (escape.group(2) != null) {
                bytes.write(Integer.parseInt(escape.group(2), 8));
            } else {
                bytes.writeBytes(meaning(escape.group().substring(1)).getBytes(StandardCharsets.UTF_8));
            }
            copied = escape.end();
        }
        bytes.writeBytes(text.substring(copied).getBytes(StandardCharsets.UTF_8));
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes.toByteArray()))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new TarnException(ErrorKind.INVALID_DATA, "The escapes of E'…' do not spell UTF-8.", e);
        }
    }

    private static String meaning(String escaped) {
        return switch (escaped) {
            case "b" -> "\b";
            case "f" -> "\f";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "u", "U" ->
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "A Unicode escape in E'…' is not supported. Write the character itself.");
            default -> escaped;
        };
    }
}
