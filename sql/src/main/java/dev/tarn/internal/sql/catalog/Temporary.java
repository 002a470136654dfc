package dev.tarn.internal.sql.catalog;

import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.view.View;

/** A table or a view that belongs to one session, as it is at one moment. No cached plan and nothing stored refers to one. */
public sealed interface Temporary extends TableSource {
    /** Where {@code information_schema} lists them. {@code temp.t} and {@code temp.main.t} name one too. */
    String CATALOG = "temp";

    String DATABASE = "main";

    /** In its own spelling. */
    String name();

    /** A table. {@code numbered} has the same rows, followed by a column that counts them from 0. */
    record OfTable(String name, Table rows, Table numbered) implements Temporary {}

    /** A view, whose query may read other temporary tables and views. */
    record OfView(View view) implements Temporary {
        @Override
        public String name() {
            return view.name();
        }
    }
}
