package dev.tarn.internal.vector.function.list;

import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.util.Arrays;

/** Writes a row of {@code map_concat}. A key keeps the place of its first entry, and takes its last. */
public final class MapConcatenation implements Kernels.RowWriter {
    private final ElementSet keys = new ElementSet();

    /** For each key by its number, the argument that has its last entry, and where among the entries of that. */
    private int[] arguments = new int[8];

    private int[] indexes = new int[8];

    @Override
    public void write(ArgumentRow in, Vector out) {
        keys.clear();
        boolean any = false;
        for (int argument = 0; argument < in.count(); argument++) {
            if (!in.isNull(argument)) {
                note((ListVector) in.vector(argument), in.id(argument), argument);
                any = true;
            }
        }
        if (!any) {
            out.appendNull();
            return;
        }
        ListVector maps = (ListVector) out;
        for (int number = 0; number < keys.size(); number++) {
            maps.elements().append(((ListVector) in.vector(arguments[number])).elements(), indexes[number]);
        }
        maps.endList();
    }

    private void note(ListVector maps, int map, int argument) {
        Vector source = ((StructVector) maps.elements()).members().get(0);
        for (int index = maps.start(map); index < maps.start(map + 1); index++) {
            int number = keys.add(source, index) ? keys.size() - 1 : keys.find(source, index);
            if (number == indexes.length) {
                arguments = Arrays.copyOf(arguments, 2 * number);
                indexes = Arrays.copyOf(indexes, 2 * number);
            }
            arguments[number] = argument;
            indexes[number] = index;
        }
    }
}
