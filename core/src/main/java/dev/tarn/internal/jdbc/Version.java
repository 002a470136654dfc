package dev.tarn.internal.jdbc;

/** The release of Tarn that the driver reports. A test holds it equal to the build's. */
public record Version(int major, int minor) {
    public static final Version CURRENT = new Version(0, 1);

    @Override
    public String toString() {
        return major + "." + minor;
    }
}
