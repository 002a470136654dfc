package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.HexFormat;

/** An IPv4 or IPv6 address or network, read from text. One object serves row after row. */
public final class IpAddress {
    private static final int OCTETS = 4;
    private static final int GROUPS = 8;
    private static final int GROUP_BITS = 16;
    private static final int V6_BITS = GROUPS * GROUP_BITS;

    /** The address begins at the top of {@code high}, whichever its version. */
    private long high;

    private long low;
    private boolean isV6;
    private int prefixBits;

    /** Returns the number of an IPv4 address, or -1 unless the text is four numbers of up to three digits, with dots between them. */
    public static long v4Number(Buffer data, long from, long end) {
        long number = 0;
        int octets = 0;
        int octet = 0;
        int digits = 0;
        for (long at = from; at <= end; at++) {
            int c = at < end ? data.byteAt(at) : '.';
            if (c >= '0' && c <= '9' && digits < 3) {
                octet = 10 * octet + c - '0';
                digits++;
            } else if (c == '.' && digits > 0 && octet <= 0xFF) {
                number = number << Byte.SIZE | octet;
                octets++;
                octet = 0;
                digits = 0;
            } else {
                return -1;
            }
        }
        return octets == OCTETS ? number : -1;
    }

    /** Returns whether the text is an address. */
    public boolean read(Buffer data, long from, long end) {
        long number = v4Number(data, from, end);
        isV6 = number < 0;
        prefixBits = isV6 ? V6_BITS : Integer.SIZE;
        high = isV6 ? 0 : number << Integer.SIZE;
        low = 0;
        return !isV6 || readV6(data, from, end);
    }

    /** Returns whether the text is an address, perhaps with a slash and the length of its prefix. */
    public boolean readNetwork(Buffer data, long from, long end) {
        long slash = from;
        while (slash < end && data.byteAt(slash) != '/') {
            slash++;
        }
        if (!read(data, from, slash) || slash == end - 1) {
            return false;
        }
        int bits = slash == end ? prefixBits : 0;
        for (long at = slash + 1; at < end; at++) {
            int digit = data.byteAt(at) - '0';
            bits = 10 * bits + digit;
            if (digit < 0 || digit > 9 || bits > prefixBits) {
                return false;
            }
        }
        prefixBits = bits;
        return true;
    }

    public boolean contains(IpAddress address) {
        int alike = high == address.high
                ? Long.SIZE + Long.numberOfLeadingZeros(low ^ address.low)
                : Long.numberOfLeadingZeros(high ^ address.high);
        return isV6 == address.isV6 && alike >= prefixBits;
    }

    /** Groups are shifted in from below. At {@code ::} those so far are moved to the top, and kept aside. */
    private boolean readV6(Buffer data, long from, long end) {
        long headHigh = 0;
        long headLow = 0;
        boolean hasGap = false;
        int groups = 0;
        long at = from;
        while (at < end && groups <= GROUPS) {
            if (!hasGap && at + 1 < end && data.byteAt(at) == ':' && data.byteAt(at + 1) == ':') {
                for (int i = groups; i < GROUPS; i++) {
                    shiftIn(0, GROUP_BITS);
                }
                headHigh = high;
                headLow = low;
                high = 0;
                low = 0;
                hasGap = true;
                at += 2;
                if (at == end) {
                    break;
                }
            } else if (groups > 0 && data.byteAt(at++) != ':') {
                return false;
            }
            long start = at;
            int group = 0;
            for (; at < end && at - start < 4 && HexFormat.isHexDigit(data.byteAt(at)); at++) {
                group = group << 4 | HexFormat.fromHexDigit(data.byteAt(at));
            }
            boolean dotted = at < end && data.byteAt(at) == '.';
            long value = dotted ? v4Number(data, start, end) : group;
            if (at == start || value < 0) {
                return false;
            }
            shiftIn(value, dotted ? Integer.SIZE : GROUP_BITS);
            groups += dotted ? 2 : 1;
            at = dotted ? end : at;
        }
        high |= headHigh;
        low |= headLow;
        return hasGap ? groups < GROUPS : groups == GROUPS;
    }

    private void shiftIn(long value, int bits) {
        high = high << bits | low >>> (Long.SIZE - bits);
        low = low << bits | value;
    }
}
