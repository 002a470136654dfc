package dev.tarn.jmh.lake;

import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** The lake's rows, in arrival order and in the column order of {@link LakeTables}. They depend on the size alone. */
final class LakeRows {
    private static final List<String> DAYS = List.of("20261224", "20261225");
    private static final List<String> HOURS = List.of("10", "11");
    private static final List<String> CHANNELS = List.of("search", "feed", "push", "banner", "share", "direct");
    private static final List<String> NETWORKS = List.of("wifi", "4g", "5g");
    private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();
    private static final String APP = "shop";
    private static final String TYPE = "app";

    private final LakeSize size;
    private final List<List<Device>> devicesByUser;

    LakeRows(LakeSize size) {
        this.size = size;
        devicesByUser =
                IntStream.range(0, size.users()).mapToObj(Device::ofUser).toList();
    }

    Stream<InternalRow> userDevices() {
        return DAYS.stream()
                .flatMap(day -> devicesByUser.stream()
                        .flatMap(List::stream)
                        .map(device -> row(APP, device.user(), device.id(), day, TYPE, device.os(), device.model())));
    }

    List<Partition> partitions() {
        List<Partition> partitions = new ArrayList<>();
        long firstEvent = 0;
        for (String day : DAYS) {
            for (String hour : HOURS) {
                for (EventType type : EventType.values()) {
                    long events = size.events() * type.percent / 100 / DAYS.size() / HOURS.size();
                    partitions.add(new Partition(day, hour, type, firstEvent, events));
                    firstEvent += events;
                }
            }
        }
        return partitions;
    }

    Stream<InternalRow> events(Partition partition) {
        long start = LocalDate.parse(partition.day(), DateTimeFormatter.BASIC_ISO_DATE)
                .atTime(Integer.parseInt(partition.hour()), 0)
                .toInstant(ZoneOffset.UTC)
                .toEpochMilli();
        return LongStream.range(0, partition.events())
                .mapToObj(i -> row(
                        event(partition, partition.firstEvent() + i, start + i * HOUR_MILLIS / partition.events())));
    }

    /** Negative seeds keep the events' numbers apart from the devices'. */
    private static SplittableRandom randomOf(long event) {
        return new SplittableRandom(-1 - event);
    }

    /** Returns an event's device, for a small part of what the whole event costs. */
    Device deviceOf(long event) {
        return device(randomOf(event));
    }

    private Device device(SplittableRandom random) {
        return pick(random, devicesByUser.get(skewed(random, size.users(), 2)));
    }

    /** Returns Paimon's values, except that text is a {@link String}. */
    @Nullable
    Object[] event(Partition partition, long id, long millis) {
        SplittableRandom random = randomOf(id);
        Device device = device(random);
        String page = page(random);
        long item = skewed(random, 2_000_000, 3);
        String channel = pick(random, CHANNELS);
        boolean paid = partition.type() == EventType.CLICK && random.nextInt(10) == 0;
        return new @Nullable Object[] {
            id,
            Timestamp.fromEpochMillis(millis),
            device.id(),
            random.nextInt(5) == 0 ? null : device.user(),
            APP,
            device.sessionAt(millis),
            page,
            page(random),
            url(random, page, item, channel),
            arguments(random, channel),
            device.os(),
            device.appVersion(),
            device.model(),
            device.city(),
            item,
            skewed(random, 60_000, 3),
            paid ? Decimal.fromUnscaledLong(random.nextInt(100_000), 12, 2) : null,
            partition.day(),
            partition.hour(),
            TYPE,
            APP,
            partition.type().name().toLowerCase(Locale.ROOT)
        };
    }

    private static String page(SplittableRandom random) {
        return "page_" + skewed(random, 2_000, 4);
    }

    private static String url(SplittableRandom random, String page, long item, String channel) {
        String entry = random.nextInt(200) == 0 ? "coupon" : "detail";
        return "https://m.shop.example.com/app/" + page + "/" + entry + "?item_id=" + item + "&source=" + channel
                + "&spm=a" + random.nextInt(100);
    }

    private static String arguments(SplittableRandom random, String channel) {
        return "trace_id=" + Device.hex(random.nextLong()) + ",channel=" + channel + ",network="
                + pick(random, NETWORKS) + ",position=" + random.nextInt(50) + ",experiment=group_" + random.nextInt(8)
                + ",sdk_version=4.12.0,language=en_US,screen=1080x2400,foreground=true";
    }

    /** Returns a number below {@code bound}; the higher the power, the commoner the small ones. */
    private static int skewed(SplittableRandom random, int bound, int power) {
        double uniform = random.nextDouble();
        double value = bound;
        for (int i = 0; i < power; i++) {
            value *= uniform;
        }
        return (int) value;
    }

    private static <T> T pick(SplittableRandom random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static InternalRow row(@Nullable Object... values) {
        GenericRow row = new GenericRow(values.length);
        for (int i = 0; i < values.length; i++) {
            row.setField(i, values[i] instanceof String text ? BinaryString.fromString(text) : values[i]);
        }
        return row;
    }

    record Partition(String day, String hour, EventType type, long firstEvent, long events) {}

    enum EventType {
        CLICK(10),
        PAGE_VIEW(30),
        EXPOSURE(60);

        final int percent;

        EventType(int percent) {
            this.percent = percent;
        }
    }
}
