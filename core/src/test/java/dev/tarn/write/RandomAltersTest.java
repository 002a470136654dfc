package dev.tarn.write;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.MemorySize;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Alters random options, columns and members of a ROW between random writes. Whether an ALTER succeeds or is refused, the rows of the table
 * and of its tag stay the same for Tarn and for Paimon's reader, and so they do through the next compaction.
 */
class RandomAltersTest {
    private static final String SUMS =
            "merge-engine=aggregation fields.a.aggregate-function=sum aggregation.remove-record-on-delete=true";

    /** The first is a log table. The ratio keeps files in several levels. */
    private static final List<String> KINDS = List.of(
            "deletion-vectors.enabled=true",
            "bucket=1",
            "bucket=2 sequence.field=seq",
            "bucket=1 deletion-vectors.enabled=true deletion-vectors.merge-on-read=true write-only=true",
            "bucket=1 sequence.snapshot-ordering=true write-only=true",
            "bucket=1 num-sorted-run.compaction-trigger=3 compaction.size-ratio=-90 " + SUMS,
            "changelog-producer=lookup compaction.size-ratio=-90 " + SUMS,
            "bucket=1 merge-engine=partial-update partial-update.remove-record-on-delete=true",
            "bucket=1 merge-engine=first-row",
            "bucket=1 pk-clustering-override=true clustering.columns=seq deletion-vectors.enabled=true");

    /** The options that are likeliest to do harm, and those whose values cannot be guessed from their type. */
    private static final Map<String, List<String>> CHOSEN = new TreeMap<>(Map.ofEntries(
            entry("ignore-delete", List.of("true")),
            entry("deduplicate.ignore-delete", List.of("true")),
            entry("sequence.field", List.of("seq", "b")),
            entry("sequence.field.sort-order", List.of("descending")),
            entry("partition.legacy-name", List.of("false")),
            entry("partition.default-name", List.of("none")),
            entry("changelog-producer", List.of("lookup", "lookup", "input", "full-compaction")),
            entry("deletion-vectors.modifiable", List.of("true")),
            entry("deletion-vectors.enabled", List.of("true", "false")),
            entry("deletion-vectors.merge-on-read", List.of("true", "false")),
            entry("deletion-vectors.bitmap64", List.of("true")),
            entry("fields.a.aggregate-function", List.of("max", "sum")),
            entry("fields.default-aggregate-function", List.of("min", "first_value")),
            entry("fields.seq.sequence-group", List.of("a", "a,b")),
            entry("bucket", List.of("1", "3", "-2")),
            entry("num-sorted-run.compaction-trigger", List.of("2", "9")),
            entry("write.sequence-number-init-mode", List.of("snapshot")),
            entry("write-only", List.of("true", "false")),
            entry("file.format", List.of("orc", "avro", "parquet")),
            entry("file.format.per.level", List.of("0:avro")),
            entry("file-index.bloom-filter.columns", List.of("b")),
            entry("metadata.stats-mode", List.of("none", "counts")),
            entry("orc.force.positional.evolution", List.of("true")),
            entry("scan.snapshot-id", List.of("1")),
            entry("scan.mode", List.of("compacted-full", "latest"))));

    /** Every other option with a value that its type suggests. Expiring rows is what the one left out is for. */
    private static final List<Map.Entry<String, List<String>>> OTHERS = Arrays.stream(CoreOptions.class.getFields())
            .filter(field ->
                    field.getType() == ConfigOption.class && !field.getName().equals("RECORD_LEVEL_EXPIRE_TIME"))
            .sorted(Comparator.comparing(Field::getName))
            .map(field -> entry(keyOf(field), valuesOf(field)))
            .filter(option -> !option.getValue().isEmpty())
            .toList();

    @TempDir
    Path warehouse;

    private final List<String> log = new ArrayList<>();
    private boolean tagged;
    private int altered;
    private int membersAltered;

