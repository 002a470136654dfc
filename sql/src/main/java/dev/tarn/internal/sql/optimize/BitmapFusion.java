package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.AggregateCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.jspecify.annotations.Nullable;

/** Turns {@code bitmap_union(to_bitmap(id))} into {@code bitmap_agg(id)}, which makes no bitmap for each row. */
final class BitmapFusion {
    private static final Map<String, String> OF_IDS =
            Map.of("bitmap_union", "bitmap_agg", "bitmap_union_count", "bitmap_union_int");

    private BitmapFusion() {}

    static RelNode apply(Aggregate aggregate) {
        if (!(aggregate.getInput() instanceof Project project)
                || RelParts.calls(aggregate).stream().noneMatch(call -> OF_IDS.containsKey(call.function()))) {
            return aggregate;
        }
        List<Expr> columns = new ArrayList<>(RelParts.expressions(project));
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : RelParts.calls(aggregate)) {
            String fused = OF_IDS.get(call.function());
            Expr id = fused == null ? null : idOf(columns.get(call.arguments().get(0)), call);
            calls.add(
                    fused == null || id == null
                            ? call
                            : new AggregateCall(
                                    fused, List.of(Plans.place(id, columns)), false, call.filter(), call.type()));
        }
        return Rels.aggregate(Rels.project(project.getInput(), columns), RelParts.keys(aggregate), calls);
    }

    private static @Nullable Expr idOf(Expr bitmap, AggregateCall call) {
        if (!(bitmap instanceof Expr.Call maker)) {
            return null;
        }
        if (maker.function().equals("to_bitmap")) {
            return maker.operands().get(0);
        }
        // The hash of NULL is an empty bitmap, which only a count cannot tell from no bitmap at all.
        return maker.function().equals("bitmap_hash") && call.type() == Type.Scalar.BIGINT
                ? Calls.function(
                        "bitand",
                        List.of(Calls.function("murmur_hash3_32", maker.operands()), Expressions.bigint(0xFFFF_FFFFL)))
                : null;
    }
}
