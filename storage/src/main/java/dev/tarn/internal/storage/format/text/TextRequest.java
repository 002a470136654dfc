package dev.tarn.internal.storage.format.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.storage.io.resolve.OutputPath;
import dev.tarn.internal.storage.io.resolve.StatementFiles;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.DeclaredColumns;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code read_csv} or {@code read_json}.
 *
 * @param paths files, directories or patterns
 * @param options the named arguments, as text
 * @param zone in which a time without an offset is read, if it is declared to be zoned
 * @param checkCancelled is called for each row of the first reading, and stops it by throwing
 */
public record TextRequest(
        List<String> paths,
        Map<String, String> options,
        DeclaredColumns declared,
        ZoneId zone,
        StatementFiles files,
        Runnable checkCancelled) {
    /** Returns a column's reader, which refuses any value that the cast to its table column would falsify. */
    public CellReader guard(int position, String name, CellReader reader) {
        Type target = declared.laterCast(position, name).orElse(null);
        if (reader.type() != Type.Scalar.VARCHAR) {
            return target == Type.Scalar.VARCHAR ? new CellReader.Verbatim(reader, name, zone) : reader;
        }
        return target instanceof Type.Timestamp timestamp && !timestamp.zoned()
                ? new CellReader.WithoutOffset(name)
                : reader;
    }

    /** Lists the files to read, of which the file for bad rows must be none. */
    public List<InputFile> find(TextOptions parsed) {
        OutputPath rejects = rejects(parsed);
        List<InputFile> found = files.find(paths);
        try {
            for (InputFile file : found) {
                if (rejects != null && file.isAt(rejects)) {
                    throw new TarnException(
                            ErrorKind.INVALID_STATEMENT,
                            "%s is among the files to read, so it cannot be the rejects_file too.".formatted(file));
                }
            }
        } catch (IOException e) {
            throw Failures.translate(e);
        }
        return found;
    }

    @Nullable
    OutputPath rejects(TextOptions parsed) {
        return parsed.rejects() == null ? null : files.file(parsed.rejects());
    }

    /** Names the paths in a message. */
    public String describe() {
        return StatementFiles.describe(paths);
    }
}
