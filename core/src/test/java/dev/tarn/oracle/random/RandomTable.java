package dev.tarn.oracle.random;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.oracle.Engines;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** A table with a column of every kind, and the same rows in both engines. Tarn's has one of Paimon's layouts. */
record RandomTable(String name, int rows, String definition) {
    private static final List<Term> COLUMNS = List.of(
            new Term("i", Kind.SMALL),
            new Term("j", Kind.SMALL),
            new Term("id", Kind.SMALL),
            new Term("w", Kind.INTEGER),
            new Term("m", Kind.MONEY),
            new Term("n", Kind.DECIMAL),
            new Term("f", Kind.DOUBLE),
            new Term("s", Kind.TEXT),
            new Term("u", Kind.TEXT),
            new Term("b", Kind.BOOLEAN),
            new Term("d", Kind.DATE),
            new Term("ts", Kind.TIMESTAMP),
            new Term("g", Kind.FLOAT),
            new Term("tz", Kind.ZONED),
            new Term("tags", Kind.MAP),
            new Term("p", Kind.ROW),
            new Term("a", Kind.LIST));

    /** The columns, and the paths into them that queries use as they do columns. */
    static final List<Term> TERMS = Stream.concat(
                    COLUMNS.stream(),
                    Stream.of(
                            new Term("tags['a']", Kind.TEXT),
                            new Term("tags['b']", Kind.TEXT),
                            new Term("p.x", Kind.SMALL),
                            new Term("p.y", Kind.TEXT),
                            new Term("p.z.g", Kind.FLOAT),
                            new Term("p.z.t", Kind.ZONED),
                            new Term("p.z.m[1]", Kind.SMALL)))
            .toList();

    /** Creates small tables, an empty one, one with a single row, and two that end near a batch's end. */
    static List<RandomTable> createAll(Engines engines, long seed) throws SQLException {
        Dice dice = new Dice(seed, Set.of());
        int[] sizes = {
            5 + dice.roll(5),
            10 + dice.roll(10),
            20 + dice.roll(20),
            63 + dice.roll(3),
            3,
            1,
            0,
            1023 + dice.roll(3),
            Batch.MAX_ROWS * (1 + dice.roll(2)) - 1 + dice.roll(3)
        };
        List<RandomTable> tables = new ArrayList<>();
        for (int size : sizes) {
            tables.add(create(engines, "t" + tables.size(), size, dice.fork()));
        }
        return tables;
    }

    private static RandomTable create(Engines engines, String name, int rows, Dice dice) throws SQLException {
        List<String> types =
                COLUMNS.stream().map(column -> type(column.kind(), dice)).toList();
        String columns = list(i -> COLUMNS.get(i).sql() + " " + types.get(i));
        Engines.execute(engines.duckDb(), "CREATE OR REPLACE TABLE texts (" + list(i -> "c" + i + " VARCHAR") + ")");
        appendTexts(engines, rows, dice);
        Engines.execute(engines.duckDb(), "CREATE TABLE %s (%s)".formatted(name, columns));
        Engines.execute(
                engines.duckDb(),
                "INSERT INTO %s SELECT %s FROM texts"
                        .formatted(
                                name, list(i -> valueOf("c" + i, COLUMNS.get(i).kind(), types.get(i)))));

        String definition = "CREATE TABLE " + name + " (" + columns
                + dice.pick(
                        ")",
                        ")",
                        ") WITH ('parquet.page.row.count.limit' = '7')",
                        ") WITH ('file-index.bloom-filter.columns' = 'tags[a]')",
                        ") PARTITIONED BY (b)",
                        ") WITH ('bucket' = '3', 'bucket-key' = 'i')",
                        ") WITH ('bucket' = '2', 'bucket-key' = 's')",
                        ", PRIMARY KEY (id) NOT ENFORCED) WITH ('bucket' = '2')",
                        ", PRIMARY KEY (id) NOT ENFORCED) WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true')");
        Engines.execute(engines.tarn(), definition);
        if (definition.contains("PRIMARY KEY")) {
            engines.insertIntoTarn(
                    name,
                    "SELECT * REPLACE (if(id % 3 = 0, 77, i) AS i, if(id % 3 = 0, 'stale', s) AS s) FROM " + name);
            engines.insertIntoTarn(name, "FROM " + name + " WHERE id % 3 = 0");
        } else {
            int cut = dice.chance(50) ? rows / 3 : rows;
            engines.insertIntoTarn(name, "FROM " + name + " WHERE id < " + cut);
            engines.insertIntoTarn(name, "FROM " + name + " WHERE id >= " + cut);
        }
        return new RandomTable(name, rows, definition);
    }

    /** Returns what makes a column's value of one of its samples. */
    private static String valueOf(String sample, Kind kind, String type) {
        return kind.isNested()
                ? kind.samples().stream()
                        .map(each -> " WHEN " + Engines.quote(each) + " THEN " + kind.literal(each))
                        .collect(Collectors.joining("", "CASE " + sample, " END"))
                : "TRY_CAST(%s AS %s)".formatted(sample, type);
    }

    private static String type(Kind kind, Dice dice) {
        return switch (kind) {
            case INTEGER -> dice.pick("BIGINT", "BIGINT", "INTEGER", "SMALLINT", "TINYINT");
            case DECIMAL -> dice.pick("DECIMAL(18, 4)", "DECIMAL(34, 8)");
            default -> kind.type();
        };
    }

    private static void appendTexts(Engines engines, int rows, Dice dice) throws SQLException {
        List<Integer> nullPercents = COLUMNS.stream()
                .map(column -> dice.pick(List.of(0, 0, 0, 10, 10, 10, 20, 20, 30, 60, 100)))
                .toList();
        try (DuckDBAppender appender =
                engines.duckDb().unwrap(DuckDBConnection.class).createAppender("texts")) {
            for (int row = 0; row < rows; row++) {
                appender.beginRow();
                for (int i = 0; i < COLUMNS.size(); i++) {
                    Term column = COLUMNS.get(i);
                    String sample = dice.pick(column.kind().samples());
                    String text = switch (column.sql()) {
                        case "id" -> Integer.toString(row);
                        case "j" -> Integer.toString(dice.roll(rows + 3) - 2);
                        case "u" -> dice.chance(70) ? sample + dice.roll(rows) : sample;
                        default -> sample;
                    };
                    appender.append(!column.sql().equals("id") && dice.chance(nullPercents.get(i)) ? null : text);
                }
                appender.endRow();
            }
        }
    }

    private static String list(IntFunction<String> ofColumn) {
        return IntStream.range(0, COLUMNS.size()).mapToObj(ofColumn).collect(Collectors.joining(", "));
    }
}
