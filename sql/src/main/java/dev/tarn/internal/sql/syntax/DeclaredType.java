package dev.tarn.internal.sql.syntax;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.cast.CheckedType;
import dev.tarn.internal.vector.table.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A type as SQL names it.
 *
 * @param spelling in Paimon's words, which keep lengths and nested NOT NULLs
 * @param timePrecision the p of a written {@code TIME(p)}, which the type does not hold
 * @param name as a cast to it is named, which keeps what it checks
 * @param checks what a cast checks beyond the type, as {@link CheckedCasts} has it
 */
public record DeclaredType(Type type, String spelling, OptionalInt timePrecision, String name, String checks) {
    private static final List<String> COMMON_NAMES = List.of(
            "BOOLEAN",
            "TINYINT",
            "SMALLINT",
            "INT",
            "INTEGER",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL",
            "STRING",
            "VARCHAR",
            "CHAR",
            "BYTES",
            "BINARY",
            "VARBINARY",
            "BITMAP",
            "VARIANT",
            "DATE",
            "TIME",
            "TIMESTAMP",
            "TIMESTAMP_LTZ");

    public DeclaredType(Type type, String spelling) {
        this(type, spelling, OptionalInt.empty(), type.toString(), "");
    }

    /** A member of a ROW. */
    public record Member(
            SqlIdentifier name, DeclaredType type, @Nullable String comment) {}

    public static DeclaredType scalar(String written, List<String> sizeTexts, boolean zoned, SqlParserPos position) {
        String name = written.toUpperCase(Locale.ROOT);
        if (sizeTexts.stream().anyMatch(size -> size.length() > 10 || Long.parseLong(size) > Integer.MAX_VALUE)) {
            throw SqlError.invalid(position, "The size of " + name + " is too large.");
        }
        List<Integer> sizes = sizeTexts.stream().map(Integer::valueOf).toList();
        DeclaredType declared = SqlError.at(position, () -> named(name, sizes, zoned));
        Type type = declared.type();
        if (zoned && !(type instanceof Type.Timestamp)) {
            throw SqlError.unsupported(position, name + " WITH TIME ZONE");
        }
        int allowed = type instanceof Type.Decimal ? 2 : declared.spelling().contains("(") ? 1 : 0;
        if (sizes.size() > allowed) {
            throw SqlError.invalid(position, name + (allowed == 0 ? " takes no size." : " takes one size."));
        }
        return declared;
    }

    private static DeclaredType named(String name, List<Integer> sizes, boolean zoned) {
        return switch (name) {
            case "BOOLEAN", "BOOL" -> of(Scalar.BOOLEAN);
            case "TINYINT", "INT1", "BYTE" -> of(Scalar.TINYINT);
            case "SMALLINT", "INT2", "INT16", "SHORT" -> of(Scalar.SMALLINT);
            case "INT", "INTEGER", "INT4", "INT32", "SIGNED" -> of(Scalar.INTEGER);
            case "BIGINT", "INT8", "INT64", "LONG" -> of(Scalar.BIGINT);
            case "HUGEINT", "INT128" -> checked(CheckedType.HUGEINT);
            case "UTINYINT", "UINT8" -> checked(CheckedType.UTINYINT);
            case "USMALLINT", "UINT16" -> checked(CheckedType.USMALLINT);
            case "UINTEGER", "UINT32" -> checked(CheckedType.UINTEGER);
            case "UBIGINT", "UINT64" -> checked(CheckedType.UBIGINT);
            case "UHUGEINT", "UINT128" -> checked(CheckedType.UHUGEINT);
            case "FLOAT", "REAL", "FLOAT4" -> of(Scalar.FLOAT);
            case "DOUBLE", "FLOAT8" -> of(Scalar.DOUBLE);
            case "DECIMAL", "DEC", "NUMERIC" ->
                of(sizes.isEmpty() ? new Type.Decimal(18, 3) : new Type.Decimal(sizes.get(0), size(sizes, 1, 0)));
            case "STRING", "TEXT" -> of(Scalar.VARCHAR);
            case "BYTES", "BLOB", "BYTEA" -> of(Scalar.VARBINARY);
            case "VARCHAR" -> sizes.isEmpty() ? of(Scalar.VARCHAR) : withLength(Scalar.VARCHAR, name, sizes);
            case "VARBINARY" -> sizes.isEmpty() ? of(Scalar.VARBINARY) : withLength(Scalar.VARBINARY, name, sizes);
            case "CHAR", "CHARACTER" -> withLength(Scalar.VARCHAR, "CHAR", sizes);
            case "BINARY" -> withLength(Scalar.VARBINARY, name, sizes);
            case "BITMAP" -> of(Scalar.BITMAP);
            case "DATE" -> of(Scalar.DATE);
            case "TIME" -> sizes.isEmpty() ? of(Scalar.TIME) : time(sizes.get(0));
            case "TIME_NS" -> of(Scalar.TIME);
            case "TIMESTAMP", "TIMESTAMP_NTZ", "DATETIME" -> of(new Type.Timestamp(size(sizes, 0, 6), zoned));
            case "TIMESTAMP_S" -> of(new Type.Timestamp(0, zoned));
            case "TIMESTAMP_MS" -> of(new Type.Timestamp(3, zoned));
            case "TIMESTAMP_US" -> of(new Type.Timestamp(6, zoned));
            case "TIMESTAMP_NS" -> of(new Type.Timestamp(9, zoned));
            case "TIMESTAMP_LTZ", "TIMESTAMPTZ" -> of(new Type.Timestamp(size(sizes, 0, 6), true));
            case "VARIANT", "JSON" -> of(Scalar.VARIANT);
            case "INTERVAL" -> of(Scalar.INTERVAL);
            case "UUID", "GUID" -> checked(CheckedType.UUID);
            default ->
                throw new TarnException(
                        ErrorKind.NOT_FOUND,
                        "There is no type '" + name + "'." + Suggestions.didYouMean(name, COMMON_NAMES));
        };
    }

