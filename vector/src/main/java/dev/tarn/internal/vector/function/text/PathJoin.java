package dev.tarn.internal.vector.function.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.util.Arrays;

/** {@code path_join}: joins paths with slashes, and resolves {@code .} and {@code ..} in them. It looks at no file. */
public final class PathJoin {
    private byte[] path = new byte[64];
    private int length;

    /** The length of what {@code ..} cannot take off: a root such as {@code /} or {@code s3://bucket/}, or else leading {@code ../}. */
    private int fixed;

    private boolean absolute;

    /** Until the end, each name in the path has a slash behind it. */
    public void join(ArgumentRow in, TextBuilder out) {
        length = 0;
        for (int i = 0; i < in.count(); i++) {
            Buffer data = in.data(i);
            long end = in.start(i) + in.length(i);
            long at = rootEnd(data, in.start(i), end);
            if (i == 0) {
                absolute = at > in.start(i);
                if (absolute) {
                    push(data, in.start(i), data.byteAt(at - 1) == '/' ? at - 1 : at);
                }
                fixed = length;
            } else if (at > in.start(i)) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "Only the first path of path_join may be absolute, and argument " + (i + 1) + " is.");
            }
            while (at < end) {
                long slash = Words.find(data, at, end, '/');
                follow(data, at, slash);
                at = slash + 1;
            }
        }
        int last = in.count() - 1;
        boolean trailing = in.length(last) > 0 && in.data(last).byteAt(in.start(last) + in.length(last) - 1) == '/';
        if (length == 0) {
            out.append('.');
        } else {
            out.append(path, trailing || (absolute && length == fixed) ? length : length - 1);
        }
    }

    private void follow(Buffer data, long start, long end) {
        boolean dots = end - start <= 2 && (end == start || (data.byteAt(start) == '.' && data.byteAt(end - 1) == '.'));
        boolean up = dots && end - start == 2;
        if (!dots) {
            push(data, start, end);
        } else if (up && length > fixed) {
            do {
                length--;
            } while (length > fixed && path[length - 1] != '/');
        } else if (up && !absolute) {
            push(data, start, end);
            fixed = length;
        }
    }

    private void push(Buffer data, long start, long end) {
        int size = (int) (end - start);
        int needed = ByteSizes.checkLength(length + size + 1L);
        if (needed > path.length) {
            path = Arrays.copyOf(path, Math.max(needed, 2 * path.length));
        }
        data.read(start, path, length, size);
        length = needed;
        path[length - 1] = '/';
    }

    /** Returns where {@code /}, {@code file:/} or {@code scheme://authority/} ends, or the start if the path is relative. */
    private static long rootEnd(Buffer data, long start, long end) {
        long slash = Words.find(data, start, end, '/');
        if (slash == end || (slash > start && data.byteAt(slash - 1) != ':')) {
            return start;
        } else if (slash > start && slash + 1 < end && data.byteAt(slash + 1) == '/') {
            return Math.min(end, Words.find(data, slash + 2, end, '/') + 1);
        }
        return slash == start || isFileScheme(data, start, slash) ? slash + 1 : start;
    }

    private static boolean isFileScheme(Buffer data, long start, long end) {
        String scheme = "file:";
        boolean same = end - start == scheme.length();
        for (int i = 0; same && i < scheme.length(); i++) {
            same = Character.toLowerCase(data.byteAt(start + i)) == scheme.charAt(i);
        }
        return same;
    }
}
