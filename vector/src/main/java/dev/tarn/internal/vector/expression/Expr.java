package dev.tarn.internal.vector.expression;

import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scalar expression. The planner has made every conversion explicit: the two sides of a comparison, the members of
 * an IN and the branches of a CASE have one type, and a call's arguments have the types of its signature.
 */
public sealed interface Expr {
    Type type();

    /** Returns the direct operands, in the order that {@link #withOperands} takes them. */
    default List<Expr> operands() {
        return List.of();
    }

    default Expr withOperands(List<Expr> operands) {
        return this;
    }

    /** A column of the input batch. */
    record ColumnRef(int index, Type type) implements Expr {}

    /** A physical value (see {@link Layout}). */
    record Literal(@Nullable Object value, Type type) implements Expr {
        public static final Literal TRUE = new Literal(1L, Type.Scalar.BOOLEAN);
        public static final Literal FALSE = new Literal(0L, Type.Scalar.BOOLEAN);
    }

    /** A value given with each run of a cached plan. It becomes a literal before anything is evaluated. */
    record Parameter(int index, Type type) implements Expr {}

    /** A scalar function by its lower-case name. Arithmetic, {@code ||} and LIKE are functions too. */
    record Call(
            String function,
            List<Expr> operands,
            Type type,
            @Nullable Body body) implements Expr {
        /** Code that the library does not have: an application's own function, a lambda, or the aggregate to apply to arrays. */
        public interface Body {}

        public Call(String function, List<Expr> operands, Type type) {
            this(function, operands, type, null);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Call(function, operands, type, body);
        }
    }

    /** CAST or, with {@code orNull}, TRY_CAST. */
    record Cast(Expr value, Type type, boolean orNull) implements Expr {
        @Override
        public List<Expr> operands() {
            return List.of(value);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Cast(operands.get(0), type, orNull);
        }
    }

    /** The first operand that is not NULL. Later ones are evaluated only for the rows that need them. */
    record Coalesce(List<Expr> operands, Type type) implements Expr {
        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Coalesce(operands, type);
        }
    }

    /** Operands are WHEN, THEN, WHEN, THEN … ELSE. A branch is evaluated only for the rows that take it. */
    record Case(List<Expr> operands, Type type) implements Expr {
        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Case(operands, type);
        }
    }

    /**
     * {@code CASE value WHEN …} that evaluates its value once, as a random one needs. Operands are the value, each WHEN, each
     * THEN, and ELSE.
     */
    record Switch(List<Expr> operands, Type type) implements Expr {
        public Expr value() {
            return operands.get(0);
        }

        public List<Expr> candidates() {
            return operands.subList(1, operands.size() / 2);
        }

        /** Returns the branch of each candidate, and then that of none. */
        public List<Expr> branches() {
            return operands.subList(operands.size() / 2, operands.size());
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Switch(operands, type);
        }
    }

    /**
     * Evaluates each operand once, and then {@code body}, whose columns are the operands. The body holds no parameter and nothing volatile.
     */
    record Let(List<Expr> operands, Expr body) implements Expr {
        @Override
        public Type type() {
            return body.type();
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Let(operands, body);
        }
    }

    /** An expression of type BOOLEAN with a node of its own, because filters and pruning look inside it. */
    sealed interface Logical extends Expr {
        @Override
        default Type type() {
            return Type.Scalar.BOOLEAN;
        }
    }

    /** A comparison of two values. */
    record Compare(Comparison comparison, Expr left, Expr right) implements Logical {
        @Override
        public List<Expr> operands() {
            return List.of(left, right);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Compare(comparison, operands.get(0), operands.get(1));
        }
    }

    /** {@code value IN (candidates)}, with SQL's NULL rules. */
    record In(Expr value, List<Expr> candidates) implements Logical {
        @Override
        public List<Expr> operands() {
            return Stream.concat(Stream.of(value), candidates.stream()).toList();
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new In(operands.get(0), operands.subList(1, operands.size()));
        }
    }

    /** Three-valued AND. */
    record And(List<Expr> operands) implements Logical {
        @Override
        public Expr withOperands(List<Expr> operands) {
            return new And(operands);
        }
    }

    /** Three-valued OR. */
    record Or(List<Expr> operands) implements Logical {
        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Or(operands);
        }
    }

    /** Three-valued NOT. */
    record Not(Expr value) implements Logical {
        @Override
        public List<Expr> operands() {
            return List.of(value);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Not(operands.get(0));
        }
    }

    /** IS NULL. */
    record IsNull(Expr value) implements Logical {
        @Override
        public List<Expr> operands() {
            return List.of(value);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new IsNull(operands.get(0));
        }
    }
}