    private static int size(List<Integer> sizes, int index, int otherwise) {
        return index < sizes.size() ? sizes.get(index) : otherwise;
    }

    private static DeclaredType of(Type type) {
        return new DeclaredType(type, TableColumn.of(new Field("", type)).declaredType());
    }

    private static DeclaredType withLength(Type type, String name, List<Integer> sizes) {
        if (size(sizes, 0, 1) == 0) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "The length of " + name + " must be at least 1.");
        }
        return new DeclaredType(type, name + "(" + size(sizes, 0, 1) + ")");
    }

    private static DeclaredType time(int precision) {
        if (precision > 9) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "The precision of TIME is 0 to 9.");
        }
        return new DeclaredType(Scalar.TIME, "TIME(" + precision + ")", OptionalInt.of(precision), "TIME", "");
    }

    private static DeclaredType checked(CheckedType type) {
        return new DeclaredType(
                type.holder(), of(type.holder()).spelling, OptionalInt.empty(), type.name(), type.name());
    }

    private static DeclaredType nested(Type type, String spelling, String name, String checks) {
        return new DeclaredType(type, spelling, OptionalInt.empty(), name, checks);
    }

    public static DeclaredType array(DeclaredType element) {
        return nested(
                new Type.ArrayOf(element.type),
                "ARRAY<" + element.spelling + ">",
                "ARRAY<" + element.name + ">",
                "," + element.checks);
    }

    /** Returns an array of a fixed size. */
    public static DeclaredType array(DeclaredType element, String sizeText, SqlParserPos position) {
        int size = sizeText.length() > 9 ? 0 : Integer.parseInt(sizeText);
        if (size == 0) {
            throw SqlError.invalid(position, "The size of an array type is 1 to 999,999,999.");
        }
        DeclaredType any = array(element);
        return nested(any.type, any.spelling, element.name + "[" + size + "]", size + any.checks);
    }

    /** A multiset is held as a map from each element to its count. */
    public static DeclaredType multiset(DeclaredType element) {
        DeclaredType map = map(element, of(Scalar.INTEGER));
        return nested(map.type, "MULTISET<" + element.spelling + ">", map.name, map.checks);
    }

    public static DeclaredType map(DeclaredType key, DeclaredType value) {
        return nested(
                new Type.MapOf(key.type, value.type),
                "MAP<" + key.spelling + ", " + value.spelling + ">",
                "MAP<" + key.name + ", " + value.name + ">",
                "," + key.checks + "," + value.checks);
    }

    public static DeclaredType row(List<Member> members) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Field> fields = new ArrayList<>();
        StringJoiner spelling = new StringJoiner(", ", "ROW<", ">");
        StringJoiner named = new StringJoiner(", ", "ROW<", ">");
        StringBuilder checks = new StringBuilder();
        for (Member member : members) {
            String name = member.name().getSimple();
            if (!names.add(name)) {
                throw SqlError.invalid(member.name().getParserPosition(), "The field '" + name + "' is named twice.");
            }
            fields.add(new Field(name, member.type().type));
            named.add(name + " " + member.type().name);
            checks.append(',').append(member.type().checks);
            String comment = member.comment() == null
                    ? ""
                    : " COMMENT '" + member.comment().replace("'", "''") + "'";
            spelling.add(SqlText.quote(name) + " " + member.type().spelling + comment);
        }
        return nested(new Type.RowOf(fields), spelling.toString(), named.toString(), checks.toString());
    }

    /** Returns the spelling for a table's column, which cannot be of every type that a cast gives. */
    public String ofColumn() {
        if (type.holds(Scalar.INTERVAL)) {
            throw new TarnException(ErrorKind.UNSUPPORTED, "A column of the type INTERVAL is not supported.");
        }
        return unchecked().spelling;
    }

    public boolean isChecked() {
        return checks.chars().anyMatch(c -> c != ',');
    }

    /** Returns this type for a column of a table or a file, whose values no cast would check. */
    public DeclaredType unchecked() {
        if (isChecked()) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "A column of the type %s is not supported. Declare it as %s; a cast to %s checks the values."
                            .formatted(name, type, name));
        }
        return this;
    }

    public DeclaredType notNull() {
        return nested(type, spelling + " NOT NULL", name, checks);
    }
}
