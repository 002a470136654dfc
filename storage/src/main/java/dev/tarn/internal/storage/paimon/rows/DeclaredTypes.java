package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeJsonParser;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Reads a type's SQL spelling. Paimon's parser knows the scalar types, but nested ones only as JSON. */
final class DeclaredTypes {
    private static final Pattern OPENING = Pattern.compile("\\s*(ARRAY|MAP|ROW)\\s*<", Pattern.CASE_INSENSITIVE);
    private static final Pattern SCALAR = Pattern.compile("(?:(?! COMMENT ')[^<>,()]|\\([^)]*\\))++");
    private static final Pattern COMMENT = Pattern.compile(" COMMENT '((?:[^']|'')*+)'");
    private static final Pattern MEMBER = Pattern.compile("\\s*(?:`((?:[^`]|``)*+)`|(\\w+))");
    private static final Pattern SEPARATOR = Pattern.compile("\\s*([,>])");
    private static final Pattern NOT_NULL = Pattern.compile("\\s*NOT NULL", Pattern.CASE_INSENSITIVE);

    private final Matcher matcher;
    private int nextId;

    private DeclaredTypes(String text) {
        this.matcher = SCALAR.matcher(text);
    }

    static DataType parse(TableColumn column) {
        try {
            return new DeclaredTypes(column.declaredType()).type();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "A table cannot store column '%s' as %s. Cast it to another type."
                            .formatted(column.name(), column.declaredType()),
                    e);
        }
    }

    private DataType type() {
        MatchResult opening = take(OPENING);
        if (opening == null) {
            return DataTypeJsonParser.parseAtomicTypeSQLString(expect(SCALAR)
                    .group()
                    .strip()
                    .replace(Type.Scalar.BITMAP.name(), PaimonTypes.BITMAP.asSQLString()));
        }
        String kind = opening.group(1).toUpperCase(Locale.ROOT);
        List<DataField> members = new ArrayList<>();
        do {
            members.add(new DataField(nextId++, kind.equals("ROW") ? memberName() : kind, type(), comment()));
        } while (expect(SEPARATOR).group(1).equals(","));
        DataType nested = switch (kind) {
            case "ARRAY" -> DataTypes.ARRAY(members.get(0).type());
            case "MAP" -> DataTypes.MAP(members.get(0).type(), members.get(1).type());
            default -> new RowType(members);
        };
        return nested.copy(take(NOT_NULL) == null);
    }

    private String memberName() {
        MatchResult name = expect(MEMBER);
        return name.group(1) == null ? name.group(2) : name.group(1).replace("``", "`");
    }

    private @Nullable String comment() {
        MatchResult comment = take(COMMENT);
        return comment == null ? null : comment.group(1).replace("''", "'");
    }

    private MatchResult expect(Pattern pattern) {
        MatchResult found = take(pattern);
        if (found == null) {
            throw new IllegalArgumentException("unexpected text at " + matcher.regionStart());
        }
        return found;
    }

    private @Nullable MatchResult take(Pattern pattern) {
        if (!matcher.usePattern(pattern).lookingAt()) {
            return null;
        }
        MatchResult found = matcher.toMatchResult();
        matcher.region(found.end(), matcher.regionEnd());
        return found;
    }
}
