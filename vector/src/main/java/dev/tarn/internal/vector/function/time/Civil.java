package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.memory.PerValue;
import java.time.LocalDate;
import java.time.Year;

/** The Gregorian calendar on days since 1970, as {@link LocalDate} has it but with no object for a date. */
@PerValue
public final class Civil {
    /*
     * Years are counted from 1 March, so that a leap day ends one, and from so long ago that every number is positive.
     * The formulas are those of Neri and Schneider, "Euclidean affine functions and their application to calendar algorithms".
     */

    private static final long DAYS_PER_CYCLE = 146_097;
    private static final long CYCLES_BEFORE_ZERO = 10_000_000;
    private static final long YEARS_BEFORE_ZERO = 400 * CYCLES_BEFORE_ZERO;
    private static final long DAYS_BEFORE_1970 = 719_468 + DAYS_PER_CYCLE * CYCLES_BEFORE_ZERO;

    private Civil() {}

    /** Returns a day's date, packed for {@link #year}, {@link #month} and {@link #day}. */
    public static long date(long days) {
        long quarterDays = 4 * (days + DAYS_BEFORE_1970) + 3;
        long century = quarterDays / DAYS_PER_CYCLE;
        long inCentury = 2_939_745 * ((quarterDays - century * DAYS_PER_CYCLE) | 3);
        long dayOfYear = (inCentury & 0xFFFF_FFFFL) / (4 * 2_939_745);
        long inYear = 2_141 * dayOfYear + 197_913;
        long pastDecember = (305 - dayOfYear) >>> 63;
        long year = 100 * century + (inCentury >>> 32) - YEARS_BEFORE_ZERO + pastDecember;
        long month = (inYear >>> 16) - 12 * pastDecember;
        return (year << 9) | (month << 5) | ((inYear & 0xFFFF) / 2_141 + 1);
    }

    public static long year(long date) {
        return date >> 9;
    }

    public static int month(long date) {
        return ((int) date >> 5) & 15;
    }

    public static int day(long date) {
        return (int) date & 31;
    }

    /** Undoes {@link #date}. The fields are not checked. */
    public static long days(long year, int month, int day) {
        int beforeMarch = (month - 3) >>> 31;
        long years = year + YEARS_BEFORE_ZERO - beforeMarch;
        long centuries = years / 100;
        int daysBeforeMonth = (979 * (month + 12 * beforeMarch) - 2_919) >> 5;
        return ((1_461 * years) >> 2) - centuries + (centuries >> 2) + daysBeforeMonth + day - 1 - DAYS_BEFORE_1970;
    }

    public static int lengthOfMonth(long year, int month) {
        return month == 2 ? (Year.isLeap(year) ? 29 : 28) : 30 | (month ^ (month >> 3));
    }

    public static int dayOfYear(long days) {
        return (int) (days - days(year(date(days)), 1, 1)) + 1;
    }

    /** Counts from Monday as 1. */
    public static int dayOfWeek(long days) {
        return (int) ((days + DAYS_BEFORE_1970 + 2) % 7) + 1;
    }

    /** An ISO week belongs to the year of its Thursday. */
    public static long isoYear(long days) {
        return year(date(thursday(days)));
    }

    public static int isoWeek(long days) {
        return (dayOfYear(thursday(days)) + 6) / 7;
    }

    /** Moves a day by months, to the end of the month if that is shorter. */
    public static long plusMonths(long days, long months) {
        long date = date(days);
        long count = year(date) * 12 + month(date) - 1 + months;
        long year = Math.floorDiv(count, 12);
        int month = (int) (count - year * 12) + 1;
        return days(year, month, Math.min(day(date), lengthOfMonth(year, month)));
    }

    private static long thursday(long days) {
        return days + 4 - dayOfWeek(days);
    }
}
