package dev.tarn.internal.vector.function.regex;

/** What a search has to find out. */
enum Goal {
    /** Whether there is a match anywhere. */
    ANYWHERE,
    /** Whether the whole text matches. */
    WHOLE,
    /** Where the first match and its groups lie. */
    GROUPS
}