    private static String keyOf(Field option) {
        try {
            return ((ConfigOption<?>) option.get(null)).key();
        } catch (IllegalAccessException e) {
            throw new LinkageError(option.getName(), e);
        }
    }

    private static List<String> valuesOf(Field option) {
        Type type = ((ParameterizedType) option.getGenericType()).getActualTypeArguments()[0];
        if (type instanceof Class<?> choice && choice.isEnum()) {
            return Arrays.stream(choice.getEnumConstants())
                    .map(Object::toString)
                    .toList();
        }
        return Map.<Type, List<String>>of(
                        Boolean.class, List.of("true", "false"),
                        Integer.class, List.of("2", "7"),
                        Long.class, List.of("2", "7"),
                        Double.class, List.of("0.5"),
                        Duration.class, List.of("1 d"),
                        MemorySize.class, List.of("4 mb"))
                .getOrDefault(type, List.of());
    }

    static Stream<Arguments> runs() {
        int first = Integer.getInteger("tarn.seed", 100);
        return IntStream.range(first, first + Integer.getInteger("tarn.seeds", KINDS.size()))
                .mapToObj(Arguments::of);
    }

    @Test
    void rowsNeverChange() throws IOException {
        run(1, 12);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("runs")
    void rowsNeverChangeInAnyKindOfTable(int seed) throws IOException {
        run(seed, 20);
    }

    private void run(int seed, int rounds) throws IOException {
        Random random = new Random(seed * 7919L);
        int kind = seed % KINDS.size();
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute(
                    "CREATE TABLE t (d DATE, p STRING, k INT, seq INT, a INT, b INT, r %s%s) PARTITIONED BY (d, p) WITH (%s)"
                            .formatted(
                                    RowMembers.FIRST_TYPE,
                                    kind == 0 ? "" : ", PRIMARY KEY (d, p, k)",
                                    KINDS.get(kind)
                                            .replaceAll("(\\S+)=(\\S+)", "'$1'='$2'")
                                            .replace(" ", ", ")));
            insert(tarn, random);
            for (int round = 0; round < rounds; round++) {
                write(tarn, random);
                List<String> before = everything(tarn);
                for (int alter = 0; alter < 3; alter++) {
                    altered += attempt(tarn, "ALTER TABLE t " + alteration(random)) ? 1 : 0;
                    assertThat(everything(tarn)).as(this::story).isEqualTo(before);
                }
                List<RowMembers.Fact> facts = nestedFacts(tarn);
                membersAltered += attempt(tarn, "ALTER TABLE t " + members().randomAlteration(random)) ? 1 : 0;
                if (random.nextInt(5) == 0 && !hasUnseenRows()) {
                    execute(tarn, "CALL sys.compact('t')");
                }
                assertThat(everything(tarn)).as(this::story).isEqualTo(before);
                assertThat(nestedFacts(tarn))
                        .as(this::story)
                        .containsExactlyInAnyOrderElementsOf(members().surviving(facts));
            }
        } catch (RuntimeException e) {
            throw new AssertionError(story(), e);
        }
        assertThat(altered).isGreaterThan(rounds);
        assertThat(membersAltered).isPositive();
    }

    private RowMembers members() {
        return new RowMembers(Stock.in(warehouse).table());
    }

    /** Returns what Paimon's reader finds in the nested column, having checked that Tarn finds the same. */
    private List<RowMembers.Fact> nestedFacts(Tarn tarn) throws IOException {
        List<RowMembers.Fact> facts = new ArrayList<>();
        assertThat(Probes.lines(tarn, "SELECT k, r FROM t"))
                .as(this::story)
                .containsExactlyInAnyOrderElementsOf(members().read(facts));
        return facts;
    }

    private boolean hasUnseenRows() {
        return Stock.in(warehouse).table().coreOptions().batchScanSkipLevel0()
                && Stock.in(warehouse).files().stream().anyMatch(file -> file.level() == 0)
                && !Stock.in(warehouse).table().primaryKeys().isEmpty();
    }

