package dev.tarn.internal.vector.function.aggregate.event;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.events.Spans;
import dev.tarn.internal.vector.function.events.StepMarks;
import dev.tarn.internal.vector.function.events.Timeline;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps that follow or precede each event of some kind. A mark is a step's number, above a bit that says whether a path starts there. */
final class Paths extends TimeOrderedAggregate {
    private static final int TIME = 0;
    private static final int STEP = 1;
    private static final int ANCHOR = 2;
    private static final int LENGTH = 3;
    private static final int GAP = 4;
    private static final int LONGEST = 100;

    private final List<Type> types;
    private final int direction;
    private final KeyTable steps;
    private final KeyLookup numbering;
    private final StepMarks anchors = new StepMarks();
    private final Positions numberRoom = new Positions();
    private long length;
    private long gap = Long.MAX_VALUE;

    Paths(Signature signature, boolean forwards, Arena arena) {
        super(signature.parameters().size() > GAP ? List.of(LENGTH, GAP) : List.of(LENGTH), arena);
        this.types = signature.parameters();
        this.direction = forwards ? 1 : -1;
        this.steps = new KeyTable(List.of(types.get(STEP)), arena);
        this.numbering = steps.newAdder();
    }

    @Override
    void configure(List<@Nullable Object> values) {
        if (!(values.get(0) instanceof Long asked) || asked < 1 || asked > LONGEST) {
            throw new TarnException(ErrorKind.INVALID_DATA, "A path has 1 to %d steps.".formatted(LONGEST));
        }
        length = asked;
        if (values.size() > 1) {
            gap = Spans.ticks(values.get(1), types.get(GAP), types.get(TIME));
        }
    }

    @Override
    void addEvents(Batch arguments, int[] groups) {
        if (arguments.isEmpty()) {
            return;
        }
        int[] numbers = numberRoom.ensure(arguments.rows());
        numbering.lookUp(arguments.project(List.of(STEP)), numbers);
        long[] starts = anchors.of(List.of(arguments.column(ANCHOR)), arguments.rows());
        append(arguments.column(TIME), arguments.column(STEP), groups, numbers, starts, arguments.rows());
    }

    private void append(Column time, Column step, int[] groups, int[] numbers, long[] starts, int rows) {
        LongVector times = time.longs();
        int[] ids = time.ids();
        boolean complete = !times.mayHaveNulls() && !step.values().mayHaveNulls();
        for (int row = 0; row < rows; row++) {
            if (complete || !(time.isNull(row) || step.isNull(row))) {
                append(groups[row], times.get(ids[row]), (long) numbers[row] << 1 | starts[row]);
            }
        }
    }

    @Override
    void adopt(Timeline events, TimeOrderedAggregate from) {
        for (int first = 0; first < events.size(); first += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, events.size() - first);
            int[] theirs = new int[count];
            for (int i = 0; i < count; i++) {
                theirs[i] = stepOf(events.mark(first + i));
            }
            int[] ours = numberRoom.ensure(count);
            numbering.lookUp(Batch.select(((Paths) from).steps.keys(), theirs, count), ours);
            for (int i = 0; i < count; i++) {
                events.set(first + i, events.time(first + i), (long) ours[i] << 1 | (events.mark(first + i) & 1));
            }
        }
    }

    private static int stepOf(long mark) {
        return (int) (mark >>> 1);
    }

    /** Of events at one time, those at which a path starts come first, and then the steps go by value. */
    private boolean precedes(long mark, long other) {
        Vector values = steps.keys().get(0);
        return ((mark ^ other) & 1) != 0 ? (mark & 1) != 0 : values.compare(stepOf(mark), values, stepOf(other)) < 0;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        Timeline events = sorted(group, this::precedes);
        ListVector paths = (ListVector) ((ListVector) into).elements();
        for (int event = 0; event < events.size(); event++) {
            Cancellation.checkAt(event);
            if ((events.mark(event) & 1) != 0) {
                walk(events, event, paths.elements());
                paths.endList();
            }
        }
        ((ListVector) into).endList();
    }

    private void walk(Timeline events, int anchor, Vector path) {
        Vector values = steps.keys().get(0);
        for (int taken = 0, at = anchor; taken < length; taken++) {
            int next = at + direction;
            if (next < 0 || next == events.size() || events.between(Math.min(at, next), Math.max(at, next)) > gap) {
                return;
            }
            path.append(values, stepOf(events.mark(next)));
            at = next;
        }
    }
}
