package dev.tarn.internal.vector.runtime.profile;

import dev.tarn.internal.vector.table.ScanMetrics;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The live counters behind an {@link OperatorProfile}. Thread-safe. */
public final class Meter {
    private final String name;
    private final Supplier<String> detail;
    private final @Nullable ScanMetrics scan;
    private final List<Meter> inputs;
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong nanos;

    /** The detail is put into words only when somebody asks, which most statements never do. */
    public Meter(String name, Supplier<String> detail, @Nullable ScanMetrics scan, List<Meter> inputs) {
        this(name, detail, scan, inputs, new AtomicLong());
    }

    private Meter(
            String name, Supplier<String> detail, @Nullable ScanMetrics scan, List<Meter> inputs, AtomicLong nanos) {
        this.nanos = nanos;
        this.name = name;
        this.detail = detail;
        this.scan = scan;
        this.inputs = inputs;
    }

    /** Returns a meter for a helper stage, whose time counts as this operator's but whose rows do not. */
    public Meter timeOnly() {
        return new Meter(name, detail, scan, inputs, nanos);
    }

    public void addRows(long count) {
        rows.addAndGet(count);
    }

    public void addTimeSince(long startNanos) {
        nanos.addAndGet(System.nanoTime() - startNanos);
    }

    /** Adds time that the meter of the calling operator will count too, and takes it from that one. */
    public void takeTimeSince(long startNanos, Meter caller) {
        long time = System.nanoTime() - startNanos;
        nanos.addAndGet(time);
        caller.nanos.addAndGet(-time);
    }

    /** Adds the rows and times of another run of the same plan. The time of an input that is not among these counts as its reader's. */
    public void add(Meter again) {
        addRows(again.rows.get());
        nanos.addAndGet(again.nanos.get());

        for (int i = 0; i < again.inputs.size(); i++) {
            if (i < inputs.size() && inputs.get(i).name.equals(again.inputs.get(i).name)) {
                inputs.get(i).add(again.inputs.get(i));
            } else {
                nanos.addAndGet(again.inputs.get(i).totalNanos());
            }
        }
    }

    private long totalNanos() {
        return nanos.get() + inputs.stream().mapToLong(Meter::totalNanos).sum();
    }

    public OperatorProfile snapshot() {
        return new OperatorProfile(
                name,
                detail.get(),
                rows.get(),
                Math.max(0, nanos.get()),
                scan,
                inputs.stream().map(Meter::snapshot).toList());
    }
}
