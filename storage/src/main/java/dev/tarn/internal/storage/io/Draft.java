package dev.tarn.internal.storage.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A file that nobody sees until it is published, and that then takes the place of any older one, whole and at once. */
public interface Draft extends AutoCloseable {
    /** Closing this stream publishes nothing. */
    OutputStream out();

    /** Ends the writing, and reads what was written. A staged draft cannot be read. */
    InputStream reread() throws IOException;

    /** Ends the writing, and brings the bytes to the store. The draft then holds no file open, and little is left to fail. */
    void stage() throws IOException;

    void publish() throws IOException;

    /** Removes the draft, unless it was published. */
    @Override
    void close() throws IOException;
}
