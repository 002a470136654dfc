package dev.tarn.internal.sql.parse;

import dev.tarn.internal.sql.text.Tokens;

/** A statement's tokens, what is known of them, and the edits so far. */
record Draft(Tokens tokens, Keywords keywords, Nesting nesting, Edits edits) {}
