package dev.tarn.internal.jdbc;

import static java.util.Map.entry;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.sql.DatabaseMetaData;
import java.sql.Types;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The listings of {@link DatabaseMetaData} that do not depend on the warehouse. */
final class FixedListings {
    private static final String KEYS =
            "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME KEY_SEQ UPDATE_RULE DELETE_RULE FK_NAME PK_NAME DEFERRABILITY";
    private static final String ROW_COLUMNS =
            "SCOPE COLUMN_NAME DATA_TYPE TYPE_NAME COLUMN_SIZE BUFFER_LENGTH DECIMAL_DIGITS PSEUDO_COLUMN";
    private static final String ARGUMENTS =
            "COLUMN_NAME COLUMN_TYPE DATA_TYPE TYPE_NAME PRECISION LENGTH SCALE RADIX NULLABLE REMARKS";
    private static final String GRANTS = "GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";

    /** By method, the columns of things that Tarn has none of. */
    static final Map<String, String> EMPTY = Map.ofEntries(
            entry("getImportedKeys", KEYS),
            entry("getExportedKeys", KEYS),
            entry("getCrossReference", KEYS),
            entry("getBestRowIdentifier", ROW_COLUMNS),
            entry("getVersionColumns", ROW_COLUMNS),
            entry("getTablePrivileges", "TABLE_CAT TABLE_SCHEM TABLE_NAME " + GRANTS),
            entry("getColumnPrivileges", "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME " + GRANTS),
            entry(
                    "getProcedures",
                    "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS PROCEDURE_TYPE SPECIFIC_NAME"),
            entry(
                    "getProcedureColumns",
                    "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME " + ARGUMENTS
                            + " COLUMN_DEF SQL_DATA_TYPE SQL_DATETIME_SUB CHAR_OCTET_LENGTH ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME"),
            entry(
                    "getFunctionColumns",
                    "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME " + ARGUMENTS
                            + " CHAR_OCTET_LENGTH ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME"),
            entry("getUDTs", "TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE REMARKS BASE_TYPE"),
            entry("getSuperTypes", "TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME"),
            entry("getSuperTables", "TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME"),
            entry(
                    "getAttributes",
                    "TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE ATTR_TYPE_NAME ATTR_SIZE DECIMAL_DIGITS NUM_PREC_RADIX NULLABLE REMARKS ATTR_DEF SQL_DATA_TYPE SQL_DATETIME_SUB CHAR_OCTET_LENGTH ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE"),
            entry(
                    "getPseudoColumns",
                    "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE COLUMN_SIZE DECIMAL_DIGITS NUM_PREC_RADIX COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH IS_NULLABLE"),
            entry("getClientInfoProperties", "NAME MAX_LEN DEFAULT_VALUE DESCRIPTION"));

    static final String TYPE_COLUMNS =
            "TYPE_NAME DATA_TYPE PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE CASE_SENSITIVE SEARCHABLE UNSIGNED_ATTRIBUTE FIXED_PREC_SCALE AUTO_INCREMENT LOCAL_TYPE_NAME MINIMUM_SCALE MAXIMUM_SCALE SQL_DATA_TYPE SQL_DATETIME_SUB NUM_PREC_RADIX";
    static final String FUNCTION_COLUMNS =
            "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE SPECIFIC_NAME";

    private FixedListings() {}

    static Stream<Map<String, Object>> types() {
        Type any = Type.Scalar.NULL;
        Stream<Type> others = Stream.of(
                new Type.Decimal(Type.Decimal.MAX_PRECISION, Type.Decimal.MAX_PRECISION),
                new Type.Timestamp(9, false),
                new Type.Timestamp(9, true),
                new Type.ArrayOf(any),
                new Type.MapOf(any, any),
                new Type.RowOf(List.of()));
        return Stream.concat(
                        Stream.of(Type.Scalar.values())
                                .filter(type -> type != any && JdbcType.of(type).code() != Types.OTHER),
                        others)
                .sorted(Comparator.comparingInt(type -> JdbcType.of(type).code()))
                .map(FixedListings::describe);
    }

    private static Map<String, Object> describe(Type type) {
        JdbcType described = JdbcType.of(type);
        Map<String, Object> row = new HashMap<>(Map.of(
                "TYPE_NAME",
                type.toString().replaceAll("\\(.*\\)|<.*>", ""),
                "DATA_TYPE",
                described.code(),
                "PRECISION",
                described.precision(),
                "NULLABLE",
                DatabaseMetaData.typeNullable,
                "SEARCHABLE",
                DatabaseMetaData.typeSearchable,
                "CASE_SENSITIVE",
                type == Type.Scalar.VARCHAR,
                "MINIMUM_SCALE",
                0,
                "MAXIMUM_SCALE",
                described.scale(),
                "NUM_PREC_RADIX",
                10));
        Stream.of("UNSIGNED_ATTRIBUTE", "FIXED_PREC_SCALE", "AUTO_INCREMENT").forEach(flag -> row.put(flag, false));
        if (type == Type.Scalar.VARCHAR) {
            row.putAll(Map.of("LITERAL_PREFIX", "'", "LITERAL_SUFFIX", "'"));
        }
        return row;
    }

    static Stream<Map<String, Object>> functions(Predicate<String> wanted) {
        return Functions.names().stream()
                .filter(wanted)
                .sorted()
                .map(name -> Map.of(
                        "FUNCTION_NAME",
                        name,
                        "SPECIFIC_NAME",
                        name,
                        "REMARKS",
                        Functions.library().get(name).description(),
                        "FUNCTION_TYPE",
                        DatabaseMetaData.functionNoTable));
    }
}
