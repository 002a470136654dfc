package dev.tarn;

import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.session.PageRunner;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Some rows of an ordered query, and the way to those that follow. It holds nothing that needs closing. Immutable. */
public final class Page {
    private final List<ResultColumn> columns;
    private final List<Row> rows;
    private final @Nullable String next;
    private final Profile profile;

    Page(Cursor cursor, PageRunner.Outcome outcome) {
        this.columns = cursor.columns().fields().stream().map(ResultColumn::new).toList();
        this.rows = outcome.rows().stream().map(Row::new).toList();
        this.next = outcome.next();
        this.profile = new Profile(cursor);
    }

    /** Returns the query's columns. */
    public List<ResultColumn> columns() {
        return columns;
    }

    /** Returns the page's rows, in order. */
    public List<Row> rows() {
        return rows;
    }

    /** Returns the token of the next page, or nothing if no row is left. It is safe in a URL. */
    public Optional<String> nextToken() {
        return Optional.ofNullable(next);
    }

    /** Returns what was pruned, read and spent for this page. */
    public Profile profile() {
        return profile;
    }
}
