package dev.tarn.internal.vector.function.json;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.cast.JsonConversion;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.function.KernelFactory.Site;
import java.util.List;

/** The kernel of {@link JsonConversion}, which shares each row's parsed text with the JSON functions. */
public final class JsonCast implements Kernel {
    private final JsonSource source;
    private final JsonConversion conversion;

    /** Creates the kernel of CAST or, with {@code orNull}, TRY_CAST to the site's result. */
    public JsonCast(Site site, boolean orNull) {
        this.source = new JsonSource(site);
        this.conversion = new JsonConversion(site.result(), orNull, site.zone(), site.arena());
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column column = arguments.get(0);
        BytesVector texts = column.bytes();
        source.begin(column);
        for (int row = 0; row < rows; row++) {
            int id = column.id(row);
            int root = source.parse(texts, id);
            conversion.append(texts, id, source.document(), root, out);
        }
    }
}
