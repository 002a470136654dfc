package dev.tarn.oracle.duckdb;

import dev.tarn.Result;
import dev.tarn.Session;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Gives a session DuckDB's tables, as registered ones in memory. Their values are cast from text. */
final class TableCopies {
    private static final String STAGED = "staged text";
    private static final Pattern ARRAY = Pattern.compile("(?s)(.*)\\[\\d*]");
    private static final Pattern MEMBER = Pattern.compile("(?s)(\"(?:[^\"]|\"\")*\"|\\S+) (.*)");

    private final Session session;
    private final Map<String, Recording.Table> given = new HashMap<>();
    private final Map<String, TarnException> refusals = new HashMap<>();

    /** A row as text. */
    public record Line(List<@Nullable String> cells) {}

    TableCopies(Session session) {
        this.session = session;
    }

    /** Brings the tables up to date, and returns why one of them cannot be had, as for a type that Tarn lacks. */
    Optional<TarnException> provide(List<Recording.Table> tables) {
        for (Recording.Table table : tables) {
            if (!table.equals(given.put(table.name(), table))) {
                refusals.remove(table.name());
                session.unregister(table.name());
                try {
                    register(table);
                } catch (TarnException e) {
                    refusals.put(table.name(), e);
                }
            }
        }
        return tables.stream()
                .map(table -> refusals.get(table.name()))
                .filter(Objects::nonNull)
                .findFirst();
    }

    private void register(Recording.Table table) {
        session.register(
                STAGED, Line.class, table.rows().stream().map(Line::new).toList());
        String casts = IntStream.range(0, table.columns().size())
                .mapToObj(i -> "CAST(cells[%d] AS %s) AS %s"
                        .formatted(
                                i + 1,
                                spell(table.types().get(i)),
                                Recorder.quote(table.columns().get(i))))
                .collect(Collectors.joining(", "));
        List<VectorSchemaRoot> batches = new ArrayList<>();
        try (Result result = session.query("SELECT " + casts + " FROM " + Recorder.quote(STAGED));
                ArrowReader reader = result.batches()) {
            try {
                VectorSchemaRoot root = reader.getVectorSchemaRoot();
                while (reader.loadNextBatch()) {
                    batches.add(root.slice(0));
                }
                session.register(
                        table.name(),
                        batches.isEmpty() ? root : batches.get(0),
                        batches.stream().skip(1).toArray(VectorSchemaRoot[]::new));
            } finally {
                batches.forEach(VectorSchemaRoot::close);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a type of DuckDB's in Tarn's words. One that Tarn lacks stays as it is, to be refused. */
    private static String spell(String type) {
        Matcher array = ARRAY.matcher(type);
        if (array.matches()) {
            return "ARRAY<" + spell(array.group(1)) + ">";
        }
        if (type.startsWith("MAP(")) {
            return parts(type).stream().map(TableCopies::spell).collect(Collectors.joining(", ", "MAP<", ">"));
        }
        if (type.startsWith("STRUCT(")) {
            return parts(type).stream().map(TableCopies::spellMember).collect(Collectors.joining(", ", "ROW<", ">"));
        }
        return switch (type) {
            case "JSON" -> "VARCHAR";
            case "\"NULL\"" -> "INTEGER";
            default -> type.replaceFirst("(?s)^(ENUM|UNION|TUPLE|GEOMETRY)\\(.*", "$1");
        };
    }

    private static String spellMember(String member) {
        Matcher parts = MEMBER.matcher(member);
        if (!parts.matches()) {
            return member;
        }
        String name = parts.group(1);
        return (name.startsWith("\"") ? name : Recorder.quote(name)) + " " + spell(parts.group(2));
    }

    /** Splits what stands in a type's parentheses at its own commas. */
    private static List<String> parts(String type) {
        List<String> parts = new ArrayList<>();
        int start = type.indexOf('(') + 1;
        int depth = 0;
        boolean quoted = false;
        for (int at = start; at < type.length(); at++) {
            char c = type.charAt(at);
            quoted ^= c == '"';
            depth += quoted ? 0 : c == '(' ? 1 : c == ')' ? -1 : 0;
            if (!quoted && (depth < 0 || (depth == 0 && c == ','))) {
                parts.add(type.substring(start, at).strip());
                start = at + 1;
            }
        }
        return parts;
    }
}
