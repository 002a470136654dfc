package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Literals;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.BitString;
import org.jspecify.annotations.Nullable;

/**
 * The literals and {@code ?} markers of a statement. A slot is <em>lifted</em> if the plan holds a parameter in its
 * place, and so serves every value of its type; otherwise the value is built into the plan.
 */
public final class Slots {
    private final Tokens tokens;
    private final List<Expr.Literal> values = new ArrayList<>();
    private final int[] slotOfToken;
    private final BitSet lifted = new BitSet();
    private final BitSet builtIn = new BitSet();
    private boolean hasValues = true;

    /** @param parameters one for each {@code ?} */
    public Slots(Tokens tokens, List<Expr.Literal> parameters) {
        long markers = tokens.list().stream().filter(token -> token.is('?')).count();
        if (markers != parameters.size()) {
            throw new TarnException(
                    ErrorKind.MISUSE,
                    "The statement takes %d parameter%s, but got %d."
                            .formatted(markers, markers == 1 ? "" : "s", parameters.size()));
        }
        this.tokens = tokens;
        this.slotOfToken = new int[tokens.size()];
        Iterator<Expr.Literal> given = parameters.iterator();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            Expr.Literal value = switch (token.kind()) {
                case STRING -> Literals.text(token.unquoted());
                case NUMBER -> Literals.number(token.text());
                default -> token.is('?') ? given.next() : null;
            };
            slotOfToken[i] = value == null ? -1 : values.size();
            if (value != null) {
                values.add(value);
            }
        }
    }

    /** Returns the slots of a statement that is only to be described. Each {@code ?} in an expression is a parameter of the type NULL. */
    public static Slots withoutValues(Tokens tokens) {
        Slots slots = new Slots(
                tokens,
                Collections.nCopies(SqlText.parameterCount(tokens.sql()), new Expr.Literal(null, Type.Scalar.NULL)));
        slots.hasValues = false;
        return slots;
    }

    /** Returns whether a node is a {@code ?} that has no value. */
    boolean lacksValue(SqlNode node) {
        return !hasValues && node instanceof SqlDynamicParam;
    }

    /** Returns whether a node is a {@code ?} that was given a list. */
    boolean isList(SqlNode node) {
        int token = tokens.indexAt(SqlError.offset(node.getParserPosition()));
        return node instanceof SqlDynamicParam && values.get(slotOfToken[token]).type() instanceof Type.ArrayOf;
    }

    public Tokens tokens() {
        return tokens;
    }

    /** Returns the value of each slot. A parameter's index is its slot's. */
    public List<Expr.Literal> values() {
        return values;
    }

    /** Returns the statement with types in place of values, and without its comments. */
    public String shape() {
        StringBuilder shape = new StringBuilder(tokens.sql().length());
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            shape.append(tokens.followsGap(i) ? " " : "");
            if (slotOfToken[i] < 0) {
                shape.append(tokens.sql(), token.start(), token.end());
            } else {
                // The kind of token matters too: ORDER BY 1 is not ORDER BY ?.
                shape.append('\'')
                        .append(token.kind())
                        .append(values.get(slotOfToken[i]).type().toString().replace("'", "''"))
                        .append(Literals.spellsNanos(values.get(slotOfToken[i])) ? " nanos" : "")
                        .append('\'');
            }
        }
        return shape.toString();
    }

    /** Returns the slots that planning has read only as parameters. */
    public BitSet lifted() {
        BitSet result = (BitSet) lifted.clone();
        result.andNot(builtIn);
        return result;
    }

    /** Types a literal or a {@code ?}. */
    Expr value(SqlNode node, boolean lift) {
        if (node instanceof SqlNumericLiteral number
                && number.getValueAs(BigDecimal.class).signum() < 0) {
            BigDecimal value = number.getValueAs(BigDecimal.class);
            return number.isExact()
                    ? Literals.number(value.toPlainString())
                    : new Expr.Literal(value.doubleValue(), Type.Scalar.DOUBLE);
        }
        Expr slot = read(node.getParserPosition(), lift);
        if (slot != null) {
            return slot;
        }
        SqlLiteral literal = (SqlLiteral) node;
        return switch (literal.getTypeName()) {
            case NULL -> Expressions.nullOf(Type.Scalar.NULL);
            case BOOLEAN -> literal.booleanValue() ? Expr.Literal.TRUE : Expr.Literal.FALSE;
            case CHAR -> Literals.text(literal.getValueAs(String.class));
            case BINARY ->
                new Expr.Literal(
                        new Bytes(literal.getValueAs(BitString.class).getAsByteArray()), Type.Scalar.VARBINARY);
            case DECIMAL -> Literals.number(literal.getValueAs(BigDecimal.class).toPlainString());
            default -> new Expr.Literal(literal.getValueAs(BigDecimal.class).doubleValue(), Type.Scalar.DOUBLE);
        };
    }

    /** Returns the value of the one token at a position, or null if the position is not that of a slot. */
    private @Nullable Expr read(SqlParserPos position, boolean lift) {
        int index = tokens.indexAt(SqlError.offset(position));
        Token token = tokens.find(index);
        if (token == null
                || token.start() != SqlError.offset(position)
                || token.end() != position.getEndColumnNum()
                || slotOfToken[index] < 0) {
            return null;
        }
        int slot = slotOfToken[index];
        // Such text decides the type of what it meets.
        boolean lifts = lift && !Literals.spellsNanos(values.get(slot));
        (lifts ? lifted : builtIn).set(slot);
        return lifts ? new Expr.Parameter(slot, values.get(slot).type()) : values.get(slot);
    }

    /** Builds into the plan those lifted arguments of a function on whose values its type or form depends. */
    List<Expr> builtInWhereRead(String function, List<Expr> arguments) {
        if (arguments.stream().noneMatch(Expr.Parameter.class::isInstance)) {
            return arguments;
        }
        List<Expr> known = arguments.stream()
                .map(argument -> argument instanceof Expr.Parameter slot ? values.get(slot.index()) : argument)
                .toList();
        List<Expr> needed = new ArrayList<>(arguments);
        Calls.valuesRead(function, known).stream().forEach(place -> {
            if (arguments.get(place) instanceof Expr.Parameter slot) {
                builtIn.set(slot.index());
                needed.set(place, known.get(place));
            }
        });
        return needed;
    }

    /** Returns the values as a run of the plan takes them. */
    public List<@Nullable Object> physicalValues() {
        return values.stream().<@Nullable Object>map(Expr.Literal::value).toList();
    }
}
