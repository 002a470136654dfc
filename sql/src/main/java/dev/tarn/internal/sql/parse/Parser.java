package dev.tarn.internal.sql.parse;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.grammar.Grammar;
import dev.tarn.internal.sql.grammar.ParseException;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.DeclaredType;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.vector.data.failure.Suggestions;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/** Parses one statement. */
public final class Parser {
    private static final int LONGEST_QUOTATION = 40;

    private Parser() {}

    public static Command parse(Tokens tokens) {
        if (tokens.list().stream().allMatch(token -> token.is(';'))) {
            throw new TarnException(ErrorKind.SYNTAX, "The statement is empty.");
        }
        Refusals.checkStatement(tokens);
        Sizes.check(tokens);
        return parse(tokens, Grammar::WholeCommand);
    }

    /** Parses a type that was given in a string. */
    public static DeclaredType parseType(String text) {
        Tokens tokens = Tokens.of(text);
        Sizes.check(tokens);
        return parse(tokens, Grammar::WholeType);
    }

    /** Returns a name as SQL, in quotes only if it needs them. */
    public static String spellName(String name) {
        return Keywords.isPlainName(name) ? name : SqlText.quote(name);
    }

    private interface Production<T> {
        T parse(Grammar grammar) throws ParseException;
    }

    private static <T> T parse(Tokens tokens, Production<T> production) {
        Grammar grammar = new Grammar(new TokenFeed(tokens));
        grammar.setQuotedCasing(Casing.UNCHANGED);
        grammar.setUnquotedCasing(Casing.UNCHANGED);
        grammar.setIdentifierMaxLength(Integer.MAX_VALUE);
        grammar.setConformance(SqlConformanceEnum.LENIENT);
        try {
            return production.parse(grammar);
        } catch (ParseException e) {
            throw unexpected(tokens, e.currentToken.next.beginColumn - 1);
        } catch (CalciteContextException e) {
            throw unexpected(tokens, e.getPosColumn() - 1);
        }
    }

    private static SqlError unexpected(Tokens tokens, int offset) {
        int index = tokens.indexAt(offset);
        Refusals.checkClause(tokens, index);
        Token token = tokens.find(index);
        Token previous = tokens.find(index - 1);
        if (previous != null && previous.is(';')) {
            return new SqlError(ErrorKind.SYNTAX, offset, "A second statement begins here. Run one at a time.");
        }
        String hint = suggestKeyword(previous);
        hint = hint.isEmpty() || !suggestKeyword(token).isEmpty() ? suggestKeyword(token) : hint;
        if (token == null || token.is(';')) {
            return new SqlError(ErrorKind.SYNTAX, offset, "Syntax error: the statement ends too soon." + hint);
        }
        if (hint.isEmpty() && Keywords.isReserved(token) && new Keywords(tokens).mayBeName(index)) {
            hint = " If it is meant as a name, quote it: \"" + token + "\".";
        }
        // The grammar may stop at the operator before an operand that it cannot read.
        if (startsNamedParameter(tokens, index) || startsNamedParameter(tokens, index + 1)) {
            hint = " Parameters are written as ?, except in a job, whose only parameter is :tick.";
        }
        if (tokens.list().stream().limit(3).anyMatch(word -> word.is("CATALOG"))) {
            return new SqlError(
                    ErrorKind.SYNTAX, offset, "Syntax error. The text is not shown, since it may be a password.");
        }
        String text = token.text();
        text = text.length() > LONGEST_QUOTATION ? text.substring(0, LONGEST_QUOTATION) + "…" : text;
        return new SqlError(
                ErrorKind.SYNTAX,
                offset,
                "Syntax error at " + (token.kind() == Token.Kind.STRING ? text : "'" + text + "'") + "." + hint);
    }

    private static boolean startsNamedParameter(Tokens tokens, int index) {
        Token name = tokens.find(index + 1);
        return name != null
                && name.kind() == Token.Kind.WORD
                && tokens.sql().startsWith(":", name.start() - 1)
                && !tokens.sql().startsWith("::", name.start() - 2);
    }

    /** A misspelled keyword often passes for an alias, so that the grammar stops only at the token after it. */
    private static String suggestKeyword(@Nullable Token token) {
        if (token == null
                || token.kind() != Token.Kind.WORD
                || token.text().length() < 3
                || Keywords.isReserved(token)
                || token.is("INT")
                || Keywords.COMMON.stream().anyMatch(token::is)) {
            return "";
        }
        return Suggestions.didYouMean(token.text(), Keywords.COMMON);
    }
}
