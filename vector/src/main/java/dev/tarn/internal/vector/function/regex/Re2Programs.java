package dev.tarn.internal.vector.function.regex;

import com.google.re2j.Pattern;
import dev.tarn.internal.vector.function.regex.Instruction.Assert;
import dev.tarn.internal.vector.function.regex.Instruction.Consume;
import dev.tarn.internal.vector.function.regex.Instruction.Save;
import dev.tarn.internal.vector.function.regex.Instruction.Split;
import dev.tarn.internal.vector.function.regex.Instruction.Stop;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads the program that RE2/J has compiled, so that both matchers share one syntax, one set of Unicode tables and one
 * order of preference.
 *
 * <p>The program is not public, so this takes reflection. If the application brings a version of RE2/J that keeps it
 * elsewhere, there is no program, and RE2/J does all the matching.
 */
final class Re2Programs {
    private static final int ALT = 1;
    private static final int ALT_MATCH = 2;
    private static final int CAPTURE = 3;
    private static final int EMPTY_WIDTH = 4;
    private static final int FAIL = 5;
    private static final int MATCH = 6;
    private static final int NOP = 7;
    private static final int RUNE = 8;
    private static final int RUNE1 = 9;
    private static final int RUNE_ANY = 10;
    private static final int RUNE_ANY_NOT_NL = 11;
    private static final int FOLD_CASE = 1;

    private static final @Nullable Re2Programs READER = open();

    static {
        endCaseOrbits();
    }

    private final Field re2 = field("Pattern", "re2");
    private final Field prog = field("RE2", "prog");
    private final Field inst = field("Prog", "inst");
    private final Field start = field("Prog", "start");
    private final Field op = field("Inst", "op");
    private final Field out = field("Inst", "out");
    private final Field arg = field("Inst", "arg");
    private final Field runes = field("Inst", "runes");
    private final Method simpleFold = accessible(type("Unicode").getDeclaredMethod("simpleFold", int.class));

    private Re2Programs() throws ReflectiveOperationException {}

    /** Compiles a pattern, once this class has mended RE2/J's table of cases. */
    static Pattern compile(String source, int flags) {
        return Pattern.compile(source, flags);
    }

    static @Nullable Program of(Pattern pattern) {
        try {
            return READER == null ? null : READER.read(pattern);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    private Program read(Pattern pattern) throws ReflectiveOperationException {
        Object program = prog.get(re2.get(pattern));
        Object[] theirs = (Object[]) inst.get(program);
        List<Instruction> ours = new ArrayList<>();
        // The copies of a repeated class share its array, which may be large.
        IdentityHashMap<int[], int[]> sets = new IdentityHashMap<>();
        for (int i = 0; i < theirs.length && theirs[i] != null; i++) {
            ours.add(translate(theirs[i], sets));
        }
        return new Program(ours, start.getInt(program));
    }

    private Instruction translate(Object instruction, Map<int[], int[]> sets) throws ReflectiveOperationException {
        int next = out.getInt(instruction);
        int argument = arg.getInt(instruction);
        return switch (op.getInt(instruction)) {
            case ALT, ALT_MATCH -> new Split(next, argument);
            case CAPTURE -> new Save(argument, next);
            case EMPTY_WIDTH -> new Assert(argument, next);
            case NOP -> new Assert(0, next);
            case FAIL -> Stop.FAIL;
            case MATCH -> Stop.MATCH;
            case RUNE, RUNE1, RUNE_ANY, RUNE_ANY_NOT_NL -> {
                int[] set = (int[]) runes.get(instruction);
                yield new Consume(
                        set.length == 1
                                ? literal(set[0], (argument & FOLD_CASE) != 0)
                                : sets.computeIfAbsent(set, Re2Programs::bounds),
                        next);
            }
            default -> throw new ReflectiveOperationException("an unknown instruction: " + instruction);
        };
    }

    private int[] literal(int codePoint, boolean ignoringCase) throws ReflectiveOperationException {
        SortedSet<Integer> cases = new TreeSet<>();
        int next = codePoint;
        while (cases.add(next) && ignoringCase) {
            next = (int) simpleFold.invoke(null, next);
        }
        int[] ranges = new int[2 * cases.size()];
        int size = 0;
        for (int c : cases) {
            ranges[size++] = c;
            ranges[size++] = c;
        }
        return bounds(ranges);
    }

    /** Turns pairs of a first and a last code point into bounds, and joins those that touch. */
    private static int[] bounds(int[] ranges) {
        int[] bounds = new int[ranges.length];
        int size = 0;
        for (int i = 0; i < ranges.length; i += 2) {
            if (size > 0 && bounds[size - 1] == ranges[i]) {
                size--;
            } else {
                bounds[size++] = ranges[i];
            }
            bounds[size++] = ranges[i + 1] + 1;
        }
        return Arrays.copyOf(bounds, size);
    }

    /**
     * RE2/J goes round a letter's cases until it is back at the letter. Its table lacks U+1C80 to U+1C88, which Java maps to
     * other letters and never back, so compiling <code>(?i)[\x{80}-\x{FFFF}]</code> would never end, nor heed a cancellation. Making
     * each of them its own only case changes nothing that RE2/J could finish before, for us or for the application.
     */
    private static void endCaseOrbits() {
        try {
            if (field("UnicodeTables", "CASE_ORBIT").get(null) instanceof char[] orbits) {
                for (char c = 0x1C80; c <= 0x1C88 && c < orbits.length; c++) {
                    orbits[c] = orbits[c] == 0 ? c : orbits[c];
                }
            }
        } catch (ReflectiveOperationException | InaccessibleObjectException | SecurityException e) {
            // Another version of RE2/J has other tables.
        }
    }

    private static @Nullable Re2Programs open() {
        try {
            return new Re2Programs();
        } catch (ReflectiveOperationException | InaccessibleObjectException | SecurityException e) {
            return null;
        }
    }

    private static Field field(String owner, String name) throws ReflectiveOperationException {
        return accessible(type(owner).getDeclaredField(name));
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName(Pattern.class.getPackageName() + "." + name, false, Pattern.class.getClassLoader());
    }

    private static <T extends AccessibleObject> T accessible(T member) {
        member.setAccessible(true);
        return member;
    }
}
