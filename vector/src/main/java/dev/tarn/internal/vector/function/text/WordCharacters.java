package dev.tarn.internal.vector.function.text;

/** Which characters make up the words that search looks for. An inverted index depends on every answer given here. */
public final class WordCharacters {
    /** What {@link #fold} gives for a character that is part of no word. */
    public static final int SEPARATOR = -1;

    private WordCharacters() {}

    /** Returns the one character that stands for a letter or digit in all its cases. */
    public static int fold(int c) {
        if (standsAlone(c)) {
            return c;
        }
        return Character.isLetterOrDigit(c) ? Character.toLowerCase(Character.toUpperCase(c)) : SEPARATOR;
    }

    /** Returns whether a character is Chinese or Japanese, and so a word by itself. */
    public static boolean standsAlone(int c) {
        if (c < 0x3005 || (c >= 0x4E00 && c <= 0x9FFF)) {
            return c >= 0x4E00;
        }
        boolean kana = c <= 0x30FF
                || (c >= 0x31F0 && c <= 0x31FF)
                || (c >= 0xFF66 && c <= 0xFF9F)
                || (c >= 0x1AFF0 && c <= 0x1B16F);
        boolean han = (c >= 0x3400 && c <= 0x4DBF)
                || (c >= 0xF900 && c <= 0xFAFF)
                || c == 0x16FE3
                || c == 0x16FF0
                || c == 0x16FF1
                || (c >= 0x20000 && c <= 0x3FFFF);
        return (kana || han) && Character.isAlphabetic(c);
    }

    /** Returns whether text can spell a folded character only as it is or, from a to z, as its capital. */
    static boolean hasPlainSpelling(int folded) {
        // These three are also the fold of İ, ı, ſ and the Kelvin sign.
        return folded < 0x80
                ? "iks".indexOf(folded) < 0
                : standsAlone(folded) || Character.getType(folded) == Character.OTHER_LETTER;
    }
}
