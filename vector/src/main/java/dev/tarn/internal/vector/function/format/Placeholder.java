package dev.tarn.internal.vector.function.format;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;

/**
 * How one value of a template is written.
 *
 * @param fill the code point that pads it
 * @param sign what stands before a number that is not negative, or 0
 * @param alternate whether a number shows its base, or keeps its zeros
 * @param separator what parts the thousands, or 0
 * @param style a letter as in C, or 0 for the one that suits the value
 * @param asInC whether a negative integer is unsigned in the bases 2, 8 and 16, and zero has no mark of its base
 */
record Placeholder(
        int argument,
        int fill,
        Alignment alignment,
        char sign,
        boolean alternate,
        char separator,
        Size width,
        Size precision,
        char style,
        boolean asInC) {

    /** Where a value lies in its width. By default numbers go right and text goes left. */
    enum Alignment {
        DEFAULT,
        LEFT,
        RIGHT,
        CENTER,
        AFTER_SIGN
    }

    /** A width or a precision: the number itself, or the argument that gives it. */
    record Size(int number, boolean isArgument) {
        static final Size NONE = new Size(-1, false);
        static final Size ZERO = new Size(0, false);
        private static final int MOST = 100_000;

        int in(ArgumentRow row) {
            long size = isArgument ? row.getLong(number) : number;
            if (size > MOST || size < -MOST) {
                throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "A width or a precision may be at most " + MOST);
            }
            return (int) size;
        }
    }
}
