package dev.tarn.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads SQL from a file. */
final class ScriptFile {
    static final String BYTE_ORDER_MARK = "\uFEFF";

    private ScriptFile() {}

    /** Reads standard input if there is no file. */
    static String read(@Nullable Path file) {
        String name = file == null ? "Standard input" : "The file " + file;
        try {
            byte[] bytes = file == null ? System.in.readAllBytes() : Files.readAllBytes(file);
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        } catch (NoSuchFileException e) {
            throw new TarnException(ErrorKind.NOT_FOUND, name + " does not exist.", e);
        } catch (CharacterCodingException e) {
            throw new TarnException(ErrorKind.INVALID_DATA, name + " is not UTF-8 text. Save it as UTF-8.", e);
        } catch (IOException e) {
            throw new TarnException(
                    ErrorKind.IO,
                    "%s cannot be read: %s"
                            .formatted(name, e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
                    e);
        }
    }
}
