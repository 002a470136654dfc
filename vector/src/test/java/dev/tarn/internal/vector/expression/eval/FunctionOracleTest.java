package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.eval.Oracle.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Functions and casts give DuckDB's values and types, and fail where it fails. */
class FunctionOracleTest {
    private static final int CASES = Integer.getInteger("tarn.oracle.cases", 12);

    /** DuckDB has no cast for the first pair, and makes up digits for the others: 1e15 becomes 1000000000000000.09. */
    private static final Set<String> BEYOND_DUCKDB = Set.of("instant time", "float wide", "double wide");

    /** Each row names functions, then the kinds of {@link Samples} that they are given. */
    @ParameterizedTest
    @CsvSource(delimiter = ':', textBlock = """
        + - * / // % greatest least: number number, number number, number number, int int, big big, wide wide, money long
        abs sign round trunc floor ceil: number, number, double
            negate: count, double, money, wide
        round trunc: number places, double places, money places
        sqrt cbrt exp ln log2 log10 sin cos tan asin acos atan degrees radians isnan isfinite: double
                    asinh acosh atanh gamma lgamma: double
            power atan2 log fdiv fmod nextafter: double double

        xor gcd: int big
            bit_count: tiny, int, big
            round_even: money places
        length strlen ascii unicode to_json lower upper reverse trim ltrim rtrim md5 sha1 sha256 hex url_encode encode: text
        || concat strpos contains starts_with ends_with trim ltrim rtrim greatest: text part
            split: text separator
        || concat: text number, date bool
        concat_ws replace translate: text part part
        substring left right repeat: text count
        substring: text count count, text count count
        split_part: text part count, text part count
        lpad rpad: text count part
        chr hex: int
        like ilike: text like, text like, text like, text like escape
        regexp_matches regexp_full_match regexp_extract regexp_extract_all: text regex
            regexp_split_to_array: text delimiter
        regexp_extract regexp_extract_all: text regex group
        regexp_replace: text regex rewrite, text regex rewrite flags
        json_extract json_extract_string json_array_length json_keys json_exists: json path
            list_sort list_reverse_sort list_reverse list_min list_max list_avg len to_json: numbers, numbers, numbers
            list_has_any list_has_all list_concat concat ||: numbers numbers, numbers numbers
            list_contains contains list_position list_append list_extract: numbers count, numbers count
            list_slice: numbers count count, numbers count count
            array_to_string: numbers separator, words separator
            range generate_series: count, count count, count count count, count count count
        json_valid json_array_length json_keys: json
        url_decode: escaped
        """)
    void numbersAndText(String functions, String argumentLists) throws SQLException {
        check(functions, argumentLists, "UTC");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ':', textBlock = """
        + -: date count, date span, date months, stamp span, stamp months, instant span, instant months, time span, months months
        +: count date, span stamp, date time
        -: date date, stamp stamp, date stamp
        *: months count, span count
        year quarter month week day dayofyear dayofweek isodow yearweek hour minute second millisecond microsecond last_day dayname monthname epoch epoch_ms epoch_us: stamp, instant, date
        hour minute second epoch: time
        date_part: unit stamp, field stamp, unit instant, field instant
        date_trunc: unit stamp, unit instant, unit date
        date_diff date_sub: unit stamp stamp, unit date date, unit instant instant
        time_bucket: width stamp, width instant, width date, months stamp, months date, months instant
        timezone: zone stamp, zone instant
        to_timestamp epoch_ms: int
        make_date: int count count
        strftime: stamp format, instant format, date format, format date
        strptime try_strptime: written layout, written layout
        """)
    void times(String functions, String argumentLists) throws SQLException {
        check(functions, argumentLists, "America/New_York");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bool", "tiny", "int", "big", "float", "double", "money", "long", "wide", "date", "time", "stamp",
                "instant", "span", "months", "spelled", "listed"
            })
    void casts(String from) throws SQLException {
        try (Oracle oracle = new Oracle("America/New_York")) {
            for (String to : List.of(
                    "bool", "tiny", "big", "float", "double", "money", "wide", "date", "time", "stamp", "instant",
                    "text", "numbers", "words")) {
                Type type = Samples.type(to);
                List<String> texts =
                        Coercion.isCastable(Samples.type(from), type) && !BEYOND_DUCKDB.contains(from + " " + to)
                                ? Samples.texts(from)
                                : List.of();
                for (int i = 0; i < texts.size(); i++) {
                    oracle.compare(to, Oracle.cast(oracle.literal(texts.get(i), Samples.type(from)), type, i % 2 == 0));
                }
            }
            oracle.assertAgreement();
        }
    }

    private static void check(String functions, String argumentLists, String zone) throws SQLException {
        Random random = new Random(functions.hashCode());
        try (Oracle oracle = new Oracle(zone)) {
            for (String function : functions.split(" ", -1)) {
                for (String kinds : argumentLists.split(", ", -1)) {
                    for (int i = 0; i < CASES; i++) {
                        List<Term> arguments = Stream.of(kinds.split(" ", -1))
                                .map(kind -> kind.equals("number")
                                        ? Samples.NUMBERS.get(random.nextInt(Samples.NUMBERS.size()))
                                        : kind)
                                .map(kind -> oracle.literal(Samples.pick(kind, random), Samples.type(kind)))
                                .toList();
                        oracle.compare(function + kinds, Oracle.call(function, arguments));
                    }
                }
            }
            oracle.assertAgreement();
        }
    }
}
