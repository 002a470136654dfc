package dev.tarn.jmh.lake;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/** A device, with all that is fixed about it. */
record Device(String id, String user, String os, String appVersion, String model, String city, long sessionSeed) {
    private static final List<String> SYSTEMS = List.of("android", "ios", "harmony");

    /** Returns the devices of user number {@code user}, which are the same on every call. */
    static List<Device> ofUser(int user) {
        SplittableRandom random = new SplittableRandom(user);
        List<Device> devices = new ArrayList<>();
        for (int i = 0; i <= user % 3; i++) {
            devices.add(new Device(
                    hex(random.nextLong()) + hex(random.nextLong()),
                    BenchmarkLake.userId(user),
                    SYSTEMS.get(random.nextInt(SYSTEMS.size())),
                    "9." + random.nextInt(20) + ".0",
                    "model_" + random.nextInt(300),
                    "city_" + random.nextInt(300),
                    random.nextLong()));
        }
        return devices;
    }

    String sessionAt(long epochMillis) {
        long halfHour = epochMillis / Duration.ofMinutes(30).toMillis();
        return hex(new SplittableRandom(sessionSeed + halfHour).nextLong());
    }

    static String hex(long value) {
        return HexFormat.of().toHexDigits(value);
    }
}