    private void write(Tarn tarn, Random random) {
        int key = random.nextInt(4);
        switch (random.nextInt(9)) {
            case 0, 1 -> attempt(tarn, "DELETE FROM t WHERE k = " + key);
            case 2 -> {
                if (attempt(tarn, "UPDATE t SET b = 77 WHERE k = " + key)) {
                    assertThat(Probes.lines(tarn, "SELECT * FROM t WHERE b IS DISTINCT FROM 77 AND k = " + key))
                            .as(this::story)
                            .isEmpty();
                }
            }
            case 3 -> {
                execute(tarn, tagged ? "CALL sys.delete_tag('t', 'kept')" : "CALL sys.create_tag('t', 'kept')");
                tagged = !tagged;
            }
            default -> insert(tarn, random);
        }
    }

    private void insert(Tarn tarn, Random random) {
        String rows = IntStream.range(0, 3)
                .mapToObj(row -> "(DATE '2999-03-01', '%s', %d, %s, %d, %s, %s)"
                        .formatted(
                                random.nextInt(4) == 0 ? " " : "x",
                                random.nextInt(4),
                                random.nextInt(5) == 0 ? "NULL" : random.nextInt(9),
                                random.nextInt(9),
                                random.nextInt(3) == 0 ? "NULL" : random.nextInt(9),
                                members().randomValue(random)))
                .collect(Collectors.joining(", "));
        execute(tarn, "INSERT INTO t (d, p, k, seq, a, b, r) VALUES " + rows);
    }

    private String alteration(Random random) {
        List<String> present =
                List.copyOf(new TreeMap<>(Stock.in(warehouse).table().options()).keySet());
        int choice = random.nextInt(10);
        if (choice < 2) {
            return "RESET ('%s')".formatted(pick(present, random));
        }
        if (choice == 2) {
            return pick(
                    List.of(
                            "MODIFY a BIGINT",
                            "MODIFY seq BIGINT",
                            "ADD COLUMN IF NOT EXISTS extra INT",
                            "DROP COLUMN IF EXISTS extra"),
                    random);
        }
        Map.Entry<String, List<String>> option = pick(choice < 7 ? List.copyOf(CHOSEN.entrySet()) : OTHERS, random);
        return "SET ('%s' = '%s')".formatted(option.getKey(), pick(option.getValue(), random));
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Returns the rows of the table and of its tag, having checked that Paimon's reader gives the same. */
    private List<String> everything(Tarn tarn) throws IOException {
        String select = "SELECT date_diff('day', DATE '1970-01-01', d), p, k, seq, a, b FROM t";
        List<String> rows = new ArrayList<>(
                same(Probes.lines(tarn, select), Stock.in(warehouse).lines()));
        if (tagged) {
            rows.add("and in the tag");
            rows.addAll(same(
                    Probes.lines(tarn, select + " VERSION AS OF 'kept'"),
                    Stock.in(warehouse).linesOfTag("kept")));
        }
        return rows;
    }

    private List<String> same(List<String> ours, List<String> paimons) {
        assertThat(paimons.stream()
                        .map(line -> line.replaceFirst("^((?:[^|]*\\|){5}[^|]*) \\| [^|]*(\\| NULL)?$", "$1")))
                .as(this::story)
                .containsExactlyInAnyOrderElementsOf(ours);
        return ours.stream().sorted().toList();
    }

    private void execute(Tarn tarn, String statement) {
        log.add(statement);
        tarn.execute(statement);
    }

    /** Returns false if the statement was refused. */
    private boolean attempt(Tarn tarn, String statement) {
        try {
            execute(tarn, statement);
            return true;
        } catch (TarnException e) {
            if (e.kind() != ErrorKind.INVALID_STATEMENT && e.kind() != ErrorKind.UNSUPPORTED) {
                throw e;
            }
            log.set(log.size() - 1, "-- refused: " + statement);
            return false;
        }
    }

    private String story() {
        return String.join(";\n", log);
    }
}
