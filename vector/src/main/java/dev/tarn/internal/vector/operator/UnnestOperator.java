package dev.tarn.internal.vector.operator;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Returns each row once per element of its lists. */
public final class UnnestOperator implements Operator {
    private final Plan.Unnest plan;
    private final List<Vector> elements;
    private final LongVector ordinals;
    private final int[] parents = new int[Batch.MAX_ROWS];
    private final int[][] elementIds;

    private Batch input = Batch.EMPTY;
    /** Only an element that is missing, and so NULL, is not there to be pointed at. */
    private boolean copies;

    private int row;
    private int position;

    public UnnestOperator(Plan.Unnest plan, Arena arena) {
        this.plan = plan;
        int first = plan.input().fields().size();
        this.elements = Vector.createAll(
                Field.types(plan.fields().subList(first, first + plan.lists().size())), arena);
        this.ordinals = new LongVector(arena);
        this.elementIds = new int[plan.lists().size()][Batch.MAX_ROWS];
    }

    @Override
    public void accept(Batch batch) {
        input = batch;
        row = 0;
        position = 0;
        copies = (plan.lists().size() > 1 || plan.keepsEmpty()) && lacksElements();
    }

    private boolean lacksElements() {
        Column first = input.column(plan.lists().get(0));
        for (int list : plan.lists()) {
            for (int i = 0; i < input.rows(); i++) {
                int length = length(input.column(list), i);
                if (length != length(first, i) || (length == 0 && plan.keepsEmpty())) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public @Nullable Batch next() {
        if (row == input.rows()) {
            return null;
        }
        List<Column> lists = input.project(plan.lists()).columns();
        if (!copies) {
            return pointInto(lists);
        }
        elements.forEach(Vector::clear);
        ordinals.clear();
        while (row < input.rows() && ordinals.size() < Batch.MAX_ROWS) {
            int longest = 0;
            for (Column list : lists) {
                longest = Math.max(longest, length(list, row));
            }
            if (position < longest || (longest == 0 && plan.keepsEmpty())) {
                parents[ordinals.size()] = row;
                appendElements(lists);
                if (longest == 0) {
                    ordinals.appendNull();
                } else {
                    ordinals.append(position + 1L);
                }
            }
            if (++position >= longest) {
                row++;
                position = 0;
            }
        }
        int count = ordinals.size();
        return output(Batch.flat(elements, count).columns(), count);
    }

    private Batch pointInto(List<Column> lists) {
        Column first = lists.get(0);
        ordinals.reset(Batch.MAX_ROWS);
        int count = 0;
        while (row < input.rows() && count < Batch.MAX_ROWS) {
            int left = length(first, row) - position;
            int some = Math.min(left, Batch.MAX_ROWS - count);
            for (int i = 0; i < some; i++) {
                parents[count + i] = row;
                ordinals.set(count + i, position + i + 1L);
            }
            count += some;
            position = some == left ? 0 : position + some;
            row += some == left ? 1 : 0;
        }
        List<Column> added = new ArrayList<>();
        for (Column list : lists) {
            added.add(elementsOf(list, elementIds[added.size()], count));
        }
        return output(added, count);
    }

    private Column elementsOf(Column list, int[] ids, int count) {
        ListVector values = (ListVector) list.values();
        for (int i = 0; i < count; i++) {
            ids[i] = values.start(list.id(parents[i])) + (int) ordinals.get(i) - 1;
        }
        return values.elementsAt(ids, count);
    }

    private Batch output(List<Column> added, int count) {
        return input.select(parents, count).beside(added).beside(List.of(Column.flat(ordinals)));
    }

    private static int length(Column list, int row) {
        return list.isNull(row) ? 0 : ((ListVector) list.values()).length(list.id(row));
    }

    private void appendElements(List<Column> lists) {
        for (int i = 0; i < lists.size(); i++) {
            Column list = lists.get(i);
            if (position < length(list, row)) {
                ListVector values = (ListVector) list.values();
                elements.get(i).append(values.elements(), values.start(list.id(row)) + position);
            } else {
                elements.get(i).appendNull();
            }
        }
    }
}
