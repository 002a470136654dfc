package dev.tarn.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.shell.format.ScreenText;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where the shell writes: results to one stream, and messages and a line of progress to the other. Thread-safe.
 *
 * <p>Both streams often end on one terminal. So progress is wiped before anything else is written, and stays away once a statement's rows have begun, unless they go to a file.
 */
final class Screen {
    private static final String WIPE_LINE = "\r\033[K";

    private final Writer results;
    private final PrintStream messages;
    private final boolean showsProgress;
    private boolean progressAllowed;
    private boolean progressVisible;

    private Screen(OutputStream out, boolean outIsFile, OutputStream err, boolean showsProgress) {
        this.messages = new PrintStream(err, true, UTF_8);
        this.showsProgress = showsProgress;
        this.results = new BufferedWriter(new OutputStreamWriter(
                outIsFile
                        ? out
                        : new FilterOutputStream(out) {
                            @Override
                            public void write(byte[] bytes, int at, int length) throws IOException {
                                endProgress();
                                this.out.write(bytes, at, length);
                            }
                        },
                UTF_8));
    }

    /** Returns the process's own streams, as the launcher has arranged them. */
    static Screen ofProcess() {
        return new Screen(
                new FileOutputStream(FileDescriptor.out),
                Files.isRegularFile(Path.of("/dev/stdout")),
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("tarn.shell.progress"));
    }

    /** Returns the buffered stream for results, which one thread writes and flushes. */
    Writer results() {
        return results;
    }

    PrintWriter messages() {
        return new PrintWriter(messages, true, UTF_8);
    }

    synchronized void say(String message) {
        endProgress();
        message.lines().forEach(line -> messages.println(ScreenText.escape(line.replace('\t', ' '))));
    }

    boolean showsProgress() {
        return showsProgress;
    }

    synchronized void beginProgress() {
        progressAllowed = showsProgress;
    }

    synchronized void showProgress(String line) {
        if (progressAllowed) {
            messages.print(WIPE_LINE + line);
            progressVisible = true;
        }
    }

    synchronized void endProgress() {
        if (progressVisible) {
            messages.print(WIPE_LINE);
        }
        progressVisible = false;
        progressAllowed = false;
    }
}
